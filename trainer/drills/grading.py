"""Marking answers, and what they say about a hand: its score, its money and its mistakes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from trainer.drills.mistakes import OVER_CAP, UNEXPLAINED, Finding, diagnose
from trainer.drills.questions import Ask, Kind, Question, Value
from trainer.drills.skills import skills_for, skills_shown
from trainer.rules import Category, SeatSettlement, Settlement, Showdown, best_hand, parse_cards
from trainer.rules.money import Cents
from trainer.rules.showdown import category_name


class Answer(NamedTuple):
    seat: int
    question: str
    kind: Kind
    given: Value
    due: Value

    @property
    def correct(self) -> bool:
        return self.given == self.due


def mark(question: Question, given: Value, settlement: Settlement) -> Answer:
    due = question.due
    if question.ask is Ask.FIVE_CARDS:
        # Where two cards of one rank would do, either is right.
        wraparound = settlement.rules.wraparound_straights
        chosen = best_hand(parse_cards(str(given)), wraparound=wraparound)
        if chosen.strength == settlement.seats[0].hand.strength:
            due = given
    return Answer(question.seat, question.key, question.kind, given, due)


def mispaid(settlement: Settlement, answers: Sequence[Answer]) -> tuple[Cents, Cents]:
    """How much these answers overpay, and how much they underpay. One never offsets the other.

    Where a cap cuts, the wins that it falls on are judged with the cut, as one payment.
    """
    cap = settlement.rules.max_payout
    money = [answer for answer in answers if answer.kind.is_money]
    cut_seats = {a.seat for a in money if a.kind is Kind.CAP and (a.given or a.due)}
    errors: Counter[tuple[int, str]] = Counter()
    for seat, key, kind, given, due in money:
        error = int(given) - int(due)
        if kind is Kind.CAP:
            errors[seat, OVER_CAP] -= error
        else:
            capped = cap and seat in cut_seats and key in cap.wagers and int(due) > 0
            errors[seat, OVER_CAP if capped else key] += error
    return (+errors).total(), (-errors).total()


def mistakes(settlement: Settlement, answers: Sequence[Answer]) -> dict[int, list[Finding]]:
    """The likely causes of the wrong answers, by seat."""
    wrong = [answer for answer in answers if not answer.correct]
    found: dict[int, list[Finding]] = {answer.seat: [] for answer in wrong}
    for seat in settlement.seats:
        if (number := seat.seat.number) in found:
            own = [answer for answer in answers if answer.seat == number]
            nets = {a.question: int(a.given) for a in own if a.kind.is_money}
            found[number] += diagnose(settlement, seat, nets).findings
            misread = {a.question: a for a in own if a.kind is Kind.READING and not a.correct}
            found[number] += _misreadings(settlement, seat, misread)
    for number, kind in dict.fromkeys((answer.seat, answer.kind) for answer in wrong):
        if kind in _PROCEDURE:
            found[number].append(Finding(*_PROCEDURE[kind], None, ()))
    return found


_PROCEDURE = {
    Kind.FLOOR: ("floor-call", "The floor is called when one seat's wins reach the threshold."),
    Kind.ORDER: ("order-of-play", "A bet or a call was ruled on against the game's rules."),
}


def _misreadings(
    settlement: Settlement, seat: SeatSettlement, wrong: dict[str, Answer]
) -> Iterator[Finding]:
    if not wrong:
        return
    shown, skills = skills_shown(settlement, seat), skills_for(settlement.rules)

    def finding(cause: str, sentence: str, topic: str = "reading") -> Finding:
        return Finding(
            cause, sentence, next((s for s in shown if skills[s].topic == topic), None), ()
        )

    # A misread hand also explains its five cards and the winner, so it is reported once.
    if "category" in wrong:
        taken_for = Category[str(wrong["category"].given).upper()]
        if "no-wrap" in shown and taken_for in (Category.STRAIGHT, Category.STRAIGHT_FLUSH):
            yield finding("wrapped-straight", "A straight was wrapped around the ace.")
        else:
            was, taken = category_name(seat.hand.category), category_name(taken_for)
            yield finding("misread-hand", f"The hand was read as {taken}; it is {was}.")
    elif "winner" in wrong and seat.showdown is Showdown.TIE:
        yield finding("missed-tie", "A tie was missed: only five cards count.")
    elif "winner" in wrong and "kicker" in shown:
        yield finding("misread-kicker", "The hands have the same name, and the kicker was misread.")
    elif "best" in wrong:
        yield finding("misread-hand", "The hand was named rightly, but better cards were left out.")
    elif "winner" in wrong:
        yield finding(
            UNEXPLAINED, "The player's hand was read rightly: look at the dealer's again."
        )
    if "qualifies" in wrong:
        yield finding("missed-qualifier", "The dealer's qualifier was misjudged.", "qualifier")
