import pytest

from tests.support.notation import house
from trainer.rules.games import GAMES
from trainer.rules.play import Action, Move, cards_to_turn, rule_on_action, rule_on_opening

ACTIONS = {"check": Action(Move.CHECK), "fold": Action(Move.FOLD)} | {
    f"{size}x": Action(Move.RAISE, size * 10_00) for size in (1, 2, 3, 4)
}


@pytest.mark.parametrize(
    ("game", "turns", "allowed"),
    [
        ("jackpot", [1, 2, 2], ["check 3x", "check 2x", "fold 1x"]),
        ("heads-up", [0, 3, 2], ["check 3x", "check fold 2x", "fold 1x"]),
        ("ultimate", [0, 3, 2], ["check 3x 4x", "check 2x", "fold 1x"]),
    ],
)
def test_each_game_s_order_of_play(game, turns, allowed):
    decisions = GAMES[game].decisions
    assert [cards_to_turn(GAMES[game], decision) for decision in decisions] == turns
    assert allowed == [
        " ".join(name for name, one in ACTIONS.items() if rule_on_action(step, 10_00, one).allowed)
        for step in decisions
    ]


@pytest.mark.parametrize("so_far", [Move.RAISE, Move.FOLD])
def test_a_raise_or_a_fold_ends_a_player_s_turns(so_far):
    last = GAMES["ultimate"].decisions[-1]
    assert not any(rule_on_action(last, 10_00, one, so_far).allowed for one in ACTIONS.values())


@pytest.mark.parametrize(
    ("bets", "allowed"),
    [
        ({"ante": 10, "odds": 10, "trips_plus": 25}, True),
        ({"ante": 10}, False),
        ({"trips_plus": 5}, False),
        ({"ante": 10, "odds": 15}, False),
        ({"ante": 10, "odds": 10, "raise": 30}, False),
        ({"ante": 105, "odds": 105}, False),
        ({"ante": 10, "odds": 10, "pocket_bonus": 26}, False),
    ],
)
def test_opening_bets(bets, allowed):
    cents = {key: stake * 100 for key, stake in bets.items()}
    assert rule_on_opening(cents, house()).allowed is allowed
