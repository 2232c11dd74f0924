"""The base form: it shows refusals, and comes back filled in if it was not saved."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import wtforms
from flask import request
from flask_wtf import FlaskForm
from markupsafe import Markup
from wtforms.meta import DefaultMeta
from wtforms.widgets import Select

from trainer.rules import RefusedError
from trainer.rules.messages import N_
from trainer.web.shell.language import shown
from trainer.web.shell.unsaved import submitted

if TYPE_CHECKING:

    class _Base(wtforms.Form):
        def validate_on_submit(self) -> bool: ...

else:
    _Base = FlaskForm

# WTForms' own messages that a dealer can meet. Errors are looked up in the catalog by their text.
N_("This field is required.")
N_("Not a valid choice.")
N_("Invalid Choice: could not coerce.")


class _TranslatedSelect(Select):
    @classmethod
    def render_option(cls, choice: Any, **kwargs: Any) -> Markup:
        return super().render_option(choice._replace(label=shown(choice.label)), **kwargs)


class Translating:
    """For a form's `Meta`. WTForms writes a list's options itself, out of the template's sight."""

    def render_field(self, field: Any, render_kw: Any) -> Markup:
        if isinstance(field.widget, Select):
            field.widget = _TranslatedSelect(field.widget.multiple)
        return DefaultMeta().render_field(field, render_kw)


class Form(_Base):
    """A posted form. If it could not be saved, it fills itself in again."""

    Meta = Translating

    def process(self, formdata: Any = None, *args: Any, **kwargs: Any) -> None:
        if request.method == "GET" and (draft := submitted()):
            names = tuple(field.name for field in self)
            if any(name.startswith(names) for name in draft):
                formdata = draft
        super().process(formdata, *args, **kwargs)

    def refuse(self, error: RefusedError) -> None:
        """Show a refusal at its field, or above the form if it has none here."""
        if error.field and error.field in self:
            add_error(self[error.field], str(error))
        else:
            self.form_errors.append(str(error))

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        """Around a service call and its redirect; on a refusal the view goes on to the form."""
        try:
            yield
        except RefusedError as error:
            self.refuse(error)

    @property
    def status(self) -> int:
        return 422 if self.errors else 200


def add_error(field: wtforms.Field, message: str) -> None:
    field.errors = [*field.errors, message]
