"""Signing in, the first admin, and a person's own account."""

from wtforms import BooleanField, HiddenField, PasswordField, RadioField, SelectChoice
from wtforms.validators import DataRequired, EqualTo, InputRequired

from trainer.rules.messages import N_
from trainer.services.account.passwords import MAX_LENGTH, MIN_LENGTH, WRONG_LENGTH
from trainer.store.people import Person
from trainer.web.shell.language import offered
from trainer.web.widgets.fields import Length, LineField
from trainer.web.widgets.form import Form

_USERNAME = {"autocomplete": "username", "autocapitalize": "none", "spellcheck": "false"}
UNREVIEWED = N_("An AI model wrote the Spanish and Chinese translations. No one has reviewed them.")


class SignInForm(Form):
    username = LineField(
        N_("Username"), [DataRequired(N_("Enter your username."))], render_kw=_USERNAME
    )
    password = PasswordField(
        N_("Password or one-time code"),
        [InputRequired(N_("Enter your password, or the code from your slip."))],
        render_kw={"autocomplete": "current-password"},
    )


class NewPasswordForm(Form):
    password = PasswordField(
        N_("New password"),
        [Length(MIN_LENGTH, MAX_LENGTH, WRONG_LENGTH)],
        description=N_("At least {least} characters.").format(least=MIN_LENGTH),
        render_kw={"autocomplete": "new-password"},
    )
    password_again = PasswordField(
        N_("New password again"),
        [EqualTo("password", N_("The two passwords do not match."))],
        render_kw={"autocomplete": "new-password"},
    )


class ChangePasswordForm(NewPasswordForm):
    current_password = PasswordField(
        N_("Current password"),
        [InputRequired(N_("Enter your current password."))],
        render_kw={"autocomplete": "current-password"},
    )


class FirstAdminForm(NewPasswordForm):
    name = LineField("Your name", [DataRequired("Enter your name.")])
    username = LineField(N_("Username"), [DataRequired("Choose a username.")], render_kw=_USERNAME)
    time_zone = HiddenField()


class PreferencesForm(Form):
    language = RadioField(N_("Language"), description=UNREVIEWED)
    four_colour_deck = BooleanField(N_("Four-color deck: blue diamonds and green clubs"))

    def __init__(self, person: Person) -> None:
        chosen = person.language if person.language in offered() else ""
        super().__init__(language=chosen, four_colour_deck=person.four_colour_deck)
        self.language.choices = [
            SelectChoice("", N_("Same as the browser")),
            *(SelectChoice(code, one.name, {"lang": one.tag}) for code, one in offered().items()),
        ]
