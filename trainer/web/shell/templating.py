"""The filters and names that every template may use."""

from datetime import date, datetime

from flask import Flask, request, url_for
from jinja2 import StrictUndefined

from trainer.drills.chips import cut
from trainer.drills.mistakes import CAUSES
from trainer.drills.skills import skill_name
from trainer.rules.cards import DECK, parse_cards
from trainer.rules.games import GAMES
from trainer.rules.money import dollars, format_odds
from trainer.rules.paytables import SAMPLE_WARNING
from trainer.rules.reasons.words import hand_name, sentence_case
from trainer.store.people import Role
from trainer.web.shell import navigation
from trainer.web.shell.clock_warning import clock_warning
from trainer.web.shell.context import house, now, visitor


def install(app: Flask) -> None:
    # A misspelt name must fail loudly: here a blank could be a missing amount.
    app.jinja_env.undefined = StrictUndefined
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.add_extension("jinja2.ext.i18n")
    app.jinja_env.policies["ext.i18n.trimmed"] = True
    app.jinja_env.install_null_translations(newstyle=True)  # type: ignore[attr-defined]
    app.jinja_env.filters.update(
        day=day,
        dollars=dollars,
        duration=duration,
        hand_name=hand_name,
        odds=format_odds,
        percent=percent,
        plural=plural,
        sentence=sentence_case,
        when=when,
    )
    app.jinja_env.globals.update(
        CAUSES=CAUSES,
        DECK=DECK,
        GAMES=GAMES,
        Role=Role,
        SAMPLE_WARNING=SAMPLE_WARNING,
        can_open=navigation.can_open,
        clock_warning=clock_warning,
        current_link=navigation.current_link,
        cut=cut,
        house=house,
        menu=navigation.menu,
        now=now,
        parse_cards=parse_cards,
        skill_name=skill_name,
        this_page=this_page,
        visitor=visitor,
    )


def when(moment: date) -> str:
    if not isinstance(moment, datetime):
        return day(moment)
    local = moment.astimezone(house().zone)
    return f"{day(local)}, {local:%H:%M}"


def day(value: date) -> str:
    if isinstance(value, datetime):
        value = value.astimezone(house().zone)
    return f"{value.day} {value:%b %Y}"


def duration(ms: float | None) -> str:
    """
    >>> duration(8_240), duration(125_000), duration(None)
    ('8.2 s', '2 min 5 s', '–')
    """
    if ms is None:
        return "–"
    minutes, seconds = divmod(round(ms / 1000), 60)
    return f"{minutes} min {seconds} s" if minutes else f"{ms / 1000:.1f} s"


def percent(part: int, whole: int) -> str:
    """The percentage, rounded down so that a score never seems to reach a mark that it missed.

    >>> percent(189, 199), percent(0, 0)
    ('94%', '–')
    """
    return f"{100 * part // whole}%" if whole else "–"


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def this_page(**changes: object) -> str:
    """This page's address with some of its query changed."""
    query = {key: value for key, value in request.args.items() if not key.startswith("_")}
    query.pop("endpoint", None)
    values: dict[str, object] = {**query, **(request.view_args or {}), **changes}
    return url_for(request.endpoint or "home.index", **values)  # type: ignore[arg-type]
