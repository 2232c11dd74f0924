"""What people choose for themselves."""

from trainer.store import people
from trainer.store.connection import Db
from trainer.store.people import Person


def choose_deck(db: Db, person: Person, *, four_colour: bool) -> None:
    with db.writing():
        people.set_four_colour_deck(db, person.id, four_colour)


def choose_language(db: Db, person: Person, code: str) -> None:
    """An empty code leaves the choice to each browser."""
    with db.writing():
        people.set_language(db, person.id, code)
