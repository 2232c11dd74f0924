"""The ids of gaming tables."""


def table_key(table: str) -> str:
    """HU-2, hu 2 and HU2 are one table."""
    return "".join(filter(str.isalnum, table.casefold()))
