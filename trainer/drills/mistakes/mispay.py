"""A seat settled as a dealer with one wrong belief would settle it."""

from collections.abc import Mapping
from random import Random

from trainer.drills.chips import can_make
from trainer.drills.mistakes.beliefs import Scene
from trainer.drills.mistakes.diagnosis import OVER_CAP, wrong_beliefs
from trainer.rules import SeatSettlement, Settlement
from trainer.rules.money import Cents


def realistic_mispay(
    settlement: Settlement, seat: SeatSettlement, random: Random
) -> dict[str, Cents] | None:
    """The net of every wager placed, with one likely mistake that changes the seat's net.

    `OVER_CAP` is there too if a cut is due or made. None if no mistake can be paid in chips.
    """
    scene = Scene(settlement, seat)
    likely: dict[str, list[dict[str, Cents]]] = {}
    far_fetched: dict[str, list[dict[str, Cents]]] = {}
    for belief in wrong_beliefs(scene):
        if scene.net_after(belief.nets) == seat.net or not _payable(belief.nets, scene):
            continue
        nets = {**scene.due, **belief.nets}
        if (cut := scene.cut_after(nets)) or seat.over_cap:
            nets[OVER_CAP] = cut
        (far_fetched if belief.chance else likely).setdefault(belief.cause, []).append(nets)
    if seat.over_cap:
        likely["missed-cap"] = [{**scene.due, OVER_CAP: 0}]
    # By cause first, so that one with many variants does not crowd out the others.
    causes = list((likely or far_fetched).values())
    return random.choice(random.choice(causes)) if causes else None


def mispay_from(habit: str, settlement: Settlement, seat: SeatSettlement) -> Mapping[str, Cents]:
    """The nets that a dealer with this habit gets wrong. Empty if the seat does not test it."""
    beliefs = wrong_beliefs(Scene(settlement, seat))
    return max((one.nets for one in beliefs if one.habit == habit), key=len, default={})


def _payable(nets: Mapping[str, Cents], scene: Scene) -> bool:
    pays = [net for net in nets.values() if net > 0]
    return all(can_make(amount, scene.rules.chips) for amount in (*pays, scene.cut_after(nets)))
