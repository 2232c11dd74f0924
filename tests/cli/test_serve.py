import errno
import re
import signal
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from tests.support.notation import ROOT
from trainer.cli import main

SERVE = ["app.py", "serve", "--port", "0"]
FLASK_RUN = ["-m", "flask", "--app", "app", "run", "--port", "0"]


@pytest.fixture
def start(store, monkeypatch):
    """Starts a server, and gives its process and its port."""
    store.close()
    monkeypatch.setenv("DEALER_TRAINER_DATA", str(store.directory))
    started = []

    def start(arguments):
        command = [sys.executable, *arguments]
        started.append(subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True))
        for line in started[-1].stderr:
            if found := re.search(r"(?:is at|Running on) http://127.0.0.1:(\d+)", line):
                return started[-1], int(found[1])
        pytest.fail("The server did not start.")

    yield start
    for process in started:
        with process:
            process.kill()


def run(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)


def get(port, path, headers=()):
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request("GET", path, headers=dict(headers))
        return connection.getresponse()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these to one process")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_prints_its_real_port_and_stops_cleanly(start, store, stop):
    process, port = start(SERVE)
    assert get(port, "/healthz").status == 200
    assert get(port, "/healthz", {"Host": "other.example"}).status == 400
    process.send_signal(stop)
    said = process.stderr.read()
    assert (process.wait(), said.splitlines()[-1]) == (0, "Stopped.")
    assert f"http://127.0.0.1:{port}/setup/" in said
    assert not (store.directory / "trainer.db-wal").exists()


@pytest.mark.parametrize("arguments", [SERVE, FLASK_RUN], ids=["serve", "flask run"])
def test_a_server_keeps_out_another_and_restore_until_it_is_killed(start, tmp_path, arguments):
    process, _ = start(arguments)
    assert run("backup", tmp_path / "copy.db").exit_code == 0
    for command in (["serve", "--port", 0], ["restore", tmp_path / "copy.db"]):
        result = run(*command)
        assert (result.exit_code, "is already running" in result.stderr) == (1, True)
    process.kill()
    process.wait()
    assert run("restore", tmp_path / "copy.db").exit_code == 0


def test_behind_a_proxy(start):
    process, port = start([*SERVE, "--public-url", "https://trainer.example/"])
    page = get(port, "/sign-in", {"Host": "trainer.example", "X-Forwarded-Proto": "https"})
    assert (page.status, "; Secure" in page.headers["Set-Cookie"]) == (200, True)
    assert get(port, "/healthz", {"X-Forwarded-Host": "other.example"}).status == 400
    process.kill()
    assert "https://trainer.example/setup/" in process.stderr.read()


def test_a_port_in_use(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("serve", "--port", port, "--data", tmp_path / "data")
    assert (result.exit_code, f"Port {port} is in use" in result.stderr) == (1, True)
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        ("getaddrinfo", socket.gaierror(), "is not an address or a known host name"),
        ("create_server", OSError(errno.EADDRNOTAVAIL, ""), "is not an address of this machine"),
        ("create_server", OSError(errno.EACCES, ""), "may not listen on port"),
    ],
)
def test_an_address_that_cannot_be_listened_on(tmp_path, monkeypatch, call, error, message):
    monkeypatch.setattr(socket, call, Mock(side_effect=error))
    result = run("serve", "--data", tmp_path)
    assert (result.exit_code, message in result.stderr) == (1, True)


@pytest.mark.parametrize(
    "options",
    [
        "--public-url http://trainer.example",
        "--public-url https://trainer.example/path",
        "--public-url https://trainer.example:port",
        "--public-url trainer.example",
        "--public-url https://trainer.example --proxy nginx",
        "--proxy 127.0.0.1",
    ],
)
def test_proxy_options_that_make_no_sense(tmp_path, options):
    assert run("serve", "--port", 0, "--data", tmp_path, *options.split()).exit_code == 2
