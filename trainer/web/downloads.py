"""Sheets to download, as CSV or xlsx, in flat memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from tempfile import TemporaryFile

from flask import Response, abort, send_file

from trainer.sheets import XLSX_MIME_TYPE, Value, csv_chunks, write_xlsx
from trainer.store.connection import Db
from trainer.web.context import db, site

FORMATS = ("csv", "xlsx")


def download(
    name: str, format: str, header: Sequence[str], rows: Callable[[Db], Iterable[Sequence[Value]]]
) -> Response:
    """`name` is the program's own word, never typed text. `rows` may run after the request ends."""
    if format not in FORMATS:
        abort(404)
    if format == "xlsx":
        file = TemporaryFile()  # noqa: SIM115 (the response closes it)
        write_xlsx(file, header, rows(db()), title=name)
        file.seek(0)
        return send_file(file, XLSX_MIME_TYPE, as_attachment=True, download_name=f"{name}.xlsx")
    store = site().store

    def chunks() -> Iterator[str]:
        with store.connection() as own:
            yield from csv_chunks(header, rows(own), bom=True)

    disposition = {"Content-Disposition": f"attachment; filename={name}.csv"}
    return Response(chunks(), mimetype="text/csv", headers=disposition)
