import json
import tomllib
from dataclasses import replace

import pytest

from tests.support.notation import ROOT, house, round_of
from trainer.rules import Category, RefusedError, settle
from trainer.rules.games import GAMES, load_game
from trainer.rules.games.game_file import game_to_dict, read_game
from trainer.rules.house import default_rules
from trainer.rules.house_file import read_snapshot, rules_to_dict, rules_to_snapshot
from trainer.rules.legality import IllegalRaise, Unequal, bet_faults

HEADS_UP = (ROOT / "trainer" / "rules" / "games" / "heads-up.toml").read_text("utf-8")


@pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))
def test_a_game_reads_back_whole_even_with_its_keys_sorted(game):
    again = read_game(game.id, json.loads(json.dumps(game_to_dict(game), sort_keys=True)))
    assert again == game
    assert (list(again.wagers), list(again.tables)) == (list(game.wagers), list(game.tables))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('qualifier = "pair"', 'qualifier = "pare"', 'qualifier: "pare" is unknown'),
        ('qualifier = "pair"', "", "qualifier is missing"),
        ('qualifier = "pair"', "qualifier = pair", "Invalid value"),
        ("decisions", "decision", "Did you mean decisions?"),
        ('kind = "raise"', 'kind = "ante"', "one wager of the kind ante, not 2"),
        ('kind = "pocket"', 'reads = "flop"', 'wagers.pocket_bonus.reads: "flop" is unknown'),
        (', kind = "pocket"', "", "Give its kind or, for a side bet, what it reads"),
        ("pocket_bonus", "table", '"table" cannot be a wager\'s key'),
        ("pay_tables.odds", "pay_tables.ante", 'Unknown key "ante" in pay_tables'),
        ("pay_tables.odds", "pay_tables.bad_beat", "pay_tables.odds is missing"),
        ("[25, 20, 10, 5]", "[25, 20, 10, 5, 2]", "5 pays for 4 rows"),
        ("[25, 20, 10, 5]", '[25, "lots"]', '"lots" is not a pay'),
        ("board_cards = 3", "board_cards = 0", "more board cards up than the one before"),
        ("fold = true", "fold = false", "able to fold"),
    ],
)
def test_a_faulty_file_is_refused_in_words(tmp_path, old, new, cause):
    (tmp_path / "faulty.toml").write_text(HEADS_UP.replace(old, new), "utf-8")
    with pytest.raises(RefusedError, match=r"faulty\.toml cannot be read") as refusal:
        load_game(tmp_path / "faulty.toml")
    assert cause in str(refusal.value)


def test_a_second_bet_of_one_kind_goes_by_its_key():
    game = read_game("two", tomllib.loads(HEADS_UP.replace('kind = "pocket"', 'kind = "trips"')))
    assert [(bet.kind, bet.reads) for bet in game.side_bets] == [
        ("trips", "best_five"),
        ("side_pocket_bonus", "best_five"),
    ]


def test_stored_rules_keep_their_game():
    # A pair of nines qualifies in the game's file, but did not in the stored game.
    round = round_of("Kd 9h 7s 5d 2c", "9c 3s", "Kh 3d")
    stricter = default_rules(replace(GAMES["heads-up"], qualifier=Category.TWO_PAIR))
    stored = read_snapshot(json.loads(json.dumps(rules_to_snapshot(stricter))))
    assert stored == stricter != house()
    assert settle(round, stored).seats[0].wagers["ante"].net == 0
    assert settle(round, house()).seats[0].wagers["ante"].net == 10_00


def test_a_bet_that_stored_rules_lack_is_refused_and_never_dropped():
    game = GAMES["heads-up"]
    wagers = {key: wager for key, wager in game.wagers.items() if key != "pocket_bonus"}
    with pytest.raises(RefusedError, match="no Pocket Bonus bet"):
        settle(
            round_of("Kd 9h 7s 5d 2c", "9c 3s", "Kh 3d", pocket_bonus=5),
            default_rules(replace(game, wagers=wagers)),
        )


def test_rules_stored_by_the_first_release_get_its_game(monkeypatch):
    stored = rules_to_dict(house())
    edited = {"heads-up": replace(GAMES["heads-up"], qualifier=Category.TWO_PAIR)}
    monkeypatch.setattr("trainer.rules.games.GAMES", edited)
    assert read_snapshot(stored).game.qualifier is Category.PAIR


def test_every_fault_of_a_seats_bets_is_reported():
    game = GAMES["heads-up"]
    assert list(bet_faults(game, {"ante": 10_00, "odds": 5_00, "raise": 40_00})) == [
        Unequal(game.matching_bet, 5_00, 10_00),
        IllegalRaise(game.raise_bet, 40_00, {1: 10_00, 2: 20_00, 3: 30_00}),
    ]
