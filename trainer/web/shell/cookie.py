"""The session cookie. Flask's own refuses one dated after the clock, which signs everyone out."""

from contextlib import suppress
from datetime import UTC, datetime

from flask import Flask, Request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from itsdangerous import BadSignature


class _Cookies(SecureCookieSessionInterface):
    def open_session(self, app: Flask, request: Request) -> SecureCookieSession:
        serializer = self.get_signing_serializer(app)
        if serializer and (cookie := request.cookies.get(self.get_cookie_name(app))):
            with suppress(BadSignature):
                data, signed_at = serializer.loads(cookie, return_timestamp=True)
                if datetime.now(UTC) - signed_at <= app.permanent_session_lifetime:
                    return self.session_class(data)
        return self.session_class()


def install(app: Flask) -> None:
    app.session_interface = _Cookies()
