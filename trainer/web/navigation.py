"""The menu. An entry shows to whoever its page's own access rule admits."""

from typing import NamedTuple

from flask import request

from trainer.store.people import Role
from trainer.web.access import rule_for
from trainer.web.context import me, visitor


class Entry(NamedTuple):
    label: str
    endpoint: str


MENU = {
    "Train": (
        Entry("Practice", "home.index"),
        Entry("My progress", "progress.mine"),
        Entry("Enter a hand", "scenarios.new"),
        Entry("Rules", "rulebook.index"),
    ),
    "Supervise": (
        Entry("Readiness", "reports.readiness"),
        Entry("Scores", "reports.scores"),
        Entry("The class", "reports.skills"),
        Entry("Assignments", "assignments.index"),
        Entry("Exams", "exams.index"),
        Entry("Certifications", "certifications.index"),
        Entry("Worksheets", "worksheets.index"),
        Entry("People", "people.index"),
    ),
    "Pit": (
        Entry("Quick check", "check.index"),
        Entry("Cases", "cases.index"),
        Entry("Hand review", "review.index"),
    ),
    "Admin": (
        Entry("House rules", "house_rules.index"),
        Entry("Settings", "settings.index"),
        Entry("Audit log", "audit_log.index"),
        Entry("Backup", "backup.index"),
    ),
}


def can_open(endpoint: str) -> bool:
    return rule_for(endpoint).admits(visitor())


def first_page() -> str:
    """The endpoint to start on. Someone who deals starts on practice, whatever else they do."""
    if me().holds(Role.DEALER):
        return "home.index"
    return next(filter(can_open, ("reports.readiness", "check.index")))


def menu() -> dict[str, list[Entry]]:
    person = visitor()
    if person is None or not person.has_password:
        return {}
    sections = {
        title: [entry for entry in entries if rule_for(entry.endpoint).admits(person)]
        for title, entries in MENU.items()
    }
    return {title: entries for title, entries in sections.items() if entries}


def current_entry() -> tuple[str, Entry | None]:
    """The section and entry that the page at hand belongs under."""
    if request.endpoint == "progress.of" and can_open("reports.readiness"):
        return "Supervise", None
    entries = [(title, entry) for title, section in MENU.items() for entry in section]
    exact = (found for found in entries if found[1].endpoint == request.endpoint)
    near = (found for found in entries if found[1].endpoint.startswith(f"{request.blueprint}."))
    return next(exact, None) or next(near, ("Train", None))
