"""Why, as values: a kind of reason and its facts, worded as one whole sentence.

Each kind's wording is a gettext message, whose placeholders are filled as `words.py` describes.
Reasons that follow one another stay separate sentences, so no language inherits English grammar.
"""

from collections.abc import Mapping
from enum import Enum
from typing import Any, NamedTuple

from trainer.rules.reasons.words import Translate, in_words, sentence_case


class Wording(Enum):
    """Kinds of reason, each with its English. Call one with its facts to get the reason."""

    def __call__(self, **facts: Any) -> "Reason":
        reason = Reason(_worded(self, facts, str))
        reason.kind, reason.facts = self, facts
        return reason


class Reason(str):
    """To a program it is its English sentence. Code here goes by its `kind` and `facts`."""

    kind: Wording
    facts: Mapping[str, Any]

    @property
    def value(self) -> tuple[Any, ...]:
        """The kind and the facts as one key, to compare or group reasons by."""
        return (self.kind, *self.facts.items())

    def worded(self, translate: Translate) -> str:
        """The sentence in another language, given a catalog's `gettext`."""
        return _worded(self.kind, self.facts, translate)


class _Fact(NamedTuple):
    value: Any
    translate: Translate

    def __format__(self, form: str) -> str:
        return in_words(self.value, form, self.translate)


def _worded(kind: Wording, facts: Mapping[str, Any], translate: Translate) -> str:
    placeholders = {name: _Fact(value, translate) for name, value in facts.items()}
    text = translate(kind.value).format_map(placeholders)
    # A sentence may begin with a fact, such as "a flush".
    return sentence_case(text) if text.endswith(".") else text
