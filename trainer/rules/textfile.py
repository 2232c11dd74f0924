"""Text files as people save them: UTF-8 or UTF-16, with or without a BOM, or Windows-1252."""

import codecs
import io
from typing import IO, TextIO, cast

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("windows-1252", _as_windows_1252)


def open_text(binary: IO[bytes], *, newline: str | None = None) -> TextIO:
    """Decode a stream, which need not be seekable, as it is read."""
    buffered = io.BufferedReader(cast(io.RawIOBase, binary))
    encoding = _encoding(buffered.peek(4)[:4])
    errors = "windows-1252" if encoding == "utf-8-sig" else "replace"
    return io.TextIOWrapper(buffered, encoding, errors, newline)


def decode_text(data: bytes) -> str:
    return open_text(io.BytesIO(data)).read()


def _encoding(start: bytes) -> str:
    for bom, encoding in _BOMS.items():
        if start.startswith(bom):
            return encoding
    if start[1:2] == b"\0":
        return "utf-16-le"
    return "utf-16-be" if start[:1] == b"\0" else "utf-8-sig"
