def test_answers_go_without_a_reload_and_outlast_a_dropped_connection(site, open_page):
    page = open_page(screen="phone", path="/pay-drill")
    page.tap("text=Start the minute")
    page.fill("#pay", "0.01")
    page.context.set_offline(True)
    page.tap(".pay .primary")
    page.wait_for_selector("[data-offline]")
    page.context.set_offline(False)
    page.tap(".pay .primary")
    page.wait_for_selector("#said .bad")
    assert page.evaluate("[document.activeElement.id, document.activeElement.value]") == ["pay", ""]

    site.wait(seconds=60)
    page.tap("text=Skip >> nth=-1")
    assert "You said $0.01." in page.inner_text(".missed")
