"""Starting a house's own .po file, to correct a language or to add one."""

from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import write_po

from trainer.languages import HOUSE_FOLDER, SHIPPED
from trainer.languages.catalogs import CatalogError, forms, locale_of, read

_HOW_TO = """\
# Fill in msgstr for each message that you translate or correct. Leave the rest blank.
# Keep placeholders, such as {stake:$} and %(name)s, exactly as they are. You may move them.
# Save as UTF-8, check with `dealer-trainer languages`, and restart the server."""


def start(data: Path, code: str) -> Path:
    """Write every message with a blank translation, so that only the house's words override."""
    locale = locale_of(code)
    path = data / HOUSE_FOLDER / f"{locale}.po"
    if path.exists():
        raise CatalogError(f"{path} is there already. Edit it, or move it away first.")
    same = [one for one in SHIPPED if one.stem == str(locale)]
    blank = Catalog(locale, header_comment=_HOW_TO, project="Dealer Trainer", fuzzy=False)
    for message in read((same or SHIPPED)[0]):
        if message.id:
            today = [f"Shipped: {text}" for text in forms(message.string) if text and same]
            blank.add(
                message.id,
                locations=message.locations,
                auto_comments=[*message.auto_comments, *today],
                context=message.context,
            )
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        write_po(file, blank, width=100)
    return path
