"""Sheets to download, as CSV or xlsx, in flat memory."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from tempfile import TemporaryFile

from flask import Response, abort, send_file

from trainer.sheets import XLSX_MIME_TYPE, Value, csv_chunks, write_xlsx
from trainer.store.connection import Db
from trainer.web.shell.context import db, site

FORMATS = ("csv", "xlsx")

_ROWS_BETWEEN_RESTS = 500
_LONGEST_REST_SECONDS = 0.25


def download(
    name: str, format: str, header: Sequence[str], rows: Callable[[Db], Iterable[Sequence[Value]]]
) -> Response:
    """`name` is the program's own word, never typed text. `rows` may run after the request ends."""
    if format not in FORMATS:
        abort(404)
    if format == "xlsx":
        file = TemporaryFile()  # noqa: SIM115 (the response closes it)
        write_xlsx(file, header, _giving_way(rows(db())), title=name)
        file.seek(0)
        return send_file(file, XLSX_MIME_TYPE, as_attachment=True, download_name=f"{name}.xlsx")
    store = site().store

    def chunks() -> Iterator[str]:
        with store.connection() as own:
            yield from csv_chunks(header, _giving_way(rows(own)), bom=True)

    disposition = {"Content-Disposition": f"attachment; filename={name}.csv"}
    return Response(chunks(), mimetype="text/csv", headers=disposition)


def _giving_way(rows: Iterable[Sequence[Value]]) -> Iterator[Sequence[Value]]:
    """Rest as long as each batch took. Threads share one interpreter, and dealers are waiting."""
    began = time.monotonic()
    for count, row in enumerate(rows, 1):
        yield row
        if count % _ROWS_BETWEEN_RESTS == 0:
            time.sleep(min(time.monotonic() - began, _LONGEST_REST_SECONDS))
            began = time.monotonic()
