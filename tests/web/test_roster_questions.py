from io import BytesIO

import pytest

from tests.support.notation import DATA
from trainer.store import people

EXPORT = (DATA / "roster-status.csv").read_text()
SPANISH = "Plantilla de enero\nClave,Nombre,Nota\n007,Ana,<b>x</b>\n008,Luis,\n"
MATCHED = {"column:clave": "username", "column:nombre": "name", "column:nota": "ignore"}


def upload(visitor, text):
    return visitor.get("/people/import").submit("Preview", file=(BytesIO(text.encode()), "hr.csv"))


def accounts(db):
    found = (one for one in people.find(db) if one.username not in ("admin", "supervisor"))
    return {one.username: (*sorted(one.roles), one.group) for one in found}


def test_unknown_headings_are_shown_with_values_and_matched_without_a_second_upload(site, admin):
    page = upload(admin, SPANISH)
    assert page.texts(".question label") == [
        "Clave 007 · 008",
        "Nombre Ana · Luis",
        "Nota <b>x</b>",
    ]
    page.submit("Preview", MATCHED).submit("Import")
    assert accounts(site.db) == {"007": ("dealer", ""), "008": ("dealer", "")}


def test_answers_are_remembered_for_those_headings_alone_and_can_be_changed(site, admin):
    upload(admin, SPANISH).submit("Preview", MATCHED)
    page = upload(site.signed_in("supervisor"), "NOTA;nombre;Clave\nDay;Eva;009\n")
    assert "1 new" in page.text
    assert "Ignored: NOTA" in page.text
    answers = page.follow("See or change")
    assert answers.value("column:clave") == "username"
    answers.submit("Preview", {"column:nota": "group"}).submit("Import")
    assert accounts(site.db) == {"009": ("dealer", "Day")}

    upload(admin, "username,name,Clave,Nombre,Nota\nbo,Sample Bo,1,Other,x\n").submit("Import")
    assert accounts(site.db)["bo"] == ("dealer", "")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"column:clave": ""}, "no username column"),
        ({"column:nota": "name"}, "Two columns give name"),
    ],
)
def test_answers_that_do_not_fit_come_back_and_are_not_remembered(admin, change, message):
    page = upload(admin, SPANISH).submit("Preview", MATCHED | change)
    assert (page.status, message in page.text, page.value("column:nombre")) == (422, True, "name")
    assert upload(admin, SPANISH).value("column:nombre") == ""


def test_an_hr_export_asks_only_about_its_unknown_title(site, admin):
    page = upload(admin, EXPORT)
    assert page.texts(".questions > fieldset label") == ["Dual Rate Sample Four"]
    assert page.submit("Preview").status == 422
    page = page.submit("Preview", {"title:dualrate": "dealer supervisor"})
    assert "Has left, so gets no account" in page.text
    assert len(page.submit("Import").texts("[data-code]")) == 3
    assert accounts(site.db) == {
        "00417": ("dealer", "Swing"),
        "00419": ("supervisor", "Day"),
        "00420": ("dealer", "supervisor", "Grave"),
    }
    assert "0 new, 0 changed, 3 unchanged" in upload(admin, EXPORT).text


def test_a_supervisor_imports_the_dealers_of_an_export_and_can_name_no_higher_role(site):
    page = upload(site.signed_in("supervisor"), EXPORT + "00421,Sample,Five,Cook,Day,Active\n")
    answers = {"title:dualrate": "dealer", "title:cook": "ignore"}
    assert page.submit("Preview", answers | {"title:cook": "admin"}).status == 422
    page = page.submit("Preview", answers)
    assert "Only an admin can add or change this account" in page.text
    page.submit("Import")
    assert accounts(site.db) == {"00417": ("dealer", "Swing"), "00420": ("dealer", "Grave")}


def test_a_leaver_with_an_account_is_offered_for_deactivation(site, admin):
    leaver, other = site.signed_in("dealer", "ada"), site.person("bo")
    page = upload(admin, "Badge,Name,Status\nADA,Ada,Terminated\nadmin,Me,Terminated\n")
    assert page.texts(".tick") == ["Deactivate Sample ada ( ada )"]
    page.submit("Import")
    assert leaver.get("/account").path == "/account"
    done = page.submit("Import", deactivate=[str(leaver.person.id), str(other.id)])
    assert "1 deactivated" in done.text
    assert (leaver.get("/account").path, list(accounts(site.db))) == ("/sign-in", ["bo"])


def test_a_leaver_whose_badge_lost_its_zeros_is_pointed_out_and_not_offered(site, admin):
    site.person("00417")
    page = upload(admin, "Badge,Name,Status\n417,Ada,Terminated\n")
    assert ("Check whether 00417" in page.text, page.texts(".tick")) == (True, [])


def test_someone_listed_for_several_jobs_has_one_account(site, admin):
    jobs = ["Pit Boss,Terminated", "Dealer,Active", "Floor Supervisor,Active"]
    text = "Email,Name,Position,Status\n" + "".join(f"a@x,Ada,{job}\n" for job in jobs)
    upload(admin, text).submit("Import")
    assert accounts(site.db) == {"a@x": ("dealer", "supervisor", "")}


def test_a_roster_under_our_own_headings_reaches_its_preview_with_the_question_offered(site, admin):
    page = upload(admin, "username,name,Status\n1,Sample A,LOA\n2,Sample B,Active\n")
    assert (page.status, "2 new" in page.text) == (200, True)
    assert '"LOA" is not a known status, so it is taken as active' in page.text
    page.follow("Say what these are").submit("Preview", {"status:loa": "left"}).submit("Import")
    assert list(accounts(site.db)) == ["2"]


def test_an_upload_waits_only_for_its_uploader_and_not_for_long(site, admin):
    url = upload(admin, SPANISH).soup.select_one(".questions")["action"]
    assert "Choose it again" in site.signed_in("supervisor").get(url).text
    assert "Clave" in admin.get(url).text
    site.wait(minutes=61)
    assert "Choose it again" in site.signed_in("admin").get(url).text
