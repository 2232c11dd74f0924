"""Settling the rows of one reviewed round, so that a bad row costs only itself."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple, TypeAlias

from trainer.pit.causes import likely_cause
from trainer.pit.checks.check import Check, check_of
from trainer.pit.paid import Comparison, Line, Paid, check_paid, compare_paid
from trainer.pit.reviews.rows import EVERY_CARD, Deal, read_deal, read_seat_row
from trainer.rules import (
    HouseRules,
    RefusedError,
    Round,
    Seat,
    SeatSettlement,
    Settlement,
    check_bets,
    settle,
)
from trainer.rules.games import Game
from trainer.rules.house import CapScope
from trainer.rules.money import Cents
from trainer.sheets import Row, SheetError

RulesAt: TypeAlias = Callable[[Game, str, datetime | None], HouseRules]
"""The rules in force for a game at a table and time, either of which the sheet may leave out.

A time is naive unless the sheet gives its zone. Raising `RefusedError` refuses the row.
"""

# Surveillance's clock and the server's may differ a little.
_CLOCK_SLACK = timedelta(minutes=5)


@dataclass(frozen=True, slots=True)
class SettledRow:
    line: int
    hand: str
    time: datetime | None
    table: str
    dealer_name: str
    settlement: Settlement
    """Of every seat of the round that could be settled."""
    seat: SeatSettlement
    paid_by_seat: Mapping[int, Paid]
    comparison: Comparison
    net: Line
    provisional: bool
    """Under a table-wide cap, a refused row of this round could change what is due."""
    warnings: tuple[str, ...]

    @property
    def due(self) -> Cents:
        return self.net.due

    @property
    def paid(self) -> Cents:
        return self.net.paid

    @property
    def difference(self) -> Cents:
        return self.net.difference

    @property
    def check(self) -> Check:
        """The whole round, to open in the quick check."""
        return check_of(self.settlement.round, self.paid_by_seat)

    @property
    def cause(self) -> str | None:
        """Worked out when it is asked for, since that takes many settlements."""
        if not self.comparison.is_mispay:
            return None
        return likely_cause(self.settlement, self.seat, self.paid_by_seat[self.seat.seat.number])


class RefusedRow(NamedTuple):
    line: int
    hand: str
    """Blank if that could not be read either."""
    error: str
    check: Check | None = None
    """If it was refused only for bets of a size not allowed, which the quick check can rule on."""
    table: str = ""
    time: datetime | None = None
    dealer_name: str = ""


Reviewed: TypeAlias = SettledRow | RefusedRow


class _Entry(NamedTuple):
    """A row that could be settled on its own."""

    line: int
    deal: Deal
    time: datetime | None
    round: Round
    rules: HouseRules
    paid: Paid

    @property
    def shared(self) -> dict[str, object]:
        round = self.round
        return {
            "game": round.game,
            "board": frozenset(round.board),
            "dealer's cards": frozenset(round.dealer),
            "house rules, going by table and time,": self.rules,
        }


class RoundReviewer:
    def __init__(self, rules_at: RulesAt, *, needs_time: bool, now: datetime | None) -> None:
        self.now = now
        self.rules_at = rules_at
        self.needs_time = needs_time

    def review(self, hand: str, rows: Sequence[Row], *, incomplete: bool) -> list[Reviewed]:
        """`incomplete` says that some other row, already refused, may belong to this round."""
        entries: list[_Entry] = []
        refused: list[RefusedRow] = []
        deal = Deal()
        for place, row in enumerate(rows, 1):
            try:
                own = read_deal(row)
                deal = deal.filled_from(own)
                entry = self._entry(row, own.filled_from(deal), place)
            except RefusedError as error:
                refused.append(_refused(row.line, hand, error))
                continue
            try:
                check_bets(entry.round)
                entries.append(entry)
            except RefusedError as error:
                refused.append(_for_a_ruling(_refused(row.line, hand, error), entry))
        agreed, conflicts = _reconcile(entries)
        refused += [_refused(line, hand, error) for line, error in conflicts.items()]
        settled = _settle(hand, agreed, list(conflicts), incomplete or bool(refused))
        return sorted([*settled, *refused], key=lambda result: result.line)

    def _entry(self, row: Row, deal: Deal, place: int) -> _Entry:
        if deal.game is None:
            if not (deal.board or row.text("player_cards")):
                raise row.refusal(
                    "It has no game and no cards. If it is a total or a note, remove the row."
                )
            raise row.refusal("It is blank. Name the game on the first row of each hand.", "game")
        number, cards, folded, bets, paid = read_seat_row(row)
        dealt = {"board": deal.board, "dealer_cards": deal.dealer, "player_cards": cards}
        for key, given in dealt.items():
            if not given:
                raise row.refusal(f"It is blank. {EVERY_CARD}", key)
        seat = Seat(number or place, cards, bets, folded)
        round = Round(deal.game, deal.board, deal.dealer, (seat,))
        moment, rules = self._rules(row, deal.game, deal)
        if moment and self._is_to_come(moment):
            raise row.refusal(f"{moment:%Y-%m-%d %H:%M} has not come yet. Check the date.", "time")
        check_paid(paid, bets, rules)
        return _Entry(row.line, deal, moment, round, rules, paid)

    def _is_to_come(self, moment: datetime) -> bool:
        if self.now is None:
            return False
        moment = moment.replace(tzinfo=moment.tzinfo or self.now.tzinfo)
        return moment.astimezone(UTC) > self.now.astimezone(UTC) + _CLOCK_SLACK

    def _rules(self, row: Row, game: Game, deal: Deal) -> tuple[datetime | None, HouseRules]:
        moment = deal.time
        if isinstance(moment, SheetError):
            if self.needs_time:
                raise moment
            moment = None
        if moment is None or isinstance(moment, datetime):
            return moment, self.rules_at(game, deal.table, moment)
        start, end = datetime.combine(moment, time.min), datetime.combine(moment, time.max)
        rules = self.rules_at(game, deal.table, start)
        if rules != self.rules_at(game, deal.table, end):
            raise row.refusal(f"The rules changed on {moment}, so give the time of day.", "time")
        return start, rules


def _refused(line: int, hand: str, error: RefusedError) -> RefusedRow:
    placed = isinstance(error, SheetError) and error.line == line
    return RefusedRow(line, hand, str(error) if placed else f"Line {line}: {error}")


def _for_a_ruling(row: RefusedRow, entry: _Entry) -> RefusedRow:
    check = check_of(entry.round, {entry.round.seats[0].number: entry.paid})
    advice = "Fill in or correct the amount; if the bets did lie so, rule in the quick check."
    return row._replace(
        error=f"{row.error} {advice}",
        check=check,
        table=entry.deal.table,
        time=entry.time,
        dealer_name=entry.deal.dealer_name,
    )


def _reconcile(entries: list[_Entry]) -> tuple[list[_Entry], dict[int, RefusedError]]:
    """The rows that make one round, going by most of them, and why each other line does not."""
    if len(entries) < 2:
        return entries, {}
    votes = Counter(tuple(entry.shared.values()) for entry in entries)
    model = max(entries, key=lambda entry: votes[tuple(entry.shared.values())])
    agreed: list[_Entry] = []
    conflicts: dict[int, RefusedError] = {}
    for entry in entries:
        try:
            for name, value in entry.shared.items():
                if value != model.shared[name]:
                    raise RefusedError(
                        f"This row and line {model.line} are one hand, but the {name} "
                        "must then be the same."
                    )
            _joined([*agreed, entry])
            agreed.append(entry)
        except RefusedError as error:
            conflicts[entry.line] = error
    return agreed, conflicts


def _joined(entries: Sequence[_Entry]) -> Round:
    if len(entries) == 1:
        return entries[0].round
    return replace(entries[0].round, seats=tuple(entry.round.seats[0] for entry in entries))


def _settle(
    hand: str, entries: Sequence[_Entry], conflicts: Sequence[int], incomplete: bool
) -> list[SettledRow]:
    if not entries:
        return []
    rules = entries[0].rules
    settlement = settle(_joined(entries), rules)
    table_cap = rules.max_payout is not None and rules.max_payout.per is CapScope.TABLE
    paid_by_seat = {entry.round.seats[0].number: entry.paid for entry in entries}
    doubts = [f"Line {line} contradicts this hand: check which is right." for line in conflicts[:1]]
    rows = []
    for (line, deal, moment, _, _, paid), seat in zip(entries, settlement.seats, strict=True):
        nets = {key: result.net for key, result in seat.wagers.items()}
        comparison = compare_paid(paid, nets, nets, seat.over_cap, rules)
        # A row is refused unless its net paid is known.
        assert comparison is not None
        assert comparison.net is not None
        unread_time = [str(deal.time)] if isinstance(deal.time, SheetError) else []
        rows.append(
            SettledRow(
                line,
                hand,
                moment,
                deal.table,
                deal.dealer_name,
                settlement,
                seat,
                paid_by_seat,
                comparison,
                comparison.net,
                provisional=incomplete and table_cap,
                warnings=(*unread_time, *doubts),
            )
        )
    return rows
