"""Wrong habits: each is one belief, finer than a cause, that a dealer holds from hand to hand.

An id is a kind and then its particulars, as in `overlooked:straight` or `wrong-stake:trips:ante`.
Ids are stored, so one never changes its meaning.
"""

from enum import unique

from trainer.rules import Category
from trainer.rules.games import Game, Wager
from trainer.rules.money import Cents
from trainer.rules.reasons import Reason, Wording
from trainer.rules.reasons.words import N_, sentence_case


@unique
class Habit(Wording):
    """The kinds, as they stand inside a sentence. `a` and `b` are the particulars."""

    WRAPPED = N_("wrapped a straight around the ace")
    MISSED_WRAPAROUND = N_("missed a wraparound straight")
    OVERLOOKED = N_("overlooked {a} in the player's hand")
    OVERLOOKED_DEALERS = N_("overlooked {a} in the dealer's hand")
    IMAGINED = N_("gave the player {a} that was not there")
    IMAGINED_DEALERS = N_("gave the dealer {a} that was not there")
    MISRANKED = N_("ranked {a} above {b}")
    MISCOMPARED = N_("misjudged {a} against {a}")
    WRONG_WINNER = N_("picked the wrong winner")
    IGNORED_KICKER = N_("ignored the kicker")
    WRONG_KICKER = N_("misread the kicker")
    SIXTH_CARD = N_("let a sixth card break a tie")
    TIES_LOSE = N_("gave a tie to the house")
    TIES_WIN = N_("gave a tie to the player")

    BOARD_DOES_NOT_QUALIFY = N_("did not let the board qualify the dealer")
    DOES_NOT_QUALIFY = N_("missed that the dealer qualified")
    UNQUALIFIED_PAID = N_("paid the {a} with no qualifier")
    UNQUALIFIED_TAKEN = N_("took the {a} with no qualifier")
    UNQUALIFIED_PUSH = N_("pushed the {a} bet with no qualifier")
    UNQUALIFIED_FOLD = N_("pushed a fold with no qualifier")
    UNQUALIFIED_LOSES = N_("gave the player the hand with no qualifier")
    THREE_CARD_POKER = N_("settled no qualifier as in Three Card Poker")

    PAID_PUSH = N_("paid a push on the {a} bet")
    TOOK_PUSH = N_("took a push on the {a} bet")
    LEFT_LOSER = N_("left a losing {a} bet")
    MISSED_WINNER = N_("left a winning {a} bet unpaid")
    SIDE_BET_ON_FOLD = N_("missed a side bet on a fold")
    SIDE_BET_ON_LOSS = N_("missed a side bet on a loss")
    PAID_AFTER_FOLD = N_("paid {a} after a fold")
    SWEPT_BAD_BEAT = N_("swept a bad beat")
    BAD_BEAT_PUSHES = N_("pushed the other bets on a bad beat")
    BAD_BEAT_ON_TIE = N_("paid a bad beat on a tie")
    BAD_BEAT_ON_FOLD = N_("paid a bad beat on a fold")

    BELOW_TABLE = N_("paid {a} on a hand just below its table")
    BELOW_BAD_BEAT = N_("paid a bad beat on a hand just below its table")
    FAR_BELOW_TABLE = N_("paid {a} on a hand far below its table")
    LOWEST_ROW = N_("did not pay the lowest row of {a}")
    DEALERS_CARDS = N_("settled {a} on the dealer's cards")
    BOARD_PAIR = N_("paid {a} on a pair made with the board")
    TEN_AS_FACE = N_("counted a ten as a face on {a}")
    PAST_THE_FLOP = N_("counted cards past the flop on {a}")
    BOARD_ROYAL = N_("paid a royal flush on the board as the player's own on {a}")
    WINNERS_HAND = N_("paid {a} on the winning hand")
    DEALER_BEATEN = N_("missed the dealer's beaten hand on {a}")
    TIE_AS_BEATEN = N_("paid {a} on a tie")

    RETURNED_STAKE = N_("returned the stake of {a}")
    STAKE_OFF_PRIZE = N_("took the stake of {a} off its prize")
    MISSED_ENVY = N_("forgot envy on {a}")
    OWN_ENVY = N_("paid envy on {a} for a seat's own hand")

    EVEN_MONEY = N_("paid {a} even money")
    WRONG_ROW = N_("read the wrong row for {a}")
    ROW_THROUGHOUT = N_("read the wrong row for every bet")
    WRONG_COLUMN = N_("used the wrong column for {a}")
    WINNING_COLUMN = N_("paid a bad beat from the winning column")
    OTHER_TABLE = N_("used another game's or house's table")

    WRONG_STAKE = N_("paid the {a} bet on the {b} bet's stake")
    ADDED_STAKE = N_("added the stake to a pay")
    ADDED_SIDE_STAKE = N_("added the stake to a side bet's pay")
    FOR_ONE = N_("took the stake out of a pay")
    SIDE_FOR_ONE = N_("took the stake out of a side bet's pay")
    MISCOUNTED = N_("miscalculated a pay by {a:$}")
    THREE_TO_TWO = N_("miscalculated a 3 to 2 pay")
    MISSED_CAP = N_("missed the payout cap")

    def id(self, *particulars: Wager | Category | Cents) -> str:
        """
        >>> Habit.OVERLOOKED_DEALERS.id(Category.FULL_HOUSE)
        'overlooked-dealers:full_house'
        """
        return ":".join([self.name.lower().replace("_", "-"), *map(_key, particulars)])


def _key(particular: Wager | Category | Cents) -> str:
    if isinstance(particular, Wager):
        return particular.kind
    return particular.key if isinstance(particular, Category) else str(particular)


def read_habit(game: Game, id: str) -> tuple[Habit, list[Wager | Category | Cents]]:
    """An id's kind and particulars. Raises KeyError for one that this game cannot have."""
    kind, *keys = id.split(":")
    return Habit[kind.upper().replace("-", "_")], [
        int(key) if key.isdecimal() else game.wager_of(key) or Category.of(key) for key in keys
    ]


def can_have(game: Game, id: str) -> bool:
    """False for a habit on a side bet that is not on this felt."""
    try:
        read_habit(game, id)
    except KeyError:
        return False
    return True


def habit_phrase(game: Game, id: str) -> Reason:
    kind, particulars = read_habit(game, id)
    facts = (one.name if isinstance(one, Wager) else one for one in particulars)
    return kind(**dict(zip("ab", facts, strict=False)))


def habit_name(game: Game, id: str) -> str:
    """A short label in the game's own words, even for an unknown id."""
    try:
        return sentence_case(habit_phrase(game, id))
    except KeyError:
        return sentence_case(id.replace("-", " ").replace(":", ": "))
