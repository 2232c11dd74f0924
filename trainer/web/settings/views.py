"""The house's settings."""

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from trainer.services import settings as house_settings
from trainer.store.people import Role
from trainer.web.settings.forms import SettingsForm
from trainer.web.shell.access import allow
from trainer.web.shell.context import db, house, me, now

blueprint = Blueprint("settings", __name__, url_prefix="/settings")


@blueprint.route("", methods=["GET", "POST"])
@allow(Role.ADMIN)
def index() -> ResponseReturnValue:
    form = SettingsForm.showing(house())
    if form.validate_on_submit():
        with form.showing_refusals():
            house_settings.change(db(), me(), form.wanted(), form.seen.data or "", now())
            flash("The settings are saved.")
            return redirect(url_for(".index"), 303)
        if form.form_errors:
            # They have now been told what they would overwrite.
            form.seen.data = house_settings.fingerprint(house())
    return render_template("settings/index.html", form=form), form.status
