"""Why answers go wrong. Stored attempts hold the ids, so an id never changes its meaning."""

from collections.abc import Mapping
from types import MappingProxyType

AMBIGUOUS = "ambiguous"
UNEXPLAINED = "unexplained"

CAUSES: Mapping[str, str] = MappingProxyType(
    {
        "misread-hand": "Misread a hand",
        "misread-kicker": "Misread the kicker",
        "missed-tie": "Missed a tie",
        "wrapped-straight": "Wrapped a straight",
        "missed-wraparound": "Missed a wraparound straight",
        "missed-qualifier": "Missed the qualifier",
        "paid-push": "Paid a push",
        "took-push": "Took a push",
        "missed-winner": "Left a winner unpaid",
        "left-loser": "Left a losing bet",
        "underpaid-raise": "Paid the raise as if it were the Ante",
        "swept-bad-beat": "Swept a bad beat",
        "false-bad-beat": "Misapplied the bad beat",
        "winning-column": "Used the winning column",
        "wrong-column": "Used the wrong column",
        "other-table": "Used another game's or house's table",
        "wrong-row": "Read the wrong row",
        "added-stake": "Added the stake",
        "three-to-two": "Miscalculated a 3 to 2 pay",
        "side-bet-on-fold": "Missed a side bet on a fold",
        "side-bet-on-loss": "Missed a side bet on a loss",
        "paid-after-fold": "Paid a side bet that the fold lost",
        "ten-as-face": "Counted a ten as a face",
        "missed-cap": "Missed the payout cap",
        "floor-call": "Misjudged calling the floor",
        "order-of-play": "Misjudged a bet or the order of play",
        AMBIGUOUS: "More than one cause fits",
        UNEXPLAINED: "No known cause",
    }
)
