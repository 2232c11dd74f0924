"""What people choose for themselves."""

from trainer.store import people
from trainer.store.connection import Db
from trainer.store.people import Person


def choose_deck(db: Db, person: Person, *, four_colour: bool) -> None:
    with db.writing():
        people.set_four_colour_deck(db, person.id, four_colour)
