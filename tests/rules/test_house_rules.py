import pytest

from tests.support.notation import DATA, house, round_of
from trainer.rules import RefusedError, parse_rules, settle
from trainer.rules.games import GAMES
from trainer.rules.house_file import format_rules

SAMPLE = (DATA / "house-rules.toml").read_text()


def test_the_sample_file_sets_what_it_names_and_keeps_the_rest():
    rules = parse_rules(SAMPLE)
    assert (rules.name, rules.round_to, rules.ante_limit) == ("Main floor", 50, (1000, 20_000))
    assert rules.max_payout == (2_000_000, "seat", {"odds", "trips_plus", "pocket_bonus"})
    assert list(rules.pay_tables["bad_beat"].values()) == [500, 50, 10, 8, 5]
    assert list(rules.pay_tables["trips_plus"].values()) == [100, 40, 30, 8, 7, 4, 3]


@pytest.mark.parametrize("rules", [parse_rules(SAMPLE), *map(house, GAMES)])
def test_an_export_reads_back_the_same(rules):
    assert parse_rules(format_rules(rules)) == rules


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"wraparound": True}, 'Unknown key "wraparound"'),
        ({"wraparound_straights": "no"}, "true or false"),
        ({"limits": {"antes": [5, 10]}}, "Did you mean ante"),
        ({"limits": {"ante": [50, 10]}}, "limits.ante"),
        ({"lost_on_fold": ["ante"]}, "trips_plus or pocket_bonus"),
        ({"round_to": 0}, "above zero"),
        ({"rounding": "nearest"}, "down or up"),
        ({"max_payout": {"per": "seat"}}, "max_payout.amount is missing"),
        ({"max_payout": {"amount": 5, "wagers": ["blind"]}}, "blind"),
        ({"max_payout": 500}, "must be a table"),
        ({"pay_tables": {"blind": {}}}, "blind"),
        ({"pay_tables": {"odds": {}}}, "no royal_flush row"),
        ({"pay_tables": {"odds": {"royal_flush": 9, "flush": 2}}}, "no straight_flush row"),
        ({"pay_tables": {"bad_beat": {"royal_flush": 9}}}, "royal_flush"),
        ({"pay_tables": {"odds": {"royal_flush": "lots"}}}, "pay_tables.odds.royal_flush"),
        ({"chips": [{"value": 5, "colour": "red"}] * 2}, "listed twice"),
        ({"chips": [{"value": 5, "colour": "red", "color": "blue"}]}, "both color and colour"),
        ({"chips": [{"value": 5}]}, "color is missing"),
        ({"chips": []}, "chips"),
    ],
)
def test_bad_rules_are_refused_by_name(options, message):
    with pytest.raises(RefusedError, match=message):
        house(**options)


def test_a_table_s_rows_decide_which_hands_pay():
    short = {"royal_flush": 100, "straight_flush": 40}
    rules = house(
        pay_tables={"odds": short, "trips_plus": short, "bad_beat": {"straight_flush": 9}}
    )
    won = settle(round_of("2s 6s Ts 8c 4d", "8d Kc", "As 3s", trips_plus=5), rules).seats[0]
    lost = settle(round_of("2s 6s Ts 8c 4d", "As Ks", "9s 3s"), rules).seats[0]
    assert (won.wagers["odds"].net, won.wagers["trips_plus"].net) == (0, -500)
    assert lost.wagers["odds"].net == -1000


def test_whole_number_odds_are_never_rounded():
    round = round_of("3c 6d 9h Js Kd", "8c 8s", "Qs Th", ante=7.25)
    assert settle(round, house(round_to=5)).seats[0].wagers["odds"].net == 725


def test_rules_for_another_game_are_refused():
    with pytest.raises(RefusedError, match="Ultimate"):
        settle(round_of("2s 6s Ts 8c 4d", "8d Kc", "As 3s"), house("ultimate"))


@pytest.mark.parametrize("key", ["color", "colour"])
def test_a_chip_s_color_has_two_spellings(key):
    rules = house(chips=[{"value": 5, key: "red"}])
    assert rules.chips == ((5_00, "red"),)
