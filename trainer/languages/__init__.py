"""The languages that dealers read: the .po files beside this one, and a house's own."""

from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from gettext import NullTranslations
from pathlib import Path

from babel import Locale, UnknownLocaleError

from trainer.languages.catalogs import CatalogError, compiled, locale_of, read, without_faults

HOUSE_FOLDER = "languages"
SHIPPED = sorted(Path(__file__).parent.glob("*.po"))


class Language:
    """Where it has no translation of a message, it gives the English."""

    def __init__(self, locale: Locale, corrections: NullTranslations | None = None) -> None:
        self.locale = locale
        self.code = str(locale)
        self.tag = self.code.replace("_", "-")
        self._corrections = corrections

    @property
    def name(self) -> str:
        """Its name for itself: "Español"."""
        name = self.locale.display_name or self.code
        return name[0].upper() + name[1:]

    @cached_property
    def translations(self) -> NullTranslations:
        if self._corrections is None:
            return _shipped(self.code)
        self._corrections.add_fallback(_shipped(self.code))
        return self._corrections

    def translate(self, message: str, count: int = 1, /) -> str:
        if plural := getattr(message, "plural", ""):
            return self.translations.ngettext(message, plural, count)
        # To gettext the empty message is the catalog's header.
        return message and self.translations.gettext(message)


ENGLISH = Language(Locale("en"))


@cache
def _shipped(code: str) -> NullTranslations:
    for path in SHIPPED:
        if path.stem == code:
            catalog = read(path)
            return compiled(without_faults(catalog, catalog)[0])
    return NullTranslations()


def load(data: Path) -> tuple[dict[str, Language], list[str]]:
    """Every language by its code, and what is wrong in the house's files and so is left out."""
    languages = {path.stem: Language(locale_of(path.stem)) for path in SHIPPED}
    problems: list[str] = []
    for path in sorted((data / HOUSE_FOLDER).glob("*.po")):
        try:
            catalog, faults = without_faults(read(path), read(SHIPPED[0]))
        except CatalogError as error:
            problems.append(f"{path.name} is not used. {error}")
            continue
        problems += [f"{path.name}, {fault}" for fault in faults]
        language = Language(locale_of(path.stem), compiled(catalog))
        languages[language.code] = language
    return {ENGLISH.code: ENGLISH} | languages, problems


def best_match(wanted: Iterable[str], languages: Mapping[str, Language]) -> Language:
    """The language for a browser's tags, most wanted first: es-MX gets es, and zh-CN zh_Hans."""
    for tag in wanted:
        spoken = tag.replace("_", "-").partition("-")[0].lower()
        if same := [one for one in languages.values() if one.locale.language == spoken]:
            return next((one for one in same if _has_script_of(one, tag)), same[0])
    return languages[ENGLISH.code]


def _has_script_of(language: Language, tag: str) -> bool:
    try:
        return Locale.parse(tag.replace("-", "_")).script == language.locale.script
    except (ValueError, UnknownLocaleError):
        return False
