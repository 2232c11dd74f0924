"""Dealer Trainer's entry point in a checkout: `python app.py [COMMAND]`."""

import sys
from typing import TYPE_CHECKING

from trainer.cli import main
from trainer.cli.options import default_data_directory

if TYPE_CHECKING:
    from flask import Flask


def create_app() -> "Flask":
    """For `flask --app app run`. The imports wait until here so that `settle` starts quickly."""
    from trainer import web
    from trainer.store.directory import Store
    from trainer.web.first_start import setup_notice

    store = Store(default_data_directory())
    if notice := setup_notice(store, "http://127.0.0.1:5000"):
        print(notice, file=sys.stderr)
    return web.create_app(store)


if __name__ == "__main__":
    main()
