"""Hand reviews: a sheet of hands as surveillance saw them, checked against what was due."""

from collections.abc import Iterator
from datetime import datetime
from typing import IO

from trainer.pit.reviews.rounds import RefusedRow, Reviewed, RoundReviewer, RulesAt, SettledRow
from trainer.pit.reviews.rows import COLUMNS, read_hand_id, review_header
from trainer.sheets import AnswersFor, Progress, Row, SheetError, no_answers, read_sheet

__all__ = ["RefusedRow", "Review", "Reviewed", "RulesAt", "SettledRow", "review_header"]

# Far more than a table seats. It keeps memory flat when a whole file has one hand number.
_MOST_ROWS_HELD = 200


class Review:
    """Iterate for each row's result, in order, a round at a time.

    A file that cannot be read at all raises `SheetError`: at once, or where it breaks off.
    Without `needs_time`, a time that cannot be read is a warning on its row, not a refusal.
    With `now`, in the house's zone, a row dated after it is refused.
    """

    def __init__(
        self,
        file: IO[bytes],
        rules_at: RulesAt,
        *,
        answers: AnswersFor = no_answers,
        progress: Progress | None = None,
        needs_time: bool = True,
        now: datetime | None = None,
    ) -> None:
        self.sheet = read_sheet(file, COLUMNS, answers=answers, progress=progress)
        self._reviewer = RoundReviewer(rules_at, needs_time=needs_time, now=now)
        if not any(key.startswith("paid") for key in self.sheet.places):
            raise SheetError("The header has no paid column.")

    @property
    def ignored_columns(self) -> tuple[str, ...]:
        """Show these: a bet under a heading that is not known would otherwise go unnoticed."""
        return tuple(self.sheet.unread)

    def __iter__(self) -> Iterator[Reviewed]:
        hand, incomplete = "", False
        rows: list[Row] = []
        # A row whose hand cannot be read may belong to the round before it or the one after.
        strays: list[RefusedRow] = []
        after_stray = False
        for row in self.sheet:
            try:
                own = read_hand_id(row)
            except SheetError as error:
                own = ""
                strays.append(RefusedRow(row.line, "", str(error)))
            new_round = bool(own) and own.casefold() != hand.casefold()
            if new_round or len(rows) + len(strays) > _MOST_ROWS_HELD:
                yield from self._results(hand, rows, strays, incomplete or not new_round)
                hand, incomplete = own or hand, after_stray or not new_round
                rows, strays = [], []
            if own:
                rows.append(row)
            after_stray = not own
        yield from self._results(hand, rows, strays, incomplete)

    def _results(
        self, hand: str, rows: list[Row], strays: list[RefusedRow], incomplete: bool
    ) -> list[Reviewed]:
        results = self._reviewer.review(hand, rows, incomplete=incomplete or bool(strays))
        return sorted([*results, *strays], key=lambda result: result.line)
