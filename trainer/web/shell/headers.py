"""Headers that every response carries."""

from flask import Flask, Response, request

_ALWAYS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def install(app: Flask) -> None:
    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_ALWAYS)
        if request.endpoint == "static" and response.status_code < 400:
            response.cache_control.immutable = True
        else:
            # Back must not show the last person's page on a shared terminal.
            response.headers["Cache-Control"] = "no-store"
        return response
