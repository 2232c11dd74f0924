import json
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from tests.support.notation import DATA
from trainer.cli import main
from trainer.store import people

ROSTER = str(DATA / "roster.csv")


@pytest.fixture
def run(store):
    def run(*arguments, text=None):
        command = ["people", *arguments, "--data", str(store.directory)]
        return CliRunner().invoke(main, command, input=text, catch_exceptions=False)

    return run


def lines(result):
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_import_twice_then_list(run):
    assert len(lines(run("import", ROSTER, "--json"))) == 5
    again = run("import", ROSTER)
    assert (again.stdout, again.stderr) == ("", "Imported: 0 new, 0 changed, 5 unchanged.\n")
    assert {one["username"]: one["roles"] for one in lines(run("list", "--json"))} == {
        "00417": ["dealer"],
        "00418": ["dealer"],
        "00419": ["dealer"],
        "floor1": ["supervisor"],
        "pit1": ["supervisor", "pit_boss"],
    }
    assert run("list").stdout.split()[:5] == ["00417", "Sample", "Dealer", "One", "dealer;"]


def test_a_dry_run_changes_nothing(run):
    assert "5 new" in run("import", ROSTER, "--dry-run").stderr
    assert not lines(run("list", "--json"))


def test_one_bad_line_stops_them_all(run):
    result = run("import", "-", text="username;name;roles\n1;Sample A;\n2;Sample B;boss\n")
    assert result.exit_code == 1
    assert 'Line 3, roles: "boss" is not a role' in result.stderr
    assert not lines(run("list", "--json"))


def test_lookalikes_need_allowing(run):
    text = "username,name\n00417,Sample A\n417,Sample B\n"
    refused = run("import", "-", text=text)
    assert (refused.exit_code, "leading zeros" in refused.stderr) == (1, True)
    assert len(lines(run("import", "-", "--allow-lookalikes", "--json", text=text))) == 2


def test_a_lost_admin_password_is_recovered_while_serving(site, run):
    site.now = datetime.now(UTC)
    admin = site.signed_in("admin")
    username, code, *_ = run("reset-password", "ADMIN").stdout.split()
    assert not people.named(site.db, "admin").has_password
    assert admin.get("/people").path == "/sign-in"
    assert admin.sign_in(username, code).path == "/account/password"


def test_an_unknown_username(run):
    result = run("reset-password", "nobody")
    assert (result.exit_code, "Nobody has the username" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    "command",
    [
        ["people", "list"],
        ["people", "reset-password", "admin"],
        ["people", "import", ROSTER, "--dry-run"],
        ["backup", "copy.db"],
    ],
)
def test_a_missing_data_directory_is_not_created(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, [*command, "--data", "mistyped"])
    assert (result.exit_code, "There is no database in" in result.stderr) == (1, True)
    assert not list(tmp_path.iterdir())
