"""Text that is marked for translation. To a program it is its English; a page translates it."""

from collections.abc import Mapping
from typing import Any, Protocol


class Translate(Protocol):
    def __call__(self, message: str, count: int = 1, /) -> str:
        """A message in one language, in the form for `count` if it has a plural."""


class Message(str):
    plural = ""

    def __str__(self) -> "Message":
        # So that `str(error)` can still be translated.
        return self

    def worded(self, translate: Translate) -> str:
        """The text in another language."""
        return translate(self)

    def format(self, **facts: Any) -> "Message":  # type: ignore[override]
        """The message with its placeholders filled. A fact named `count` chooses the plural."""
        filled = _Filled(_fill(self, facts, english))
        filled.source, filled.facts = self, facts
        return filled


class _Filled(Message):
    source: Message
    facts: Mapping[str, Any]

    def worded(self, translate: Translate) -> str:
        return _fill(self.source, self.facts, translate)


def N_(message: str) -> Message:  # noqa: N802 (the name that gettext's tools look for)
    return Message(message)


def Nn_(singular: str, plural: str) -> Message:  # noqa: N802
    """
    >>> Nn_("{count} hand", "{count} hands").format(count=2)
    '2 hands'
    """
    message = Message(singular)
    message.plural = plural
    return message


def english(message: str, count: int = 1, /) -> str:
    return message if count == 1 else getattr(message, "plural", "") or message


def _fill(message: Message, facts: Mapping[str, Any], translate: Translate) -> str:
    return translate(message, facts.get("count", 1)).format_map(
        {
            name: fact.worded(translate) if isinstance(fact, Message) else fact
            for name, fact in facts.items()
        }
    )
