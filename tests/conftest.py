import shutil
from contextlib import closing

import pytest

from tests import browser
from tests.support.site import Site
from trainer.services.account import passwords
from trainer.store.directory import Store


@pytest.fixture(autouse=True)
def quick_hashing(monkeypatch):
    monkeypatch.setattr(passwords, "METHOD", "pbkdf2:sha256:1")


@pytest.fixture(scope="session")
def blank_data(tmp_path_factory):
    directory = tmp_path_factory.mktemp("blank")
    Store(directory).close()
    return directory


@pytest.fixture
def store(blank_data, tmp_path):
    with closing(Store(shutil.copytree(blank_data, tmp_path / "data"))) as store:
        yield store


@pytest.fixture
def db(store):
    with store.connection() as db:
        yield db


@pytest.fixture
def site(store, db):
    return Site(store, db)


def pytest_terminal_summary(terminalreporter):
    if not browser.CHROMIUM:
        terminalreporter.write_line(browser.NO_BROWSER, yellow=True, bold=True)
