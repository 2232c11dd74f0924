"""The page's clock and the server's are moved together, so nothing here waits."""

import pytest
from playwright.sync_api import expect

from tests.support.site import PASSWORD


@pytest.fixture
def page(open_page):
    page = open_page("supervisor", path="/account")
    page.clock.install()
    page.add_init_script("AbortSignal.timeout = undefined")  # The fake clock brings it back.
    page.goto("/people/new")
    page.focus("#name")
    return page


def after(site, page, **span):
    """Let time pass, until the page has heard from the server."""
    before = site.now
    site.wait(**span)
    with page.expect_response("**/session*") as asked:
        page.clock.fast_forward(int((site.now - before).total_seconds() * 1000))
    return asked.value


def sign_in(page):
    page.fill("#username", "supervisor")
    page.fill("#password", PASSWORD)
    page.keyboard.press("Enter")


def test_typing_is_not_idle_and_an_idle_page_is_wiped_without_losing_the_text(site, page):
    for word in ("Sample", " Dealer", " One"):
        page.keyboard.type(word)
        assert after(site, page, minutes=10).json()["seconds"] == 900

    after(site, page, minutes=14, seconds=10)
    expect(page.get_by_text("Still there?")).to_be_visible()
    page.keyboard.press("Shift")
    expect(page.get_by_text("Still there?")).to_be_hidden()

    after(site, page, minutes=15, seconds=1)
    page.wait_for_url(lambda url: "/sign-in" in url)
    assert "Sample" not in page.content()
    sign_in(page)
    expect(page.locator("#name")).to_have_value("Sample Dealer One")


def test_the_page_is_wiped_even_with_the_network_down(site, page):
    page.keyboard.type("Sample Dealer One")
    after(site, page, minutes=1).finished()
    page.context.set_offline(True)
    site.wait(minutes=16)
    page.clock.fast_forward("16:00")
    expect(page.locator("body")).to_have_text("Signed out. Waiting for the server…")

    page.context.set_offline(False)
    page.clock.fast_forward("00:10")
    page.wait_for_url(lambda url: "/sign-in" in url)
    sign_in(page)
    expect(page.locator("#name")).to_have_value("Sample Dealer One")
