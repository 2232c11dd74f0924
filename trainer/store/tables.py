"""sqlite-utils' table API, for the tables that the migrations have made."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias

import sqlite_utils

from trainer.store.connection import Db, Parameters

Row: TypeAlias = Mapping[str, Any]


class Table(sqlite_utils.db.Table):
    def exists(self) -> bool:
        """Always true: that saves a query a call, and makes a misspelled name an error."""
        return True

    def add(self, row: Row) -> int:
        """Insert a row and return its id."""
        return self.insert(dict(row)).last_rowid or 0

    def first(self, where: str, values: Parameters, order_by: str | None = None) -> Row | None:
        """The first matching row, or None. Quicker than `get`, which looks up the table's key."""
        rows = list(self.rows_where(where, values, order_by, limit=1))
        return rows[0] if rows else None


def table(name: str) -> Callable[[Db], Table]:
    """Name a table once, as `_runs = table("runs")`, and use it as `_runs(db).add(row)`."""
    return partial(Table, name=name)
