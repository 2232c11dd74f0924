"""`serve`: the web app, on waitress."""

import logging
from contextlib import closing
from pathlib import Path

import click
from waitress.server import create_server

from trainer.cli.options import data_option
from trainer.store.directory import Store
from trainer.web import create_app
from trainer.web.access import MAX_UPLOAD_BYTES
from trainer.web.first_start import setup_notice


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@data_option
def serve(host: str, port: int, data: Path) -> None:
    """Run the web app."""
    with closing(Store(data)) as store:
        # It warns of queue depth on nearly every request when a class answers at once.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(
            create_app(store),
            host=host,
            port=port,
            connection_limit=1000,
            asyncore_use_poll=True,
            max_request_body_size=2 * MAX_UPLOAD_BYTES,
        )
        address = f"http://{host}:{port}"
        click.echo(f"Dealer Trainer is at {address} with its data in {data}", err=True)
        if notice := setup_notice(store, address):
            click.echo(notice, err=True)
        server.run()
