"""Forms that static/js/send.js posts without leaving the page.

A view may answer one with the page that comes next, which spares the browser a request. Any
redirect is handed to the script to follow, so that its messages are not used up on the way.
"""

from flask import Flask, Response, request, session

HEADER = "X-In-Place"


def install(app: Flask) -> None:
    @app.after_request
    def hand_over_a_redirect(response: Response) -> Response:
        if HEADER in request.headers and response.status_code in (302, 303):
            return Response(status=204, headers={"Location": response.location})
        return response


def is_in_place() -> bool:
    """Whether the script awaits the next page's main part. A waiting message needs the whole."""
    return HEADER in request.headers and "_flashes" not in session
