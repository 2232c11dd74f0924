"""Input far past each stated limit is refused by name, in a process that cannot grow."""

import subprocess
import sys
import zipfile

import pytest

from tests.support.notation import DATA, ROOT

resource = pytest.importorskip("resource")

CAP = 150_000_000
HEADER = (DATA / "hand-review.csv").read_text().partition("\n")[0] + "\n"


def repeated(start, piece, megabytes):
    def write(path):
        with path.open("w") as file:
            file.write(start)
            for _ in range(megabytes):
                file.write(piece * (1_000_000 // len(piece)))

    return write


def swelling_workbook(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/workbook.xml", "<workbook/>")
        with book.open("xl/worksheets/sheet1.xml", "w") as sheet:
            for _ in range(520):
                sheet.write(b" " * 1_000_000)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap")
@pytest.mark.parametrize(
    ("command", "write", "said"),
    [
        (["settle"], repeated('{"game": "', "x", 200), "at most 64,000 characters"),
        (["settle"], repeated("", '{"a":', 1), "more than 20 levels"),
        (["settle", "--rules"], repeated("# ", "x", 200), "at most 64,000 characters"),
        (["audit"], repeated(HEADER, "x", 200), "64,000"),
        (["audit"], repeated("", "x\n", 260), "250 MB"),
        (["audit"], swelling_workbook, "500 MB"),
        (["people", "import"], repeated("username,name\n", "1,A\n", 1), "2,000"),
        (["audit"], repeated(HEADER, "1\n", 50), "1,048,576 rows"),
    ],
    ids=["hand", "nesting", "rules", "line", "file", "unzipped", "people", "rows"],
)
def test_a_clear_refusal_under_a_memory_cap(tmp_path, monkeypatch, command, write, said):
    monkeypatch.setenv("DEALER_TRAINER_DATA", str(tmp_path / "data"))
    write(file := tmp_path / "input")
    result = subprocess.run(
        [sys.executable, ROOT / "app.py", *command, file],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP)),
    )
    file.unlink()
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert said in result.stderr
