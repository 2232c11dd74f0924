"""The zipped XML parts of an xlsx file, parsed a block at a time within the limits."""

import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from trainer.sheets.grid import SheetError
from trainer.sheets.limits import MAX_LOOKUP_BYTES, MAX_UNZIPPED_BYTES

_BLOCK = 1 << 16
_LONGEST_TAG = 1 << 20
_DEEPEST = 50
_MOST_ELEMENTS_KEPT = 100_000

# What zipfile, its decompressors and expat raise between them, and a value that is not one.
_DAMAGE = (
    *(BadZipFile, EOFError, OSError, RuntimeError, zlib.error, lzma.LZMAError),
    *(expat.ExpatError, LookupError, ValueError, ArithmeticError),
)


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except SheetError:
        raise
    except _DAMAGE as error:
        raise SheetError(
            "The file is damaged, or is not an xlsx workbook. Save it again as xlsx or CSV."
        ) from error


class Listener:
    """Hears a part's elements, by their names without a namespace."""

    def start(self, tag: str, attributes: dict[str, str]) -> None: ...

    def end(self, tag: str) -> None: ...

    def text(self, text: str) -> None: ...


class Parts:
    def __init__(self, file: IO[bytes]) -> None:
        self.archive = ZipFile(file)
        # zipfile reads no further than the size that an entry declares.
        if sum(entry.file_size for entry in self.archive.infolist()) > MAX_UNZIPPED_BYTES:
            raise SheetError(
                f"A workbook holds at most {MAX_UNZIPPED_BYTES // 10**6} MB once unzipped. "
                "Split it, or save it as CSV."
            )

    def stream(self, path: str, listener: Listener) -> Iterator[float]:
        """Feed a part to `listener`, pausing after each block to give the share that is done."""
        parser = _parser(listener)
        size, done = self.archive.getinfo(path).file_size, 0
        with self.archive.open(path) as part:
            while block := part.read(_BLOCK):
                parser.Parse(block, False)
                done += len(block)
                if done - parser.CurrentByteIndex > _LONGEST_TAG:
                    raise ValueError("A tag does not end.")
                yield done / size
        parser.Parse(b"", True)
        yield 1

    def load(self, path: str, listener: Listener) -> None:
        """Feed a whole part to a listener that keeps what it hears."""
        if self.archive.getinfo(path).file_size > MAX_LOOKUP_BYTES:
            raise SheetError(
                f"A workbook's texts or styles take at most {MAX_LOOKUP_BYTES // 10**6} MB "
                "once unzipped. Split it, or save it as CSV."
            )
        for _ in self.stream(path, listener):
            pass

    def children(self, path: str, parent: str) -> list[dict[str, str]]:
        """The attributes of each element directly inside `parent`."""
        listener = _Children(parent)
        self.load(path, listener)
        return listener.found


class _Children(Listener):
    def __init__(self, parent: str) -> None:
        self.parent = parent
        self.open = [""]
        self.found: list[dict[str, str]] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self.open[-1] == self.parent:
            self.found.append({_local(name): value for name, value in attributes.items()})
            if len(self.found) > _MOST_ELEMENTS_KEPT:
                raise ValueError("More styles or sheets than a spreadsheet can make.")
        self.open.append(tag)

    def end(self, tag: str) -> None:
        self.open.pop()


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _parser(listener: Listener) -> expat.XMLParserType:
    depth = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > _DEEPEST:
            raise ValueError("Nested too deeply.")
        listener.start(_local(tag) if ":" in tag else tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        listener.end(_local(tag) if ":" in tag else tag)

    def doctype(*_: object) -> None:
        raise ValueError("A DTD could define entities that expand without end.")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = listener.text
    parser.StartDoctypeDeclHandler = doctype
    return parser
