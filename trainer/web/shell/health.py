"""For a monitor or a proxy: is the app up, and can it read its database?"""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from trainer.web.shell.access import public
from trainer.web.shell.context import house

blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
@public
def healthz() -> ResponseReturnValue:
    house()
    return "ok\n", {"Content-Type": "text/plain"}
