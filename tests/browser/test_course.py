def test_a_step_is_taken_by_taps_on_a_phone(open_page):
    page = open_page(screen="phone", path="/course/1/order")
    for _ in range(4):
        with page.expect_navigation():
            page.get_by_role("button", name="Next").tap()
    page.get_by_label("Yes").tap()
    page.get_by_role("button", name="Check").tap()
    page.get_by_role("heading", name="Right").wait_for()
    page.get_by_role("button", name="Next").tap()
    page.get_by_text("Is that allowed?").wait_for()
