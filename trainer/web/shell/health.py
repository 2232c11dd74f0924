"""For a monitor or a proxy: is the app up, and is its database sound?"""

from flask import Blueprint, current_app
from flask.typing import ResponseReturnValue

from trainer.store.checkup import Checkup
from trainer.web.shell.access import public
from trainer.web.shell.context import site

blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
@public
def healthz() -> ResponseReturnValue:
    current_app.extensions.setdefault("checkup", Checkup(site().store.path)).require_sound()
    return "ok\n", {"Content-Type": "text/plain"}
