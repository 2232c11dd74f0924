"""What a view reaches for: the database, the time, the house and who is signed in."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from random import Random

from flask import Flask, current_app, g, session

from trainer.services.account.sign_in import signed_in
from trainer.store import settings
from trainer.store.connection import Db
from trainer.store.directory import Store
from trainer.store.people import Person
from trainer.store.settings import House


@dataclass(frozen=True)
class Site:
    store: Store
    clock: Callable[[], datetime]
    random: Random


def install(app: Flask, site: Site) -> None:
    app.extensions["site"] = site

    @app.teardown_appcontext
    def give_back_connection(_error: BaseException | None) -> None:
        if connection := g.pop("db", None):
            site.store.give_back(connection)


def site() -> Site:
    found: Site = current_app.extensions["site"]
    return found


def db() -> Db:
    if "db" not in g:
        g.db = site().store.borrow()
    connection: Db = g.db
    return connection


def now() -> datetime:
    return site().clock()


def house() -> House:
    if "house" not in g:
        g.house = settings.load(db(), House)
    found: House = g.house
    return found


def visitor() -> Person | None:
    """Whoever is signed in, if anyone is."""
    if "visitor" not in g:
        token = session.get("token")
        g.visitor = token and signed_in(db(), token, house(), now())
    person: Person | None = g.visitor
    return person


def me() -> Person:
    """The person signed in, in a view that requires one."""
    if person := visitor():
        return person
    raise RuntimeError("This view is public, so nobody need be signed in.")
