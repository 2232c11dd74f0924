"""Matching the names on a sheet to dealers' accounts. Someone always confirms the result."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from trainer.store.people import Person, username_key
from trainer.store.search import plain


class Match(NamedTuple):
    fitting: list[Person]
    """Everyone whom the name could mean."""
    suggested: Person | None


class Matcher:
    """`dealers` includes those who have left, since a name may mean one of them."""

    def __init__(self, dealers: Sequence[Person], confirmed: Mapping[str, int | None]) -> None:
        self._dealers, self._confirmed = {one.id: one for one in dealers}, confirmed
        self._by_word: defaultdict[str, set[int]] = defaultdict(set)
        self._by_username: defaultdict[str, set[int]] = defaultdict(set)
        for one in dealers:
            self._by_username[_badge(one.username)].add(one.id)
            for word in _words(one.name):
                self._by_word[word].add(one.id)
                if word.isalpha():  # Its initial stands for it.
                    self._by_word[word[0]].add(one.id)

    def match(self, name: str) -> Match:
        """Everyone whom the name could mean, and the one to suggest unless it could mean two.

        That is whoever was last confirmed, or else has exactly this name or username.
        """
        words = _words(name)
        ids = set.intersection(*(self._by_word[word] for word in words)) if words else set()
        ids |= self._by_username[_badge(name)]
        fitting = [self._dealers[id] for id in sorted(ids)]
        if name.casefold() in self._confirmed:
            earlier = self._dealers.get(self._confirmed[name.casefold()] or 0)
            return Match(fitting, earlier if earlier and ids <= {earlier.id} else None)
        exact = [
            one
            for one in fitting
            if _words(one.name) == words or username_key(one.username) == username_key(name)
        ]
        return Match(fitting, exact[0] if exact and len(fitting) == 1 else None)


def _words(name: str) -> list[str]:
    """
    >>> _words("O’Brien,  Renée") == _words("renee obrien")
    True
    """
    return sorted(re.findall(r"\w+", plain(name).replace("'", "")))


def _badge(username: str) -> str:
    """The username without case or leading zeros, which a spreadsheet drops."""
    return username_key(username).lstrip("0")
