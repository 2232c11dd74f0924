"""Which bets are on the felt that is being edited, and in what order they are settled."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from werkzeug.datastructures import MultiDict

from trainer.rules import HouseRules, RefusedError
from trainer.rules.games import Game, Wager
from trainer.rules.house_bets import MAX_HOUSE_BETS
from trainer.web.house_rules.bet_forms import Typed, typed_bet

ORDER = "settle_order"
SLOTS = tuple(f"bet-{n + 1}" for n in range(MAX_HOUSE_BETS))
"""A house's bet goes by its slot, since it has no key until it has a name. No key has a hyphen."""


def read_order(game: Game, text: str) -> list[str]:
    """The keys of the game's wagers and the slots of the house's, each once."""
    listed = dict.fromkeys([*text.split(), *game.wagers])
    return [place for place in listed if place in game.wagers or place in SLOTS]


@dataclass(frozen=True)
class Felt:
    """The editor's fields. A bet is on the felt if the field `settle_order` lists its slot."""

    game: Game
    fields: MultiDict[str, str]

    @property
    def order(self) -> list[str]:
        return read_order(self.game, self.fields.get(ORDER, ""))

    @property
    def slots(self) -> tuple[str, ...]:
        return tuple(place for place in self.order if place in SLOTS)

    def next_slot(self) -> str:
        if free := [slot for slot in SLOTS if slot not in self.slots]:
            return free[0]
        raise RefusedError(f"A game has room for {len(SLOTS)} bets of your own. Remove one first.")

    def overtyped(self, changes: Mapping[str, list[str]]) -> "Felt":
        return Felt(self.game, MultiDict({**self.fields.to_dict(flat=False), **changes}))

    def with_bet(self, slot: str, bet: Typed) -> "Felt":
        """With this bet in the slot. If the slot was free, the bet is settled last."""
        felt = self.overtyped({f"{slot}.{name}": texts for name, texts in bet.items()})
        return felt._in_order([*self.order, slot])

    def without(self, slot: str) -> "Felt":
        return self._in_order([place for place in self.order if place != slot])

    def settling_sooner(self, place: str) -> "Felt":
        order = self.order
        if place in order[1:]:
            at = order.index(place)
            order[at - 1 : at + 1] = place, order[at - 1]
        return self._in_order(order)

    def with_bets_of(self, rules: HouseRules) -> "Felt":
        """With the bets and the order of these rules. Any other bets stay, and are settled last."""
        felt, slots = self, dict[str, str]()
        for wager in rules.game.house_bets:
            same = (slot for slot in self._slots_like(wager) if slot not in slots.values())
            slots[wager.key] = next(same, None) or felt.next_slot()
            felt = felt.with_bet(slots[wager.key], typed_bet(wager, rules))
        theirs = [slots.get(key, key) for key in rules.game.wagers]
        return felt._in_order([*theirs, *self.order])

    def _slots_like(self, wager: Wager) -> Iterator[str]:
        for option, wanted in (("key", wager.key), ("name", wager.name)):
            for slot in self.slots:
                if self.fields.get(f"{slot}.{option}", "").casefold() == wanted.casefold():
                    yield slot

    def _in_order(self, order: list[str]) -> "Felt":
        return self.overtyped({ORDER: [" ".join(dict.fromkeys(order))]})
