"""Parts of a page that are the same for everyone, drawn once for each language."""

from collections.abc import Callable, Hashable
from functools import lru_cache

from trainer.web.shell.language import language


def drawn_once(macro: Callable[..., str], *arguments: Hashable) -> str:
    """What the macro gives for these arguments. It must depend on nothing else."""
    return _drawn(macro, arguments, language())


@lru_cache(maxsize=2048)
def _drawn(macro: Callable[..., str], arguments: tuple[Hashable, ...], _language: Hashable) -> str:
    return macro(*arguments)
