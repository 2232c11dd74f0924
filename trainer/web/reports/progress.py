"""One person's report: "My progress" to them, and the very same page to a supervisor."""

from functools import partial

from flask import Blueprint, Response, abort, render_template, request

from trainer.drills.skills import TOPICS
from trainer.rules.games import Game
from trainer.services.reports import readiness, report_export
from trainer.services.reports.progress import Progress, progress, skill_map
from trainer.store import people, reports
from trainer.store.people import Person
from trainer.web.reports.forms import Filters
from trainer.web.shell.access import any_role
from trainer.web.shell.context import db, house, me, now
from trainer.web.widgets.charts import Chart, line_chart
from trainer.web.widgets.downloads import download
from trainer.web.widgets.paging import paged
from trainer.web.widgets.picking import may_see

blueprint = Blueprint("progress", __name__, url_prefix="/progress")


@blueprint.get("")
@any_role
def mine() -> str:
    return of(me().id)


@blueprint.get("/<int:person_id>")
@any_role
def of(person_id: int) -> str:
    subject, filters = _subject(person_id), Filters(by_group=False)
    scope, only_wrong = filters.scope, "wrong" in request.args
    report = progress(db(), subject.id, scope, house())
    game = _game_to_map(filters, report)
    return render_template(
        "reports/progress.html",
        subject=subject,
        filters=filters,
        report=report,
        charts=_charts(report),
        cells=readiness.of_person(db(), subject, now()),
        mapped=game,
        skill_map=skill_map(db(), subject.id, game, scope, now()),
        topics=TOPICS,
        only_wrong=only_wrong,
        hands=paged(
            lambda *page: reports.newest_hands(
                db(), subject.id, scope, *page, only_wrong=only_wrong
            ),
            15,
        ),
    )


@blueprint.get("/<int:person_id>/report.<format>")
@any_role
def export(person_id: int, format: str) -> Response:
    subject, scope = _subject(person_id), Filters(by_group=False).scope
    rows = partial(report_export.progress_rows, person_id=subject.id, scope=scope, now=now())
    return download("progress", format, report_export.PROGRESS_HEADER, rows)


@blueprint.get("/<int:person_id>/attempts.<format>")
@any_role
def export_attempts(person_id: int, format: str) -> Response:
    wanted = Filters(by_group=False).attempts(_subject(person_id).id)
    rows = partial(report_export.attempt_rows, wanted=wanted)
    return download("attempts", format, report_export.ATTEMPTS_HEADER, rows)


def _subject(person_id: int) -> Person:
    if not may_see(person_id):
        abort(404)
    return people.get(db(), person_id) or abort(404)


def _game_to_map(filters: Filters, report: Progress) -> Game:
    games = house().games
    wanted = filters.game.data or request.args.get("map")
    busiest = max(games, key=lambda g: report.by_game[g.id].seen if g.id in report.by_game else 0)
    return next((game for game in games if game.id == wanted), busiest)


def _charts(report: Progress) -> tuple[Chart | None, Chart | None]:
    periods = report.by_period.items()
    accuracy = {day: 100 * scores.right / scores.seen for day, scores in periods}
    pace = {day: ms / 1000 for day, scores in periods if (ms := scores.pace) is not None}
    return line_chart(accuracy, top=100), line_chart(pace)
