from playwright.sync_api import expect


def test_enter_assigns_the_form_that_was_brought_to_another_game(site, open_page):
    site.person("dealer")
    page = open_page("supervisor", "phone", "/assignments/new")
    page.get_by_label("Sample dealer").check()
    page.get_by_role("button", name="Ultimate").click()
    page.wait_for_url("**?set=*")
    page.get_by_label("A note to them").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("20 hands of Ultimate")
