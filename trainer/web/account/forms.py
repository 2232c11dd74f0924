"""Signing in, the first admin, and a person's own account."""

from wtforms import BooleanField, HiddenField, PasswordField
from wtforms.validators import DataRequired, EqualTo, InputRequired, Length

from trainer.services.account.passwords import MAX_LENGTH, MIN_LENGTH
from trainer.web.widgets.fields import LineField
from trainer.web.widgets.form import Form

_USERNAME = {"autocomplete": "username", "autocapitalize": "none", "spellcheck": "false"}


class SignInForm(Form):
    username = LineField("Username", [DataRequired("Enter your username.")], render_kw=_USERNAME)
    password = PasswordField(
        "Password or one-time code",
        [InputRequired("Enter your password, or the code from your slip.")],
        render_kw={"autocomplete": "current-password"},
    )


class NewPasswordForm(Form):
    password = PasswordField(
        "New password",
        [Length(MIN_LENGTH, MAX_LENGTH, f"Use {MIN_LENGTH} to {MAX_LENGTH} characters.")],
        description=f"At least {MIN_LENGTH} characters.",
        render_kw={"autocomplete": "new-password"},
    )
    password_again = PasswordField(
        "New password again",
        [EqualTo("password", "The two passwords differ.")],
        render_kw={"autocomplete": "new-password"},
    )


class ChangePasswordForm(NewPasswordForm):
    current_password = PasswordField(
        "Current password",
        [InputRequired("Enter your current password.")],
        render_kw={"autocomplete": "current-password"},
    )


class FirstAdminForm(NewPasswordForm):
    name = LineField("Your name", [DataRequired("Enter your name.")])
    username = LineField("Username", [DataRequired("Choose a username.")], render_kw=_USERNAME)
    time_zone = HiddenField()


class DeckForm(Form):
    four_colour_deck = BooleanField("Four-colour deck: blue diamonds and green clubs")
