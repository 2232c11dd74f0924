"""`audit`: a hand review in, its mispays out."""

import json
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any

import click
from tqdm import tqdm

from trainer.cli.options import json_option, rules_option
from trainer.cli.sheet_options import (
    Given,
    answers_of,
    asking_for_columns,
    column_option,
    report_columns,
)
from trainer.pit.paid import Line
from trainer.pit.reviews.review import RefusedRow, Review, Reviewed, SettledRow
from trainer.pit.reviews.rows import review_columns
from trainer.pit.reviews.totals import Tally, Totals
from trainer.rules import HouseRules, format_amount
from trainer.rules.errors import listed
from trainer.rules.games import Game
from trainer.rules.money import dollars
from trainer.rules.paytables import SAMPLE_WARNING
from trainer.sheets.dates import format_moment

_BAR = "{l_bar}{bar}| {elapsed}<{remaining}"


def _games(rules: Mapping[str, HouseRules]) -> dict[str, Game]:
    return {id: one.game for id, one in rules.items()}


@click.command()
@click.argument("file", type=click.File("rb"))
@rules_option
@column_option(lambda: review_columns(_games(click.get_current_context().params["rules"])))
@json_option
def audit(file: IO[bytes], rules: Mapping[str, HouseRules], column: Given, as_json: bool) -> None:
    """Check the hand review in FILE, CSV or xlsx, against what was due."""
    totals = Totals()
    # With `disable=None` the bar shows only on a terminal.
    with (
        asking_for_columns(),
        _seekable(file) as source,
        tqdm(total=1, bar_format=_BAR, disable=None, leave=False) as bar,
    ):
        review = Review(
            source,
            lambda game, _table, _time: rules[game.id],
            games=_games(rules),
            answers=answers_of(column),
            progress=lambda done: bar.update(done - bar.n),
            needs_time=False,
        )
        with tqdm.external_write_mode():
            report_columns(review.sheet.header, column)
        show = tqdm.write if sys.stdout.isatty() else print
        for row in review:
            totals.add(row)
            if as_json:
                show(json.dumps(_as_json(row)))
            elif isinstance(row, RefusedRow):
                _tell(row.error)
            else:
                for note in row.notes:
                    _tell(note)
                if row.comparison.is_mispay or row.provisional:
                    show("\n".join(_readable(row)))
    if totals.rows and not as_json:
        print(*_summary(totals), sep="\n")
    sys.stdout.flush()
    if not totals.rows:
        raise click.ClickException("There are no rows below the header.")
    if totals.refused:
        raise click.ClickException(f"{totals.refused:,} of {totals.rows:,} rows refused.")


@contextmanager
def _seekable(file: IO[bytes]) -> Iterator[IO[bytes]]:
    if file.seekable():
        yield file
        return
    with TemporaryFile() as copy:
        shutil.copyfileobj(file, copy)
        yield copy


def _tell(message: str) -> None:
    sys.stdout.flush()
    tqdm.write(message, sys.stderr)


def _as_json(row: Reviewed) -> dict[str, Any]:
    if isinstance(row, RefusedRow):
        return {"line": row.line, "error": row.error}
    extras = {
        "wagers": {"+".join(line.keys): _amounts(line) for line in row.comparison.wagers},
        "cause": row.cause,
        "cause_id": row.cause_id,
        "provisional": row.provisional,
        "warnings": row.warnings,
        "sample_tables": row.settlement.rules.sample_tables,
    }
    return {
        "hand": row.hand,
        "seat": row.seat.seat.number,
        **_amounts(row.net),
        "mispay": row.comparison.is_mispay,
        **{key: value for key, value in extras.items() if value},
    }


def _amounts(line: Line) -> dict[str, str]:
    return {
        "due": format_amount(line.due),
        "paid": format_amount(line.paid),
        "difference": format_amount(line.difference),
    }


def _readable(row: SettledRow) -> Iterator[str]:
    when = format_moment(row.time) if row.time else ""
    details = ", ".join(filter(None, (f"line {row.line}", when, row.table, row.dealer_name)))
    yield f"Hand {row.hand}, seat {row.seat.seat.number} ({details})"
    yield f"  {row.seat.reason}"
    for line in (*(line for line in row.comparison.wagers if line.difference), row.net):
        due, paid = dollars(line.due, signed=True), dollars(line.paid, signed=True)
        error = "overpaid" if line.difference > 0 else "underpaid"
        proven = line.difference and not row.doubts
        verdict = f": {error} {dollars(abs(line.difference))}" if proven else ""
        yield f"  {line.name}: due {due}, paid {paid}{verdict}."
    if cause := row.cause:
        yield f"  Likely cause: {cause}"
    yield from (f"  In doubt: {doubt}" for doubt in row.doubts)
    yield ""


def _summary(totals: Totals) -> Iterator[str]:
    settled = totals.settled
    yield from _table("Dealer", totals.by_dealer)
    yield from _table("Table", totals.by_table)
    yield (
        f"Rows settled: {settled.rows:,}. Mispaid: {settled.mispays:,}. "
        f"Overpaid: {dollars(settled.overpaid)}. Underpaid: {dollars(settled.underpaid)}."
    )
    if settled.provisional:
        yield f"In doubt, and counted against nobody: {settled.provisional:,}."
    if totals.sample_tables:
        yield f"{SAMPLE_WARNING} ({listed(sorted(totals.sample_tables))})."


def _table(heading: str, tallies: Iterable[Tally]) -> Iterator[str]:
    rows = [(heading, "Rows", "Mispaid", "Overpaid", "Underpaid")]
    for tally in tallies:
        money = dollars(tally.overpaid), dollars(tally.underpaid)
        rows.append((tally.name or "(not given)", f"{tally.rows:,}", f"{tally.mispays:,}", *money))
    width = max(len(name) for name, *_ in rows)
    for name, *figures in rows:
        yield name.ljust(width) + "".join(f" {figure:>12}" for figure in figures)
    yield ""
