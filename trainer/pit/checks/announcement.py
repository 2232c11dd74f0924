"""The one sentence that a pit boss reads to the player."""

from trainer.pit.checks.dues import SeatDue
from trainer.rules import Hand, Showdown
from trainer.rules.errors import listed
from trainer.rules.money import Cents, dollars
from trainer.rules.showdown import deciding_place, hand_name, sentence_case, without_article


def announce(due: SeatDue, dealer: Hand | None) -> str:
    clauses = [_void(due) if due.is_void else f"{_showdown(due, dealer)}, {_money(due)}"]
    if due.returned and not due.is_void:
        clauses.append(f"{dollars(due.returned)} of your bets goes back to you unplayed")
    if due.uncompared and (certain := due.uncompared.certain_difference):
        debt = f"{_debtor(certain)} at least {dollars(abs(certain))}"
        clauses.append(f"after what was settled at the table, {debt}")
    elif (comparison := due.comparison) and comparison.difference:
        debt = f"{_debtor(comparison.difference)} {dollars(abs(comparison.difference))}"
        if comparison.net is None:
            debt += f" on {listed(line.name for line in comparison.wagers)}"
        clauses.append(f"after what was settled at the table, {debt}")
    elif comparison and comparison.net:
        clauses.append("that is what was settled at the table")
    return sentence_case("; ".join(clauses)) + "."


def _debtor(difference: Cents) -> str:
    return "you owe the house" if difference > 0 else "we owe you"


def _void(due: SeatDue) -> str:
    return f"the hand is void, so your {dollars(due.returned)} in bets goes back to you"


def _showdown(due: SeatDue, dealer: Hand | None) -> str:
    if due.showdown is Showdown.FOLD:
        return "your hand is folded"
    if due.showdown is None:
        return "we cannot tell who wins the hand"
    if due.hand is None or dealer is None:
        verb = {Showdown.WIN: "beats", Showdown.TIE: "ties with", Showdown.LOSE: "loses to"}
        return f"whatever the missing cards are, your hand {verb[due.showdown]} the dealer's"
    ours, theirs = hand_name(due.hand), hand_name(dealer)
    place = deciding_place(due.hand, dealer)
    if ours != theirs:
        ending = "win" if due.showdown is Showdown.WIN else "lose"
        return f"you {ending} the hand with {ours} against the dealer's {without_article(theirs)}"
    if place is None:
        return f"you and the dealer tie with {ours}"
    verb_used = "beats" if due.showdown is Showdown.WIN else "loses to"
    return (
        f"you both have {ours} and your {due.hand.best[place].rank.word} {verb_used} "
        f"the dealer's {dealer.best[place].rank.word}"
    )


def _money(due: SeatDue) -> str:
    result = _result(due.settled_net)
    if due.over_cap is None:
        result += " before the maximum payout is applied"
    elif due.over_cap:
        result += " after the maximum payout"
    if not due.unsettled:
        return f"and in all {result}"
    if len(due.unsettled) == len(due.wagers):
        return "and none of your bets can be settled yet"
    waiting = listed(wager.wager.name for wager in due.unsettled)
    return f"and your {waiting} cannot be settled yet, but on the rest {result}"


def _result(net: Cents) -> str:
    if not net:
        return "you break even"
    return f"you {'win' if net > 0 else 'lose'} {dollars(abs(net))}"
