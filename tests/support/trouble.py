"""Ways in which the site's database cannot be written."""

import sqlite3
from contextlib import closing, contextmanager


def pragma(site, setting):
    """On the one idle connection, which the next request will borrow."""
    with site.store.connection() as db:
        db.execute(f"PRAGMA {setting}")


@contextmanager
def locked(site):
    with closing(sqlite3.connect(site.store.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def read_only(site):
    pragma(site, "query_only = ON")
    yield
    pragma(site, "query_only = OFF")


@contextmanager
def full(site):
    site.db.execute("CREATE TABLE filler (bytes BLOB)")
    site.db.execute(
        """CREATE TRIGGER needs_room AFTER INSERT ON people
           BEGIN INSERT INTO filler VALUES (zeroblob(100000)); END"""
    )
    pragma(site, f"max_page_count = {site.db.one('PRAGMA page_count')[0]}")
    yield
    pragma(site, "max_page_count = 1000000")
