"""The commands of docs/running.md, with the server's paths moved to a scratch directory."""

import re
import shlex
from unittest.mock import Mock

from click.testing import CliRunner

from tests.support.notation import DATA, ROOT
from trainer.cli import main, serve

PAGE = (ROOT / "docs" / "running.md").read_text(encoding="utf-8")


def test_its_commands_run(tmp_path, monkeypatch):
    monkeypatch.setattr(serve, "serve_directory", served := Mock())
    runner = CliRunner(env={"DEALER_TRAINER_DATA": str(tmp_path / "data")})
    runner.invoke(main, ["people", "import", str(DATA / "roster.csv")])
    page = re.sub(r"/var/\w+/dealer-trainer", tmp_path.as_posix(), PAGE)
    commands = re.findall(r"^(?:\S+/bin/)?dealer-trainer (.+)", page, re.MULTILINE)
    assert {"serve", "backup", "restore", "people"} <= {line.split()[0] for line in commands}
    for command in commands:
        result = runner.invoke(main, shlex.split(command.replace("USERNAME", "floor1")))
        assert result.exit_code == 0, (command, result.stderr)

    _, host, port = served.call_args.args
    assert f"proxy_pass http://{host}:{port};" in PAGE
    assert served.call_args.kwargs["public_url"] == "https://trainer.example"
