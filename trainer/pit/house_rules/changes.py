"""What differs between two versions of a game's house rules."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from trainer.rules import HouseRules
from trainer.rules.errors import RulesError, listed
from trainer.rules.games import Game, Wager
from trainer.rules.house import CapScope, Limit, MaxPayout
from trainer.rules.money import Cents, dollars
from trainer.rules.play import cards_up
from trainer.rules.prizes import Share, format_prize

_NO_PAY = "does not pay"
_NOTHING = {_NO_PAY, "none", "no"}


class Change(NamedTuple):
    label: str
    before: str
    after: str


def changes(old: HouseRules, new: HouseRules) -> list[Change]:
    """
    >>> from trainer.rules import read_rules
    >>> changes(read_rules({"game": "ultimate"}), read_rules({"game": "ultimate", "round_to": 1}))
    [Change(label='Fractional pays are rounded', before='down to $0.01', after='down to $1')]
    """
    if old.game.id != new.game.id:
        raise RulesError(f"Rules for {old.game.name} and {new.game.name} cannot be compared.")
    before, after = dict(_every_option(old)), dict(_every_option(new))
    tables, found = {**old.game.tables, **new.game.tables}, []
    for table, label in after | before:
        was, becomes = (side.get((table, label), "none") for side in (before, after))
        if was != becomes and not {was, becomes} <= _NOTHING:
            found.append(Change(f"{tables[table].name}: {label}" if table else label, was, becomes))
    return found


def payouts_differ(old: HouseRules, new: HouseRules) -> bool:
    """Whether some hand would be paid differently. Limits, chips and notices never are."""
    return _payout_terms(old) != _payout_terms(new)


def _payout_terms(rules: HouseRules) -> tuple[object, ...]:
    game, cap = rules.game, rules.max_payout
    fractional = any(
        odds.denominator > 1 for table in rules.pay_tables.values() for odds in table.values()
    )
    # Shares of a table-wide cap or of a meter are rounded too, but always down.
    shares = (cap is not None and cap.per is CapScope.TABLE) or any(
        isinstance(prize, Share) for table in rules.prizes.values() for prize in table.values()
    )
    return (
        *(
            game.id,
            game.qualifier,
            {key: (bet.kind, bet.reads, bet.progressive) for key, bet in game.wagers.items()},
        ),
        *(rules.pay_tables, rules.wraparound_straights, rules.lost_on_fold, cap),
        rules.round_to if fractional or shares else None,
        rules.rounding if fractional else None,
    )


def _every_option(rules: HouseRules) -> Iterator[tuple[tuple[str, str], str]]:
    """Each option in words, by the key of its pay table (blank for none) and its label."""
    yield from ((("", label), text) for label, text in _in_words(rules))
    for key, spec in rules.game.tables.items():
        pays, wager = rules.prizes[key], rules.game.wagers[spec.wager]
        if wager in rules.game.house_bets:
            yield from (((key, label), text) for label, text in _terms(wager, rules))
        for row, label in spec.rows.items():
            yield (key, label), format_prize(pays[row]) if row in pays else _NO_PAY
        yield (key, "confirmed by the house"), _yes_or_no(key in rules.confirmed_tables)


def _in_words(rules: HouseRules) -> Iterator[tuple[str, str]]:
    """The options outside the pay tables, and what an edit to the game's own file can change."""
    game, notices = rules.game, rules.notices
    yield "Name", rules.name
    yield "The dealer qualifies with", game.qualifier.label
    yield "Bets, in the order settled", _wagers(game, game.wagers)
    for step in game.decisions:
        moves = (
            ["check"] * step.may_check + [f"{n}x" for n in step.raises] + ["fold"] * step.may_fold
        )
        yield f"With {cards_up(step)}", listed(moves, "or")
    yield "Wraparound straights", _yes_or_no(rules.wraparound_straights)
    yield "Side bets that a fold loses", _wagers(game.base or game, rules.lost_on_fold)
    yield "Fractional pays are rounded", f"{rules.rounding} to {dollars(rules.round_to)}"
    yield "Maximum payout", _cap(game, rules.max_payout)
    yield f"{game.ante.name} limits", _limit(rules.ante_limit)
    yield "Side bet limits", _limit(rules.side_bet_limit)
    yield "Chips", ", ".join(f"{dollars(value)} {color}" for value, color in rules.chips)
    yield "Call the floor when a seat wins", _threshold(notices.call_floor)
    yield "Check for a tax form when a wager wins", _threshold(notices.tax_form)
    yield "A tax form also needs a win of", f"{notices.tax_form_multiple:,} times the stake"
    yield "Tell the regulator of a dispute of", _threshold(notices.tell_regulator)


def _terms(wager: Wager, rules: HouseRules) -> Iterator[tuple[str, str]]:
    """What a house says of its own side bet, beside the table."""
    yield "reads", wager.reading.title
    yield "on a fold", "it loses" if rules.loses_on_fold(wager) else "it still plays"
    if not (terms := wager.progressive):
        yield "limits", _limit(rules.limit_for(wager))
        return
    yield "stake", dollars(terms.stake)
    yield "the meter resets to", dollars(terms.reset)
    for row, envy in terms.envy.items():
        yield f"envy of {wager.rows[row]}", str(envy)
    if terms.envy:
        yield "the envied seat must have made the bet", _yes_or_no(terms.envy_needs_bet)


def _yes_or_no(value: bool) -> str:
    return "yes" if value else "no"


def _wagers(game: Game, keys: Collection[str]) -> str:
    return listed([wager.name for key, wager in game.wagers.items() if key in keys] or ["none"])


def _cap(game: Game, cap: MaxPayout | None) -> str:
    return f"{dollars(cap.amount)} a {cap.per} on {_wagers(game, cap.wagers)}" if cap else "none"


def _limit(limit: Limit) -> str:
    return f"{dollars(limit.low)} to {dollars(limit.high)}"


def _threshold(amount: Cents) -> str:
    return f"{dollars(amount)} or more" if amount else "never"
