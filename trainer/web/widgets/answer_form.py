"""Reading a dealer's answers. One that is missing or unreadable is pointed out, never scored."""

from collections.abc import Callable

from werkzeug.datastructures import MultiDict

from trainer.drills.ladder import Drill
from trainer.drills.questions import Ask, Question, Value
from trainer.rules import Card, RefusedError, parse_amount
from trainer.rules.cards import format_cards
from trainer.rules.money import Cents
from trainer.services.attempts import Quiz

_LONGEST_COUNT = 5


class AnswerForm:
    """The fields of a quiz's present step. A question's fields all start with its name."""

    def __init__(self, quiz: Quiz, typed: MultiDict[str, str] | None) -> None:
        self.quiz = quiz
        self.is_for_this_step = typed is not None and typed.get("step") == str(quiz.step_number)
        self.typed = typed if typed and self.is_for_this_step else MultiDict[str, str]()
        self.given: dict[str, Value] = {}
        self.errors: dict[str, str] = {}

    @property
    def looked_away(self) -> bool:
        return bool(self.typed.get("away"))

    @property
    def status(self) -> int:
        return 422 if self.errors else 200

    @property
    def seven_cards(self) -> tuple[Card, ...]:
        round = self.quiz.settlement.round
        return round.seats[0].cards + round.board

    def validate(self) -> bool:
        readers: dict[Ask, Callable[[Question], Value]] = {
            Ask.WAGER: self._money,
            Ask.CUT: self._money,
            Ask.FIVE_CARDS: self._five_cards,
            Ask.CHOICE: self._choice,
        }
        for question in self.quiz.step.questions:
            try:
                self.given[question.name] = readers[question.ask](question)
            except RefusedError as error:
                self.errors[question.name] = str(error)
        return not self.errors

    def _money(self, question: Question) -> Cents:
        moves = {"take": -question.stake, "push": 0} if question.ask is Ask.WAGER else {"none": 0}
        if paid := self.quiz.attempt.setup.paid:
            moves["stands"] = paid[question.key]
        move, amount = self.typed.get(question.name), self._amount(question)
        if move in moves and amount is None:
            return moves[move]
        if move in moves:
            raise RefusedError(f'Choose "{move}" or give an amount, not both.')
        if amount is not None:
            return amount
        if question.ask is Ask.CUT:
            raise RefusedError("Give the cut, or say that there is none.")
        raise RefusedError("Say how much you pay." if move else "Take it, push it or pay it.")

    def _amount(self, question: Question) -> Cents | None:
        if self.quiz.attempt.drill is Drill.CHIPS and question.ask is Ask.WAGER:
            return self._chips(question) or None
        text = self.typed.get(f"{question.name}-amount", "").strip()
        return parse_amount(text) if text else None

    def _chips(self, question: Question) -> Cents:
        total = 0
        for chip in self.quiz.settlement.rules.chips:
            count = self.typed.get(f"{question.name}-chip-{chip.value}", "").strip() or "0"
            if not count.isdecimal() or len(count) > _LONGEST_COUNT:
                raise RefusedError(f"Give the number of {chip.colour} chips as a whole number.")
            total += int(count) * chip.value
        return total

    def _five_cards(self, question: Question) -> str:
        ticked = self.typed.getlist(question.name)
        chosen = [card for card in self.seven_cards if str(card) in ticked]
        if len(chosen) != 5:
            raise RefusedError(f"Choose five cards, not {len(chosen)}.")
        return format_cards(chosen)

    def _choice(self, question: Question) -> str:
        if (chosen := self.typed.get(question.name, "")) not in question.options:
            raise RefusedError("Choose an answer.")
        return chosen
