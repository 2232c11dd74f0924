"""The home page: what to do next."""

from flask import Blueprint, render_template, request

from trainer.drills.ladder import MAX_DRILL_SEATS, Drill
from trainer.services import referrals
from trainer.web.shell.access import any_role
from trainer.web.shell.context import db, me
from trainer.web.widgets.picking import last_practised, offered, rule_set_choices

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
@any_role
def index() -> str:
    versions = offered()
    wanted = request.args.get("set", type=int)
    picked = next((version for version in versions if version.rule_set_id == wanted), None)
    return render_template(
        "home/index.html",
        rule_sets=rule_set_choices(versions),
        version=picked or last_practised(versions),
        picked=picked,
        drills=Drill,
        seats=MAX_DRILL_SEATS,
        referred=len(referrals.waiting(db(), me().id)),
    )
