"""The home page."""

from flask import Blueprint, render_template

from trainer.web.access import any_role

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
@any_role
def index() -> str:
    return render_template("home.html")
