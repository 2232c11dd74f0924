from datetime import date
from io import BytesIO

import pytest

from trainer.services.people.roster_file import read_roster

ASKED = "asked"


def reading(headings, cells):
    """What comes of one person in an HR export: their roles, "left", or a question."""
    text = f"Employee Number,Name,{headings}\n1,Sample,{cells}"
    roster = read_roster(BytesIO(text.encode()), date(2031, 3, 14))
    assert not roster.problems
    if roster.unanswered:
        return ASKED
    (row,) = roster.rows
    return "left" if row.left else " ".join(sorted(row.details.roles))


@pytest.mark.parametrize(
    ("titles", "roles"),
    [
        (["Table Games Dealer", "DEALER II", "Dealer - Trainee", "Croupier", ""], "dealer"),
        (["Floor Supervisor", "Table Games Supervisor", "supervisor"], "supervisor"),
        (["Pit Boss"], "pit_boss"),
        (["Assistant Pit Boss", "Pit Manager", "Pit Clerk", "Pit Supervisor"], ASKED),
        (["Admin", "Administrator", "Admin Assistant", "Housekeeping Supervisor"], ASKED),
        (["Dual Rate", "Dealership Liaison"], ASKED),
    ],
)
def test_a_job_title_is_never_guessed_upward(titles, roles):
    assert [reading("Job Title", title) for title in titles] == [roles] * len(titles)


@pytest.mark.parametrize(
    ("headings", "cells", "expected"),
    [
        ("Status", ["Active", "ACTIVE - Full Time", "Part-time"], "dealer"),
        ("Employment Status", ["Terminated", "Inactive", "Resigned (notice)"], "left"),
        ("Status", ["On leave", "T", "1", "No", "", "Not terminated", "Full time - quit"], ASKED),
        ("Active?", ["Y", "TRUE"], "dealer"),
        ("Is Active", ["No", "0"], "left"),
        ("Terminated", ["No"], "dealer"),
        ("Terminated", ["Yes"], "left"),
        ("Termination Date", ["", "-", "2031-03-15", "12/31/9999"], "dealer"),
        ("Termination Date", ["2031-03-14", "1/31/2030"], "left"),
        ("Termination Date", ["soon"], ASKED),
        ("Status,Termination Date", ["Active,2030-01-31"], ASKED),
        ("Status,Termination Date", ["T,2030-01-31", "Terminated,03/04/2030"], "left"),
        ("Job Title,Status", ["Dual Rate,Terminated"], "left"),
    ],
)
def test_who_has_left(headings, cells, expected):
    assert [reading(headings, cell) for cell in cells] == [expected] * len(cells)
