"""Every level in a real browser, by keyboard alone and by touch alone."""

from decimal import Decimal

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.support.oracle import right_answers
from tests.web.test_ladder import reading, ruling

CHIPS = [Decimal(value) for value in ("5000", "1000", "500", "100", "25", "5", "1", "0.5")]


class Seen:
    """The browser's page, in the shape that the second dealer reads."""

    def __init__(self, page):
        self.text = page.content()
        self.response, self.soup = self, BeautifulSoup(self.text, "html.parser")


def answers_for(page, level):
    seen = Seen(page)
    if "Go on" in seen.text:
        asked = seen.soup.select("[data-question]")
        return {one["data-question"]: ruling(seen, one, "heads-up") for one in asked}
    return reading(seen) if level == "read" else right_answers(seen.text)


def in_chips(amount):
    left = Decimal(amount)
    for chip in CHIPS:
        while left >= chip:
            left -= chip
            yield f"[data-rack] [value='{chip * 100:.0f}']"


def by_keyboard(page, name, chosen, amount, level):
    assert page.get_attribute(".question.active", "data-question") == name
    if amount and level == "chips":
        for chip in in_chips(amount):
            page.keyboard.press(page.inner_text(f"{chip} kbd"))
    else:
        keys = (page.get_attribute(f"[name='{name}'][value='{one}']", "data-key") for one in chosen)
        page.keyboard.type(amount or "".join(keys))
    if amount:
        page.keyboard.press("ArrowDown")


def by_touch(page, name, chosen, amount, level):
    expect(page.locator(f"[data-question='{name}']")).to_be_in_viewport()
    expect(page.locator(".board")).to_be_in_viewport()
    if not amount:
        taps = [f"[name='{name}'][value='{one}']" for one in chosen]
    elif level == "chips":
        taps = [*in_chips(amount), "[data-go='1']"]
    else:
        taps = [f"[data-keypad] [value='{key}']" for key in amount] + ["[data-go='1']"]
    for target in taps:
        page.tap(target)


@pytest.mark.parametrize("level", ["read", "settle", "chips", "check", "table", "round"])
@pytest.mark.parametrize(("screen", "give"), [("desktop", by_keyboard), ("phone", by_touch)])
def test_a_hand_is_answered_and_the_next_is_dealt(open_page, level, screen, give):
    page = open_page(screen=screen, path="/practice/choose")
    page.check(f"[name=drill][value={level}]")
    page.check("[name=focus][value=payouts]")
    page.select_option("#seats", "2")
    page.click("text=Deal >> nth=-1")

    def go_on(button):
        with page.expect_navigation():
            page.tap(button) if screen == "phone" else page.keyboard.press("Enter")

    page.wait_for_selector(".question.active")
    while page.query_selector("[data-answers]"):
        answers = answers_for(page, level)
        for name in [one["data-question"] for one in Seen(page).soup.select("[data-question]")]:
            chosen = answers[name] if isinstance(answers[name], list) else [answers[name]]
            amount = answers.get(f"{name}-amount", "").removesuffix(".00")
            give(page, name, chosen, amount, level)
        go_on("[data-check]")
    expect(page.locator(".result")).to_contain_text("All right")
    go_on(".result button")
    expect(page.locator(".hand-bar")).to_contain_text("Hand 2")


def test_enter_moves_to_what_is_unanswered_and_points_out_a_blank(open_page):
    page = open_page(path="/practice")
    page.keyboard.type("15")
    page.keyboard.press("Enter")
    expect(page.locator(".question").nth(1)).to_contain_class("active")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator(".question.active")).to_contain_text("Take it, push it or pay it.")
    expect(page.locator("[name='1-ante-amount']")).to_have_value("15")


def test_a_double_tap_answers_one_wager_and_a_reload_keeps_it(open_page):
    page = open_page(screen="phone", path="/practice")
    expect(page.locator("[data-check]")).to_be_hidden()
    # Timers are held, so the two taps come together however busy the machine is.
    page.evaluate("window.setTimeout = () => 0")
    take = page.locator("[name='1-ante'][value=take]").bounding_box()
    for _ in range(2):
        page.touchscreen.tap(take["x"] + 20, take["y"] + 20)
    page.reload()
    expect(page.locator(".question :checked")).to_have_count(1)


def test_another_game_s_tab_keeps_what_an_assignment_holds(open_page, site):
    site.person("dealer")
    page = open_page("supervisor", path="/assignments/new")
    page.fill("#note", "Before Friday")
    page.click(".tabs >> text=Ultimate")
    expect(page.locator(".tabs [aria-current]")).to_contain_text("Ultimate")
    expect(page.locator("#note")).to_have_value("Before Friday")


def test_a_hand_is_settled_without_javascript(open_page):
    page = open_page(path="/practice", java_script_enabled=False)
    for name, value in right_answers(page.content()).items():
        if name.endswith("-amount"):
            page.fill(f"[name='{name}']", value)
        else:
            page.check(f"[name='{name}'][value={value}]")
    page.click("[data-check]")
    expect(page.locator(".result")).to_contain_text("All right")


def test_a_hand_is_entered_with_the_picker(open_page):
    page = open_page(screen="phone", path="/scenarios")
    for card in ("Kh", "9d", "Qh", "9s", "Ah", "Qd", "5s", "2h"):
        page.tap(f"[data-picker] [value='{card}']")
    expect(page.locator("[data-picker] [value=Kh]")).to_be_disabled()
    page.tap("[data-picker] [value='3h']")
    page.fill("#seats-0-ante", "10")
    page.tap("[name=seats-0-decision][value='2']")
    page.tap("text=Just settle it")
    expect(page.locator(".net")).to_contain_text("+$45")
