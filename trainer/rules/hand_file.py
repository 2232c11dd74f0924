"""A file of hands: one JSON document, an array or JSON Lines, read in flat memory."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import accumulate
from typing import NamedTuple, TextIO

from trainer.rules.errors import RoundError, quoted
from trainer.rules.formats import read_round
from trainer.rules.rounds import Round

MAX_HAND_LENGTH = 64_000
MAX_NESTING = 20

# Besides blanks: a comment, or the code fence that comes along from a chat or a README.
_BETWEEN_HANDS = re.compile(r"[\s,\ufeff\x1a]+|//.*|```\w*")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"?')
_LAST_COMMA = re.compile(r",\s*(?=[]}])")
_TOO_DEEP = f"The JSON is nested more than {MAX_NESTING} levels deep."


class Entry(NamedTuple):
    line: int
    round: Round | RoundError


def read_hands(file: TextIO) -> Iterator[Entry]:
    """Each hand in order, or its refusal. A bad hand does not stop those on later lines."""
    text = _Window(file)
    open_array = False
    while mark := text.next_mark():
        if mark == ("]" if open_array else "["):
            open_array = not open_array
            text.advance(text.position + 1)
            continue
        line = text.line
        try:
            yield Entry(line, read_round(text.take_value()))
        except RoundError as error:
            yield Entry(line, error)
        # Whatever was skipped may have held the closing bracket.
        if text.skipped_to_end:
            return
    if open_array:
        yield Entry(text.line, RoundError('The file ends before its closing "]". Is it cut short?'))


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    data = dict(pairs)
    if len(data) < len(pairs):
        keys = [key for key, _ in pairs]
        repeated = next(key for key in keys if keys.count(key) > 1)
        raise RoundError(f"The key {quoted(repeated)} is given twice.")
    return data


def _exact(number: str) -> Decimal | str:
    # An exponent stays text, so that it is refused as it would be in a form.
    return number if "e" in number.lower() else Decimal(number)


_DECODER = json.JSONDecoder(
    object_pairs_hook=_without_repeats, parse_float=_exact, parse_constant=str
)
_LENIENT = json.JSONDecoder(parse_int=str, parse_float=str)


def _is_too_deep(text: str) -> bool:
    if text.count("{") + text.count("[") <= MAX_NESTING:
        return False
    steps = ((mark in "{[") - (mark in "}]") for mark in _STRING.sub("", text))
    return any(depth > MAX_NESTING for depth in accumulate(steps))


class _Window:
    """The part of the file that holds the next hand."""

    def __init__(self, file: TextIO) -> None:
        self.file = file
        self.text = ""
        self.position = 0
        self.line = 1
        self.indent = 0
        self.skipped_to_end = False

    def advance(self, to: int) -> None:
        self.line += self.text.count("\n", self.position, to)
        self.position = to
        if len(self.text) - to < MAX_HAND_LENGTH and (more := self.file.read(MAX_HAND_LENGTH)):
            self.text, self.position = self.text[to:] + more, 0

    def next_mark(self) -> str:
        """The next character that matters, or nothing at the end of the file."""
        self.advance(self.position)
        while gap := _BETWEEN_HANDS.match(self.text, self.position):
            if "\n" in gap[0]:
                self.indent = len(gap[0].rpartition("\n")[2])
            self.advance(gap.end())
        return self.text[self.position : self.position + 1]

    def take_value(self) -> object:
        start = self.position
        try:
            value, end = _DECODER.raw_decode(self.text, start)
        except (ValueError, RecursionError) as error:
            refusal = self._refusal(error)
            self._skip_value()
            raise refusal from None
        written = self.text[start:end]
        self.advance(end)
        if len(written) > MAX_HAND_LENGTH:
            raise RoundError(f"A hand holds at most {MAX_HAND_LENGTH:,} characters.")
        if _is_too_deep(written):
            raise RoundError(_TOO_DEEP)
        return value

    def _refusal(self, error: Exception) -> RoundError:
        if isinstance(error, RoundError):
            return error
        if isinstance(error, RecursionError):
            return RoundError(_TOO_DEEP)
        if not isinstance(error, json.JSONDecodeError):
            return RoundError("A number in the hand is far too long.")
        # How deep the decoder goes before it gives up depends on the version of Python.
        if _is_too_deep(self.text[self.position : error.pos]):
            return RoundError(_TOO_DEEP)
        rest = self.text[self.position :]
        if len(rest) >= MAX_HAND_LENGTH and "\n" not in rest[:MAX_HAND_LENGTH]:
            size = f" (a hand holds at most {MAX_HAND_LENGTH:,} characters)"
        else:
            size = ""
        # Python 3.13 points at a trailing comma, and earlier versions at the bracket after it.
        comma = "trailing comma" in error.msg and _LAST_COMMA.match(self.text, error.pos)
        at = comma.end() if comma else error.pos
        near = self.text[at : at + 20].partition("\n")[0]
        place = f"at {quoted(near)}" if near else "at the end of the line"
        cause = error.msg.removesuffix(" at")
        if near[:1] in ("}", "]") and self.text[self.position : at].rstrip().endswith(","):
            cause = "A comma follows the last item,"
        return RoundError(f"This is not valid JSON: {cause} {place}{size}.")

    def _skip_value(self) -> None:
        """Go to the end of a refused value, or failing that to a line that may start the next."""
        try:
            self.advance(_LENIENT.raw_decode(self.text, self.position)[1])
        except (ValueError, RecursionError):
            next_hand = re.compile(rf'\n[ \t]{{0,{self.indent}}}[^\s"\]}}]')
            while (found := next_hand.search(self.text, self.position)) is None:
                # Keep the last line's start, in case the window ends inside its indent.
                keep = max(len(self.text) - self.indent - 1, self.position)
                if keep == self.position:
                    self.skipped_to_end = True
                    return
                self.advance(keep)
            self.advance(found.start())
