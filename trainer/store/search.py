"""How typed words are compared with names in a search."""

import unicodedata

# Letters that Unicode does not part into a plain letter and an accent.
_STRUCK = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"})


def plain(text: str) -> str:
    """The text without case or accents.

    >>> plain("Renée"), plain("Łukasz O’Brien"), plain("Đặng")
    ('renee', "lukasz o'brien", 'dang')
    """
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_STRUCK)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
