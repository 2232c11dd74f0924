import pytest

from tests.support.notation import hand_data, round_of
from trainer.rules import RefusedError, read_round, settle

CARDS = ("Tc 8s 4h 4s 2c", "Qd 3s", "Kh 6d")


def with_seat(**changes):
    hand = hand_data(*CARDS)
    hand["seats"][0] |= changes
    return hand


@pytest.mark.parametrize(
    ("hand", "message", "field"),
    [
        (with_seat(cards="Tc 6d"), "Tc appears twice, on the board and in seat 1's", "cards"),
        (with_seat(cards="Kh"), "Seat 1's hand needs 2 cards, not 1", "cards"),
        (with_seat(seat=8), 'no seat "8"', "seat"),
        (with_seat(seat=True), "no seat", "seat"),
        (with_seat(folded="maybe"), "yes or no", "folded"),
        (with_seat(trips_plus=5), 'belongs inside "bets"', "bets"),
        (with_seat(bets={"odds": 5, "raise": 5}), "Ante bet .* is missing", "ante"),
        (with_seat(bets={"ante": 5, "raise": 5}), "Odds bet .* is missing", "odds"),
        (with_seat(bets={"ante": 5, "trip_plus": 0}), "Did you mean trips_plus", "bets"),
        (hand_data(*CARDS, times=1.5), r"1x \(\$10\), 2x \(\$20\) or 3x \(\$30\)", "raise"),
        (hand_data(*CARDS, game="jackpot", times=4), "Play", "play"),
        (hand_data(*CARDS[:2]), "1 to 7 seats, not 0", "seats"),
        (hand_data(*CARDS, *["As Ad"] * 7), "1 to 7 seats, not 8", "seats"),
        ({"game": "jackpot"}, 'no "board"', "board"),
    ],
)
def test_an_impossible_hand_is_refused_at_its_field(hand, message, field):
    with pytest.raises(RefusedError, match=message) as refusal:
        read_round(hand)
    assert refusal.value.field == field


def test_seats_count_up_and_must_differ():
    hand = hand_data(*CARDS, "As Ad")
    assert [seat.number for seat in read_round(hand).seats] == [1, 2]
    hand["seats"][1]["seat"] = 1
    with pytest.raises(RefusedError, match="Two seats"):
        read_round(hand)


def test_a_side_bet_of_zero_was_not_placed():
    assert "trips_plus" not in round_of(*CARDS, trips_plus=0).seats[0].bets


def test_an_illegal_raise_can_be_settled_as_placed():
    round = read_round(hand_data(*CARDS, times=4), as_placed=True)
    assert settle(round).seats[0].wagers["raise"].net == 40_00
