"""Uploading a hand review."""

from secrets import token_hex

from flask_wtf.file import FileField, FileRequired
from wtforms import HiddenField

from trainer.web.shell.access import MAX_UPLOAD_BYTES
from trainer.web.widgets.form import Form


class ReviewForm(Form):
    ticket = HiddenField(default=lambda: token_hex(8))
    """Tells a double click from the same file sent again on purpose."""
    file = FileField(
        "The sheet of hands",
        [FileRequired("Choose a file first.")],
        description=f"CSV or xlsx, up to {MAX_UPLOAD_BYTES >> 20} MB.",
        render_kw={"accept": ".csv,.tsv,.txt,.xlsx"},
    )
