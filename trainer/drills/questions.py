"""What a drill asks about a hand. What is due comes from the settlement or the order of play."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from trainer.drills.ladder import Drill, Setup
from trainer.drills.mistakes import OVER_CAP
from trainer.drills.script import Call, Script
from trainer.rules import Category, SeatSettlement, Settlement, Showdown, WagerResult
from trainer.rules.cards import format_cards
from trainer.rules.games import BAD_BEAT, WagerKind
from trainer.rules.money import Cents, dollars
from trainer.rules.notices import NoticeKind
from trainer.rules.play import (
    Move,
    Ruling,
    cards_to_turn,
    cards_up,
    rule_on_action,
    rule_on_opening,
)
from trainer.rules.showdown import hand_name, sentence_case

Value: TypeAlias = Cents | str
WHOLE_TABLE = 0


class Kind(StrEnum):
    """What a question is about, for scores."""

    ANTE = "ante"
    PLAY = "play"
    ODDS = "odds"
    BAD_BEAT = "bad_beat"
    TRIPS = "trips"
    POCKET = "pocket"
    CAP = "cap"
    FLOOR = "floor"
    READING = "reading"
    ORDER = "order"

    @property
    def label(self) -> str:
        return _KIND_LABELS[self]

    @property
    def is_money(self) -> bool:
        return self not in (Kind.FLOOR, Kind.READING, Kind.ORDER)


_KIND_LABELS = {
    Kind.ANTE: "Ante",
    Kind.PLAY: "Play or Raise",
    Kind.ODDS: "X-TRA, Odds or Blind",
    Kind.BAD_BEAT: "Bad beat",
    Kind.TRIPS: "Trips or Player Bonus",
    Kind.POCKET: "Pocket Bonus",
    Kind.CAP: "Payout cap",
    Kind.FLOOR: "Calling the floor",
    Kind.READING: "Reading the hand",
    Kind.ORDER: "Order of play",
}
_WAGER_KINDS = {
    WagerKind.ANTE: Kind.ANTE,
    WagerKind.RAISE: Kind.PLAY,
    WagerKind.MATCHING: Kind.ODDS,
    WagerKind.TRIPS: Kind.TRIPS,
    WagerKind.POCKET: Kind.POCKET,
}


class Ask(StrEnum):
    """How a question is answered."""

    WAGER = "wager"
    CUT = "cut"
    FIVE_CARDS = "five_cards"
    CHOICE = "choice"


class Option(NamedTuple):
    label: str
    shortcut: str


@dataclass(frozen=True, slots=True)
class Question:
    """Until it is answered, a page may show anything but `kind`, `due` and `reason`."""

    seat: int
    key: str
    ask: Ask
    prompt: str
    kind: Kind
    due: Value
    reason: str
    stake: Cents = 0
    options: Mapping[str, Option] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"{self.seat}-{self.key}"


class Step(NamedTuple):
    """One page of questions. Only running a round takes more than one."""

    title: str
    questions: Sequence[Question]
    board_up: int = 5
    decision: int | None = None
    """The decision that is at hand: -1 before any card, and None once the round is played out."""


_CUT = "How much does the cap take off?"
_YES_OR_NO = {"yes": Option("Yes", "y"), "no": Option("No", "n")}
_ACCEPT_OR_REFUSE = {"accept": Option("Accept", "a"), "refuse": Option("Refuse", "r")}
_CATEGORIES = {c.key: Option(sentence_case(c.label), str(c.value % 10)) for c in Category}
_WINNERS = {
    Showdown.WIN.value: Option("Player", "p"),
    Showdown.TIE.value: Option("Tie", "t"),
    Showdown.LOSE.value: Option("Dealer", "d"),
}
_COUNTS = {str(count): Option(str(count or "None"), str(count)) for count in range(6)}


def steps_for(drill: Drill, settlement: Settlement, setup: Setup) -> list[Step]:
    if drill is Drill.READ:
        return [Step(drill.label, list(_reading(settlement, settlement.seats[0])))]
    from_the_right = sorted(settlement.seats, key=lambda seat: -seat.seat.number)
    questions = [q for seat in from_the_right for q in _settling(settlement, seat, drill)]
    if setup.script:
        return [*_playing(settlement, setup.script), Step("Settle the table", questions)]
    return [Step(drill.label, questions)]


def _settling(settlement: Settlement, seat: SeatSettlement, drill: Drill) -> Iterator[Question]:
    number, rules = seat.seat.number, settlement.rules
    notices = {notice.kind: notice.text for notice in seat.notices}
    for key, result in seat.wagers.items():
        name, kind = result.wager.name, _kind_of(result)
        yield Question(number, key, Ask.WAGER, name, kind, result.net, result.reason, result.stake)
    if cap := rules.max_payout:
        under = f"The wins are within the cap of {dollars(cap.amount)} a {cap.per}."
        reason = notices.get(NoticeKind.OVER_CAP, under)
        yield Question(number, OVER_CAP, Ask.CUT, _CUT, Kind.CAP, seat.over_cap, reason)
    if drill.has_a_table and (threshold := rules.notices.call_floor):
        call = notices.get(NoticeKind.CALL_FLOOR)
        reason = (
            call or f"This seat wins {dollars(seat.wins)}, which is under {dollars(threshold)}."
        )
        prompt = f"Call the floor? (Wins of {dollars(threshold)} or more)"
        yield _yes_or_no(number, "floor", prompt, Kind.FLOOR, bool(call), reason)


def _kind_of(result: WagerResult) -> Kind:
    return Kind.BAD_BEAT if result.table == BAD_BEAT else _WAGER_KINDS[result.wager.kind]


def _reading(settlement: Settlement, seat: SeatSettlement) -> Iterator[Question]:
    number, hand, kind = seat.seat.number, seat.hand, Kind.READING
    has = f"The player has {hand_name(hand)}."
    five = format_cards(hand.best)
    yield Question(number, "best", Ask.FIVE_CARDS, "The player's best five", kind, five, has)
    for key, prompt, due, reason, options in (
        ("category", "Name the hand", hand.category.key, has, _CATEGORIES),
        ("winner", "Who wins?", seat.showdown.value, seat.reason, _WINNERS),
    ):
        yield Question(number, key, Ask.CHOICE, prompt, kind, due, reason, options=options)
    needed = settlement.round.game.qualifier.label
    reason = f"The dealer has {hand_name(settlement.dealer)}, and needs a {needed} or better."
    qualifies = settlement.dealer_qualifies
    yield _yes_or_no(number, "qualifies", "Does the dealer qualify?", kind, qualifies, reason)


def _playing(settlement: Settlement, script: Script) -> Iterator[Step]:
    game = settlement.round.game
    openings = [
        _accept_or_refuse(seat, "opening", "Opening bets", rule_on_opening(bets, settlement.rules))
        for seat, bets in script.openings.items()
    ]
    yield Step("Check the opening bets", openings, 0, -1)
    for place, decision in enumerate(game.decisions):
        count = cards_to_turn(game, decision)
        turn = Question(
            WHOLE_TABLE,
            f"turn-{place}",
            Ask.CHOICE,
            "How many board cards do you turn now?",
            Kind.ORDER,
            str(count),
            f"Decision {place + 1} is made with {cards_up(decision)}.",
            options=_COUNTS,
        )
        yield Step(f"Before decision {place + 1}", [turn], decision.board_cards - count, place)
        if calls := [_call(call, settlement) for call in script.calls if call.decision == place]:
            yield Step(f"Decision {place + 1}", calls, decision.board_cards, place)


def _call(call: Call, settlement: Settlement) -> Question:
    game, action = settlement.round.game, call.action
    (seat,) = (seat for seat in settlement.round.seats if seat.number == call.seat)
    decision, ante = game.decisions[call.decision], seat.bets[game.ante.key]
    amount = f" {dollars(action.amount)}" if action.move is Move.RAISE else ""
    ruling = rule_on_action(decision, ante, action, call.so_far)
    prompt = f"The player {action.move}s{amount}"
    return _accept_or_refuse(call.seat, f"call-{call.decision}", prompt, ruling)


def _accept_or_refuse(seat: int, key: str, prompt: str, ruling: Ruling) -> Question:
    due, options = "accept" if ruling.allowed else "refuse", _ACCEPT_OR_REFUSE
    return Question(seat, key, Ask.CHOICE, prompt, Kind.ORDER, due, ruling.reason, options=options)


def _yes_or_no(seat: int, key: str, prompt: str, kind: Kind, yes: bool, reason: str) -> Question:
    due = "yes" if yes else "no"
    return Question(seat, key, Ask.CHOICE, prompt, kind, due, reason, options=_YES_OR_NO)
