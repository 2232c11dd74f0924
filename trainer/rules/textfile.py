"""Text files as people save them: UTF-8, UTF-16 or Windows-1252."""

from trainer.rules.errors import RefusedError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def decode_text(data: bytes) -> str:
    from charset_normalizer import from_bytes  # `settle` should not wait for it

    # Only the start is judged for looking like text. Rows of cards and minus signs do not, and
    # sound UTF-8 would then be taken for Windows-1252.
    best = from_bytes(data, steps=1, chunk_size=128, threshold=0.5, cp_isolation=_ENCODINGS).best()
    if best is None:
        raise RefusedError(
            "The file is not text in UTF-8, UTF-16 or Windows-1252. "
            "Save it as UTF-8: in a spreadsheet, choose CSV UTF-8."
        )
    return str(best)
