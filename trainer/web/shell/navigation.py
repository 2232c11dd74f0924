"""The menu. A link shows to whoever its page's own access rule admits."""

from typing import NamedTuple

from flask import request

from trainer.store.people import Role
from trainer.web.shell.access import rule_for
from trainer.web.shell.context import me, visitor


class MenuItem(NamedTuple):
    label: str
    endpoint: str


MENU = {
    "Train": (
        MenuItem("Practice", "home.index"),
        MenuItem("My progress", "progress.mine"),
        MenuItem("Enter a hand", "scenarios.new"),
        MenuItem("Rules", "rulebook.index"),
    ),
    "Supervise": (
        MenuItem("Readiness", "reports.readiness"),
        MenuItem("Scores", "reports.scores"),
        MenuItem("The class", "reports.skills"),
        MenuItem("Assignments", "assignments.index"),
        MenuItem("Exams", "exams.index"),
        MenuItem("Certifications", "certifications.index"),
        MenuItem("Worksheets", "worksheets.index"),
        MenuItem("People", "people.index"),
    ),
    "Pit": (
        MenuItem("Quick check", "checks.index"),
        MenuItem("Cases", "cases.index"),
        MenuItem("Hand review", "reviews.index"),
    ),
    "Admin": (
        MenuItem("House rules", "house_rules.index"),
        MenuItem("Settings", "settings.index"),
        MenuItem("Audit log", "audit_log.index"),
        MenuItem("Backup", "backups.index"),
    ),
}


def can_open(endpoint: str) -> bool:
    return rule_for(endpoint).admits(visitor())


def first_page() -> str:
    """The endpoint to start on. Someone who deals starts on practice, whatever else they do."""
    if me().holds(Role.DEALER):
        return "home.index"
    return next(filter(can_open, ("reports.readiness", "checks.index")))


def menu() -> dict[str, list[MenuItem]]:
    person = visitor()
    if person is None or not person.has_password:
        return {}
    sections = {
        title: [link for link in links if rule_for(link.endpoint).admits(person)]
        for title, links in MENU.items()
    }
    return {title: links for title, links in sections.items() if links}


def current_link() -> tuple[str, MenuItem | None]:
    """The menu's section and link that this page belongs under."""
    if request.endpoint == "progress.of" and can_open("reports.readiness"):
        return "Supervise", None
    links = [(title, link) for title, section in MENU.items() for link in section]
    exact = (found for found in links if found[1].endpoint == request.endpoint)
    near = (found for found in links if found[1].endpoint.startswith(f"{request.blueprint}."))
    return next(exact, None) or next(near, ("Train", None))
