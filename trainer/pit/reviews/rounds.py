"""Settling the rows of one reviewed round, so that a bad row costs only itself."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple, TypeAlias

from trainer.pit.checks.check import check_of
from trainer.pit.checks.unknown_cards import Possibilities
from trainer.pit.paid import Paid, check_paid, compare_paid
from trainer.pit.reviews.overlaps import Overlaps
from trainer.pit.reviews.results import RefusedRow, Reviewed, SettledRow
from trainer.pit.reviews.rows import EVERY_CARD, Deal, read_deal, read_seat_row, unread_amounts
from trainer.pit.reviews.runs import Run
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
from trainer.rules.errors import MeterError
from trainer.rules.games import Game
from trainer.rules.house import CapScope
from trainer.rules.money import Cents
from trainer.rules.notices import NoticeKind
from trainer.sheets import Row, SheetError
from trainer.sheets.dates import format_moment, is_zone_of

RulesAt: TypeAlias = Callable[[Game, str, datetime | None], HouseRules]
"""The rules in force for a game at a table and time, either of which the sheet may leave out.

A time is naive unless the sheet gives its offset. Raising `RefusedError` refuses the row.
"""

# Surveillance's clock and the server's may differ a little.
_CLOCK_SLACK = timedelta(minutes=5)
_FLOP = 3


class _ReadRow(NamedTuple):
    """A row that could be settled on its own."""

    line: int
    deal: Deal
    time: date | None
    round: Round
    rules: HouseRules
    paid: Paid
    doubts: list[str]
    notes: list[str]

    @property
    def seat(self) -> Seat:
        return self.round.seats[0]

    @property
    def shared(self) -> dict[str, object]:
        round = self.round
        return {
            "game": round.game.id,
            "board": frozenset(round.board),
            "flop": frozenset(round.board[:_FLOP] if _reads_the_flop(round.game) else ()),
            "dealer's cards": frozenset(round.dealer),
            "house rules, going by table and time,": self.rules,
        }


class RoundReviewer(NamedTuple):
    rules_at: RulesAt
    overlaps: Overlaps
    needs_time: bool
    now: datetime | None

    def review(self, run: Run) -> list[Reviewed]:
        """The result of each of the run's rows, in the order of their lines."""
        refused = [RefusedRow(line, "", str(error)) for line, error in run.strays.items()]
        # Repeats of a round's rows are settled as a round of their own, and disturb no other.
        copies: defaultdict[int, list[_ReadRow]] = defaultdict(list)
        for one in self._read_run(run):
            if isinstance(one, RefusedRow):
                refused.append(one)
            else:
                copies[self.overlaps.copy_number(one.line)].append(one)
        settled: list[Reviewed] = []
        for rows in copies.values():
            agreed, conflicts = _reconcile(rows)
            refused += [_refused(line, run.hand, error) for line, error in conflicts.items()]
            doubts = self._shared_cap(run, agreed[0].rules, refused), _merged_pay(run, rows)
            try:
                settled += _settle(run.hand, agreed, [*filter(None, doubts)])
            except MeterError as error:
                lacking = RefusedError(f"{error.cause} Its column is {error.key}_meter.")
                refused += [_refused(row.line, run.hand, lacking) for row in agreed]
        return sorted([*settled, *refused], key=lambda result: result.line)

    def _read_run(self, run: Run) -> Iterator[_ReadRow | RefusedRow]:
        deal = Deal()
        places: Counter[int] = Counter()
        for row in run.rows:
            places[copy := self.overlaps.copy_number(row.line)] += 1
            try:
                own = read_deal(row)
                deal = deal.filled_from(own)
                read = self._read_row(row, own.filled_from(deal), places[copy])
            except RefusedError as error:
                yield _refused(row.line, run.hand, error)
                continue
            try:
                check_bets(read.round)
                yield read
            except RefusedError as error:
                yield _for_a_ruling(_refused(row.line, run.hand, error), read)

    def _read_row(self, row: Row, deal: Deal, place: int) -> _ReadRow:
        if deal.game is None:
            if not (deal.board or row.text("player_cards")):
                raise row.refusal(
                    "It has no game and no cards. If it is a total or a note, remove the row."
                )
            raise row.refusal("It is blank. Name the game on the first row of each hand.", "game")
        moment, notes = deal.time, []
        if isinstance(moment, SheetError):
            if self.needs_time:
                raise moment
            moment, notes = None, [str(moment)]
        rules = self._rules(row, deal.game, deal.table, moment)
        if moment and self._is_to_come(moment):
            raise row.refusal(f"{format_moment(moment)} has not come yet. Check the date.", "time")
        # The game as it was under those rules.
        seat_row = number, cards, folded, bets, paid = read_seat_row(row, rules.game)
        dealt = {"board": deal.board, "dealer_cards": deal.dealer, "player_cards": cards}
        for key, given in dealt.items():
            if not given:
                raise row.refusal(f"It is blank. {EVERY_CARD}", key)
        seat = Seat(number or place, cards, bets, folded)
        round = Round(rules.game, deal.board, deal.dealer, (seat,), dict(deal.meters))
        check_paid(paid, bets, rules)
        doubts = (
            unread_amounts(row),
            self.overlaps.repetition(row.line, deal, seat_row),
            self._other_zone(deal),
        )
        return _ReadRow(row.line, deal, moment, round, rules, paid, [*filter(None, doubts)], notes)

    def _is_to_come(self, moment: date) -> bool:
        if self.now is None:
            return False
        if not isinstance(moment, datetime):
            moment = datetime.combine(moment, time.min)
        moment = moment.replace(tzinfo=moment.tzinfo or self.now.tzinfo)
        return moment.astimezone(UTC) > self.now.astimezone(UTC) + _CLOCK_SLACK

    def _rules(self, row: Row, game: Game, table: str, moment: date | None) -> HouseRules:
        if moment is None or isinstance(moment, datetime):
            return self.rules_at(game, table, moment)
        rules = self.rules_at(game, table, datetime.combine(moment, time.min))
        if rules != self.rules_at(game, table, datetime.combine(moment, time.max)):
            raise row.refusal(f"The rules changed on {moment}, so give the time of day.", "time")
        return rules

    def _other_zone(self, deal: Deal) -> str:
        """Why a time such as 18:13 ET is in doubt, or "" if it is on the house's clock."""
        if not (deal.zone and self.now and isinstance(deal.time, datetime)):
            return ""
        if is_zone_of(deal.zone, deal.time.replace(tzinfo=self.now.tzinfo)):
            return ""
        return (
            f"The time is in {deal.zone}, and the house's clock is {self.now.tzinfo}. "
            "Give it on the house's clock."
        )

    def _shared_cap(self, run: Run, rules: HouseRules, refused: Sequence[RefusedRow]) -> str:
        """Why a table-wide cap leaves this round in doubt, or "" if it does not."""
        if rules.max_payout is None or rules.max_payout.per is not CapScope.TABLE:
            return ""
        if other := self.overlaps.elsewhere(run):
            return (
                f"This hand is also at line {other}, and its seats share a table-wide cap. "
                "Put its rows next to each other."
            )
        if refused or run.incomplete:
            return "A row that was not settled may belong to this hand, and share its cap."
        return ""


def _merged_pay(run: Run, read: Sequence[_ReadRow]) -> str:
    """Why one `paid` cell for several seats leaves them in doubt, or "" if there is none."""
    lines = {row.line for row in read}
    if any(row.line in lines and row.is_merged("paid") for row in run.rows):
        return "One paid cell is merged over several seats, and may be their total. Unmerge it."
    return ""


def _refused(line: int, hand: str, error: RefusedError) -> RefusedRow:
    placed = isinstance(error, SheetError) and error.line == line
    return RefusedRow(line, hand, str(error) if placed else f"Line {line}: {error}")


def _for_a_ruling(row: RefusedRow, read: _ReadRow) -> RefusedRow:
    advice = "Fill in or correct the amount; if the bets did lie so, rule in the quick check."
    return row._replace(
        error=f"{row.error} {advice}",
        check=check_of(read.round, {read.seat.number: read.paid}),
        table=read.deal.table,
        time=read.time,
        dealer_name=read.deal.dealer_name,
    )


def _reconcile(rows: list[_ReadRow]) -> tuple[list[_ReadRow], dict[int, RefusedError]]:
    """The rows that make one round, going by most of them, and why each other line does not.

    A row that is kept is told of the contradiction. It is in doubt unless the vote settles it.
    """
    if len(rows) < 2:
        return rows, {}
    tally = Counter(tuple(row.shared.values()) for row in rows)
    votes = {row.line: tally[tuple(row.shared.values())] for row in rows}
    model = max(rows, key=lambda row: votes[row.line])
    agreed: list[_ReadRow] = []
    conflicts: dict[int, RefusedError] = {}
    for row in rows:
        try:
            for name, value in row.shared.items():
                if value != model.shared[name]:
                    raise RefusedError(
                        f"This row and line {model.line} are one hand, but the {name} "
                        "must then be the same."
                    )
            _joined([*agreed, row])
            agreed.append(row)
        except RefusedError as error:
            conflicts[row.line] = error

    def undermines(other: _ReadRow, row: _ReadRow) -> bool:
        if other.shared != row.shared:
            return votes[other.line] == votes[row.line]
        return not set(other.seat.cards).isdisjoint(row.seat.cards)

    others = [row for row in rows if row.line in conflicts]
    for row in agreed if others else ():
        rival = next((other for other in others if undermines(other, row)), None)
        warning = f"Line {(rival or others[0]).line} contradicts this hand: check which is right."
        (row.doubts if rival else row.notes).append(warning)
    return agreed, conflicts


def _joined(rows: Sequence[_ReadRow]) -> Round:
    if len(rows) == 1:
        return rows[0].round
    meters = {key: at for row in reversed(rows) for key, at in row.round.meters.items()}
    return replace(rows[0].round, seats=tuple(row.seat for row in rows), meters=meters)


def _reads_the_flop(game: Game) -> bool:
    return any(reading.board_cards == _FLOP for reading in game.readings)


def _progressive_doubts(
    seat: SeatSettlement, settlement: Settlement, rows: Sequence[_ReadRow], difference: Cents
) -> Iterator[str]:
    """Why a seat's mispay may lie in what the sheet leaves out: another seat, or the meter."""
    rules = settlement.rules
    for wager, terms in rules.game.progressives.items():
        if not (difference and (result := seat.wagers.get(wager.key))):
            continue
        if result.share and len({row.round.meters.get(wager.key) for row in rows} - {None}) > 1:
            yield f"The rows of this hand give the {wager.name} meter differently."
        if result.share and any(notice.kind is NoticeKind.SHARED_METER for notice in seat.notices):
            yield f"Another seat also wins on {wager.name}, and the house must confirm the order."
        could_explain = [row for row, envy in terms.envy.items() if difference >= envy.amount]
        unseen = Possibilities(check_of(settlement.round), rules)
        if unseen.another_seat_could_make(could_explain, wager):
            yield "The overpay may be envy of a seat that is not in the sheet. Add that seat's row."


def _settle(hand: str, rows: Sequence[_ReadRow], doubts: Sequence[str]) -> Iterator[SettledRow]:
    settlement = settle(_joined(rows), rows[0].rules)
    paid_by_seat = {row.seat.number: row.paid for row in rows}
    for row, seat in zip(rows, settlement.seats, strict=True):
        nets = {key: result.net for key, result in seat.wagers.items()}
        comparison = compare_paid(row.paid, nets, nets, seat.over_cap, settlement.rules)
        # A row is refused unless its net paid is known.
        assert comparison is not None
        assert comparison.net is not None
        unproven = _progressive_doubts(seat, settlement, rows, comparison.difference)
        yield SettledRow(
            row.line,
            hand,
            row.time,
            row.deal.table,
            row.deal.dealer_name,
            settlement,
            seat,
            paid_by_seat,
            comparison,
            comparison.net,
            doubts=(*row.doubts, *doubts, *unproven),
            notes=tuple(row.notes),
        )
