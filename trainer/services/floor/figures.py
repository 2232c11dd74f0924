"""The Floor page's figures."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from trainer.store import people, settings
from trainer.store.connection import Db
from trainer.store.floor import totals
from trainer.store.floor.totals import By, Figures, Scope, Training
from trainer.store.people import Person
from trainer.store.settings import House


class BeforeAndAfter(NamedTuple):
    dealers: int
    """Those with reviewed seats on both sides of their day. Nobody else is in it."""
    before: Figures
    after: Figures


class Overview(NamedTuple):
    reviewed: Figures
    cases: Figures
    by_month: list[tuple[date, Figures]]
    """Newest first."""
    by_dealer: list[tuple[Person | None, Figures]]
    """Most mispays first, since a rate on a few seats says little. None is every unmatched name."""
    by_cause: list[tuple[str, Figures]]
    """Most mispays first, each with every reviewed seat behind it."""
    trained: dict[Training, BeforeAndAfter]


def overview(db: Db, scope: Scope) -> Overview:
    months, dealers, causes = (totals.grouped(db, scope, by) for by in By)
    reviewed = _sum(months.values())
    accounts = people.get_all(db, map(int, dealers))
    compared = {one: _before_and_after(db, scope, one, list(accounts)) for one in Training}
    return Overview(
        reviewed,
        _sum(totals.grouped(db, scope, By.MONTH, of_cases=True).values()),
        [(date.fromisoformat(f"{month}-01"), months[month]) for month in sorted(months)[::-1]],
        [(accounts.get(int(id)), figures) for id, figures in _most_first(dealers)],
        [
            (id, one._replace(seats=reviewed.seats))
            for id, one in _most_first(causes)
            if one.mispays
        ],
        {training: sides for training, sides in compared.items() if sides.dealers},
    )


def _before_and_after(
    db: Db, scope: Scope, training: Training, dealer_ids: list[int]
) -> BeforeAndAfter:
    house = settings.load(db, House)
    first = totals.first_trained(db, training, dealer_ids)
    sides = totals.either_side(db, scope, {id: house.gaming_day(at) for id, at in first.items()})
    both = [id for id in first if (id, False) in sides and (id, True) in sides]
    before, after = (_sum(sides[id, later] for id in both) for later in (False, True))
    return BeforeAndAfter(len(both), before, after)


def _sum(figures: Iterable[Figures]) -> Figures:
    return Figures(*map(sum, zip(*figures, strict=True)))


def _most_first(figures: dict[str, Figures]) -> list[tuple[str, Figures]]:
    return sorted(figures.items(), key=lambda item: (-item[1].mispays, -item[1].seats))
