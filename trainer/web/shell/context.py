"""What a view reaches for: the database, the time, the house and who is signed in."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from random import Random

from flask import Flask, current_app, g, request, session

from trainer.rules.games import Game
from trainer.services.account.activity import Activity
from trainer.store import rule_versions, settings
from trainer.store.connection import Db
from trainer.store.directory import Store
from trainer.store.people import Person
from trainer.store.settings import House


@dataclass(frozen=True)
class Site:
    store: Store
    clock: Callable[[], datetime]
    random: Random
    activity: Activity = field(default_factory=Activity, init=False)


def install(app: Flask, site: Site) -> None:
    app.extensions["site"] = site

    @app.teardown_appcontext
    def give_back_connection(_error: BaseException | None) -> None:
        g.pop("db", None)
        if borrowed := g.pop("borrowed", None):
            borrowed.close()


def site() -> Site:
    found: Site = current_app.extensions["site"]
    return found


def client_watch() -> Callable[[], bool]:
    """A function that says whether this request's client has left. It outlives the request."""
    has_left: Callable[[], bool] = request.environ.get(
        "waitress.client_disconnected", lambda: False
    )
    return has_left


def db() -> Db:
    """The request's connection. A page's queries stop if its client leaves; a form's go on."""
    if "db" not in g:
        g.borrowed = ExitStack()
        g.db = g.borrowed.enter_context(site().store.connection())
        if request.method == "GET":
            g.borrowed.enter_context(g.db.interrupted_when(client_watch()))
    connection: Db = g.db
    return connection


def now() -> datetime:
    return site().clock()


def house() -> House:
    if "house" not in g:
        g.house = settings.load(db(), House)
    found: House = g.house
    return found


def games_with_every_bet() -> Mapping[str, Game]:
    if "games" not in g:
        g.games = rule_versions.with_every_bet(db())
    found: Mapping[str, Game] = g.games
    return found


def visitor() -> Person | None:
    """The person signed in, or None."""
    if "visitor" not in g:
        token = session.get("token")
        g.visitor = token and site().activity.signed_in(db(), token, house(), now())
    person: Person | None = g.visitor
    return person


def me() -> Person:
    """The person signed in, in a view that requires one."""
    if person := visitor():
        return person
    raise RuntimeError("This view is public, so nobody need be signed in.")
