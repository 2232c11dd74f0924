"""The shipped catalogs against the source. `make messages` brings them up to date."""

import re

import pytest

from tests.support.messages import marked
from trainer.languages import SHIPPED
from trainer.languages.catalogs import forms, read, without_faults

each_catalog = pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)


@each_catalog
def test_no_translation_changes_a_placeholder(path):
    catalog = read(path)
    assert without_faults(catalog, catalog)[1] == []


def test_no_message_holds_markup():
    texts = [text for message in marked() for text in forms(message.id)]
    assert "Sign in" in texts
    assert [text for text in texts if re.search(r"</?\w+[ >]|&\w+;", text)] == []
