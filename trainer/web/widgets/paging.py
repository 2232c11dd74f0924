"""Long lists, a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from flask import request

_Item = TypeVar("_Item")
_LAST_PAGE = 1_000_000


@dataclass(frozen=True)
class Page(Generic[_Item]):
    rows: Sequence[_Item]
    number: int
    has_next: bool


def paged(fetch: Callable[[int, int], Sequence[_Item]], size: int = 50) -> Page[_Item]:
    """The page that the request asks for, from `fetch(limit, offset)`."""
    number = min(max(request.args.get("page", 1, type=int), 1), _LAST_PAGE)
    rows = fetch(size + 1, (number - 1) * size)
    return Page(rows[:size], number, len(rows) > size)


def page_of(items: Sequence[_Item], size: int = 50) -> Page[_Item]:
    return paged(lambda limit, offset: items[offset : offset + limit], size)
