import segno


def test_a_slips_qr_code_opens_sign_in_filled_in_and_sends_no_code_in_an_address(
    open_page, monkeypatch
):
    drawn, make = [], segno.make_qr
    monkeypatch.setattr(
        segno, "make_qr", lambda text, **how: drawn.append(text) or make(text, **how)
    )
    desk = open_page("supervisor", path="/people/new")
    desk.fill("#username", "Zoë&co+1")
    desk.fill("#name", "Sample Newcomer")
    desk.click("main .primary")
    code = desk.inner_text("[data-code]")
    assert desk.is_visible(".slip .qr svg")

    phone, sent = open_page(None, "phone", "/healthz"), []
    phone.on("request", lambda request: sent.append(f"{request.url} {request.headers}"))
    phone.goto(drawn[0])
    assert phone.url.endswith("/sign-in")
    phone.tap(".languages a")
    phone.wait_for_url(lambda url: "language" in url and "#" not in url)
    phone.keyboard.press("Enter")
    phone.wait_for_url("**/account/password")
    assert code not in " ".join(sent)
