"""A sheet's rows, grouped into runs: rows next to each other that have the same hand number."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from trainer.pit.reviews.rows import read_hand_id
from trainer.sheets import Row, SheetError

# Far more than a table seats. It keeps memory flat when a whole file has one hand number.
_MOST_ROWS_HELD = 200


class Run(NamedTuple):
    hand: str
    rows: list[Row]
    strays: dict[int, SheetError]
    """The refusals, by line, of the rows among or after these whose hand number is unreadable."""
    incomplete: bool
    """A row outside `rows` may belong to this round."""


def runs(sheet: Iterable[Row]) -> Iterator[Run]:
    hand, incomplete, after_stray = "", False, False
    rows: list[Row] = []
    strays: dict[int, SheetError] = {}
    for row in sheet:
        try:
            own = read_hand_id(row)
        except SheetError as error:
            own, strays[row.line] = "", error
        new_round = bool(own) and own.casefold() != hand.casefold()
        if new_round or len(rows) + len(strays) > _MOST_ROWS_HELD:
            yield Run(hand, rows, strays, incomplete or bool(strays) or not new_round)
            # A stray may belong to the round before it or to the one after.
            hand, incomplete = own or hand, after_stray or not new_round
            rows, strays = [], {}
        if own:
            rows.append(row)
        after_stray = not own
    yield Run(hand, rows, strays, incomplete or bool(strays))
