import mimetypes

from tests.support.site import Site


def test_media_types_do_not_depend_on_the_machine(store, db):
    for suffix in (".js", ".css", ".svg"):
        mimetypes.add_type("text/plain", suffix)  # as a Windows registry may have it
    visitor = Site(store, db).stranger()
    linked = visitor.get("/sign-in").soup.select("script[src], link[href]")
    served = {visitor.get(tag.get("src") or tag["href"]).response.mimetype for tag in linked}
    assert served == {"text/javascript", "text/css", "image/svg+xml"}
