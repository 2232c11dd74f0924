"""The house's rule sets and their versions, for admins."""

from typing import NamedTuple

from flask import Blueprint, Response, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from trainer.pit.house_rules.changes import changes, payouts_differ
from trainer.pit.house_rules.edges import EDGE_ASSUMES, format_edge, house_edges, paybacks
from trainer.pit.house_rules.warnings import rule_warnings
from trainer.rules import RefusedError
from trainer.rules.games import GAMES
from trainer.rules.house_file import format_rules
from trainer.services import house_rules
from trainer.services.house_rules import Draft
from trainer.store import people, rule_versions
from trainer.store.people import Role
from trainer.store.rule_versions import RuleSet, Version
from trainer.web.house_rules.editor import Editor
from trainer.web.house_rules.version_forms import VersionForm
from trainer.web.shell.access import allow
from trainer.web.shell.context import db, me, now
from trainer.web.widgets.paging import page_of

blueprint = Blueprint("house_rules", __name__, url_prefix="/house-rules")


class RuleSetStanding(NamedTuple):
    """Where a rule set stands now."""

    rule_set: RuleSet
    current: Version | None
    scheduled: list[Version]
    shown: Version
    """The version to name the set by, and to start editing from."""


@blueprint.context_processor
def _for_templates() -> dict[str, object]:
    return {
        "EDGE_ASSUMES": EDGE_ASSUMES,
        "author_of": _author_of,
        "changes": changes,
        "format_edge": format_edge,
        "house_edges": house_edges,
        "paybacks": paybacks,
        "payouts_differ": payouts_differ,
        "rule_warnings": rule_warnings,
    }


@blueprint.get("")
@allow(Role.ADMIN)
def index() -> ResponseReturnValue:
    games = {
        game: [_standing(one.id) for one in rule_versions.rule_sets(db(), game)]
        for game in GAMES.values()
    }
    return render_template("house_rules/index.html", games=games)


@blueprint.get("/sets/<int:set_id>")
@allow(Role.ADMIN)
def rule_set(set_id: int) -> ResponseReturnValue:
    standing, page = _standing(set_id), page_of(rule_versions.history(db(), set_id))
    return render_template("house_rules/rule_set.html", standing=standing, page=page)


@blueprint.route("/sets/<int:set_id>/edit", methods=["GET", "POST"])
@allow(Role.ADMIN)
def edit(set_id: int) -> ResponseReturnValue:
    standing = _standing(set_id)
    start = _version(request.args.get("start", standing.shown.id, type=int))
    if start.rule_set_id != set_id:
        abort(404)
    return Editor(standing.rule_set, start).respond()


@blueprint.route("/<game_id>/new", methods=["GET", "POST"])
@allow(Role.ADMIN)
def new(game_id: str) -> ResponseReturnValue:
    game = GAMES.get(game_id) or abort(404)
    return Editor(None, rule_versions.main_in_force(db(), game, now())).respond()


@blueprint.route("/sets/<int:set_id>/retire", methods=["GET", "POST"])
@allow(Role.ADMIN)
def retire(set_id: int) -> ResponseReturnValue:
    standing, seen = _standing(set_id), rule_versions.last_saved(db()).id
    form = VersionForm(seen=seen)
    if form.validate_on_submit():
        draft = Draft(
            rule_set=standing.rule_set,
            rules=standing.shown.rules,
            tables=standing.shown.tables,
            retired=True,
            reason=form.reason.data,
            effective_at=form.effective_at.data,
            seen=form.last_seen,
        )
        with form.showing_refusals():
            house_rules.save(db(), me(), draft, now(), keep_later=False)
            state = "will be retired at that time" if draft.effective_at else "is retired"
            flash(f"{draft.rules.name} {state}.")
            return redirect(url_for(".rule_set", set_id=set_id), 303)
        form.seen.data = str(seen)
    return render_template("house_rules/retire.html", form=form, standing=standing), form.status


@blueprint.get("/versions/<int:version_id>")
@allow(Role.ADMIN)
def version(version_id: int) -> ResponseReturnValue:
    version = _version(version_id)
    return render_template(
        "house_rules/version.html",
        version=version,
        standing=_standing(version.rule_set_id),
        before=rule_versions.predecessor(db(), version),
    )


@blueprint.post("/versions/<int:version_id>/withdraw")
@allow(Role.ADMIN)
def withdraw(version_id: int) -> ResponseReturnValue:
    version = _version(version_id)
    try:
        house_rules.withdraw(db(), me(), version_id, now())
        flash(f"{version.label} is withdrawn, and will not take effect.")
    except RefusedError as error:
        flash(f"Not withdrawn. {error}", "error")
    return redirect(url_for(".rule_set", set_id=version.rule_set_id), 303)


@blueprint.get("/versions/<int:version_id>.toml")
@allow(Role.ADMIN)
def export(version_id: int) -> ResponseReturnValue:
    version = _version(version_id)
    name = secure_filename(f"{version.rules.game.id}-{version.rules.name}-{version.number}.toml")
    return Response(
        format_rules(version.rules),
        content_type="application/toml; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


def _version(version_id: int) -> Version:
    return rule_versions.find(db(), version_id) or abort(404)


def _standing(set_id: int) -> RuleSetStanding:
    rule_set = rule_versions.find_rule_set(db(), set_id) or abort(404)
    current = rule_versions.standing(db(), set_id, now())
    scheduled = rule_versions.scheduled(db(), set_id, now())
    shown = current or (scheduled or rule_versions.history(db(), set_id))[0]
    return RuleSetStanding(rule_set, current, scheduled, shown)


def _author_of(version: Version) -> str:
    author = people.get(db(), version.author_id) if version.author_id else None
    return author.name if author else "Dealer Trainer"
