"""What people choose for themselves."""

from trainer.store import people
from trainer.store.connection import Db
from trainer.store.people import Person


def choose(db: Db, person: Person, language: str, *, four_color: bool) -> None:
    """With no language, each browser's own is used."""
    with db.writing():
        people.set_language(db, person.id, language)
        people.set_four_color_deck(db, person.id, four_color)


def adopt_language(db: Db, person: Person, language: str) -> None:
    """Keep the language that they signed in with, unless they have chosen one before."""
    if not person.language:
        with db.writing():
            people.set_language(db, person.id, language)
