"""/api/settings: lumad-web.ini, below a hand-written lumad.ini."""
from concurrent.futures import ThreadPoolExecutor

import pytest

from signs import BLUE, GREEN, RED, Sign, solid, until
from webs import Web

FIXED = """# By hand.
[playlist main]
slide = slides
transition = cut
hold = forever

[schedule Shut]
power = off
dates = Mar 1, 2001
day = Monday to Wednesday
start = 6pm
to = 22
"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("settings")
    solid(folder / "slides/a.png", RED, (54, 54))
    solid(folder / "slides/Lunch [new]/b.png", GREEN)
    solid(folder / "slides/.logos/logo.png", BLUE, (8, 8))
    solid(folder / "slides/.masks/mask.png", BLUE, (8, 8))
    solid(folder / "secret/c.png", BLUE)
    (folder / "slides/.logos/link.png").symlink_to(folder / "secret/c.png")
    sign = Sign(folder, ini=FIXED)
    with Web(sign, folder / "slides") as web:
        yield sign, web
    sign.stop()


@pytest.fixture
def sign(running):
    sign = running[0]
    sign.file = sign.folder / "lumad-web.ini"
    yield sign
    assert sign.ini.read_text() == FIXED
    sign.file.unlink(missing_ok=True)
    sign.do("reload")


@pytest.fixture
def web(running, sign):
    return running[1]


def edit(web, *edits, status=200):
    reply = web.post("/api/settings", {"edits": edits})
    assert reply.status == status, reply
    return reply.json


def change(kind, name, **keys):
    return {"kind": kind, "name": name, "set": keys}


def create(kind, name, **keys):
    return {**change(kind, name, **keys), "create": True}


def sections(reply):
    return {(section["kind"], section["name"]): section for section in reply["sections"]}


def values(section):
    return {key: about["value"] for key, about in section["keys"].items()}


def test_what_lumad_ini_sets_is_shown_as_fixed_in_one_spelling(web):
    reply = web.get("/api/settings").json
    assert reply["writable"] and reply["playlist"] == "main"
    found = sections(reply)
    assert found["playlist", "main"]["keys"]["slide"] == {"value": ".", "fixed": True}
    assert found["schedule", "Shut"]["fixed"]
    assert values(found["schedule", "Shut"]) == {
        "power": "off", "dates": "2001-03-01..2001-03-01", "days": "mon,tue,wed",
        "from": "18:00", "until": "22:00"}


def test_a_path_starts_at_the_file_that_names_it(start, slides, tmp_path):
    solid(tmp_path / "more/slides/4.png", BLUE)
    (tmp_path / "more/lunch.ini").write_text(
        "[scene soup]\ntext = Soup\n[playlist lunch]\nslide = slides\nslide = soup\n")
    sign = start(ini="[daemon]\ninclude = more/lunch.ini\n[playlist main]\nslide = slides\n")
    with Web(sign, slides) as web:
        found = sections(web.get("/api/settings").json)
    assert values(found["playlist", "main"])["slide"] == "."
    assert values(found["playlist", "lunch"])["slide"] == f"{tmp_path}/more/slides\nsoup"


def test_a_setting_reaches_the_screen(sign, web):
    assert sign.color() is None
    reply = edit(web, change("playlist", "main", fit="cover"))
    assert sections(reply)["playlist", "main"]["keys"]["fit"] == {"value": "cover", "fixed": False}
    until(lambda: sign.color() == RED)
    edit(web, change("playlist", "main", fit=None), change("display", "", background="#00c800"))
    until(lambda: tuple(sign.screenshot()[0, 0]) == GREEN)


@pytest.mark.parametrize("bad, status, words", [
    (change("playlist", "main", hold="5s"), 409, "fixed"),
    (change("schedule", "shut", playlist="main"), 409, "fixed"),
    ({"kind": "schedule", "name": "shut", "remove": True}, 409, "fixed"),
    (create("schedule", "SHUT", power="off"), 409, "already"),
    (change("overlay", "gone", text="x"), 409, "removed"),
    (change("display", "other", rotate="90"), 409, "no display"),
    (change("display", "", rotate="45"), 400, "rotate: "),
    (change("display", "", rotate=90), 400, "string"),
    (change("display", "", device="/dev/null"), 400, "cannot be set"),
    (change("daemon", "", **{"play-log": "log"}), 400, "kinds"),
    (create("schedule", "x", playlist="nowhere"), 400, "nowhere"),
    (create("playlist", "x", slide="../secret"), 400, "no folder"),
    (create("playlist", "x", slide=".", transition="fade, ../secret/c.png"), 400, "by its name"),
    (create("playlist", "x", slide=".", transition="c.png"), 400, "by its name"),
    (create("overlay", "x", image="../secret/c.png"), 400, "no file"),
    (create("overlay", "x", image=".logos/link.png"), 400, "no file"),
    (create("transition", "x", base="../secret/c.png"), 400, "cannot be set"),
    (create("overlay", "x]\n[daemon", text="x"), 400, ""),
    (create("overlay", "x", clock="%H\n[daemon]"), 400, ""),
])
def test_a_refused_edit_changes_nothing(sign, web, bad, status, words):
    error = edit(web, change("display", "", margin="2"), bad, status=status)["error"]
    assert words in error and str(sign.folder) not in error
    assert not sign.file.exists()


def test_words_stay_words(web):
    text = '[daemon] ; "two" for one # now\nplay-log = x'
    reply = edit(web, create("overlay", "news", text=text))
    assert values(sections(reply)["overlay", "news"]) == {"text": text}


def test_a_subfolder_becomes_a_playlist_and_takes_its_schedules_along(sign, web):
    assert sign.slides() == ["a.png", "b.png"]
    edit(web, create("playlist", "lunch", slide="Lunch [new]"))
    assert sign.slides() == ["a.png"]
    edit(web, create("schedule", "always", playlist="lunch", days="daily"))
    until(lambda: sign.color() == GREEN)
    assert sign.status()["remaining_ms"] is None
    reply = edit(web, {"kind": "playlist", "name": "lunch", "remove": True})
    assert ("schedule", "always") not in sections(reply)
    assert sign.slides() == ["a.png", "b.png"]


def test_a_removed_transition_leaves_the_playlists_that_use_it(web):
    edit(web, create("transition", "mine", mask=".masks/mask.png"),
         create("playlist", "lunch", slide="Lunch [new]", transition="mine, clock"))
    reply = edit(web, {"kind": "transition", "name": "mine", "remove": True})
    assert values(sections(reply)["playlist", "lunch"])["transition"] == "clock"


def test_lines_by_hand_and_edits_at_once_are_all_kept(sign, web):
    by_hand = b"# Ours.\r\n[display]\r\nrotation = 0 ; upright\r\n"
    sign.file.write_bytes(by_hand)
    edits = [create("schedule", f"s{n}", power="off", dates="2001-01-01") for n in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda one: edit(web, one), edits))
    assert sign.file.read_bytes().startswith(by_hand)
    found = sections(web.get("/api/settings").json)
    assert all(("schedule", f"s{n}") in found for n in range(6))
    assert values(found["display", ""])["rotate"] == "0"


def test_a_mistake_in_either_file_is_named(sign, web):
    sign.file.write_text("[display]\nmargin = wide\n")
    assert "lumad-web.ini:2" in edit(web, change("display", "", rotate="0"), status=409)["error"]
    edit(web, change("display", "", margin="1"))
    before = sign.file.read_text()
    sign.ini.write_text(FIXED + "hlod = 1\n")
    try:
        assert "lumad.ini:13" in edit(web, change("display", "", margin="3"), status=409)["error"]
    finally:
        sign.ini.write_text(FIXED)
    assert sign.file.read_text() == before


def test_it_writes_through_the_link_that_the_package_makes(sign, web, tmp_path):
    sign.file.symlink_to(tmp_path / "missing/lumad-web.ini")
    assert not web.get("/api/settings").json["writable"]
    edit(web, change("display", "", margin="1"), status=403)
    (tmp_path / "missing").mkdir()
    edit(web, change("display", "", margin="1"))
    assert sign.file.is_symlink() and "margin = 1" in sign.file.read_text()


def test_a_playlist_and_its_schedule_follow_their_folder(sign, web):
    solid(web.slides / "tea/t.png", BLUE)
    edit(web, create("playlist", "tea", slide="tea"),
         create("schedule", "four", playlist="tea", dates="2001-01-01"))

    def playlist():
        found = sections(web.get("/api/settings").json)
        assert (("schedule", "four") in found) == (("playlist", "tea") in found)
        return values(found["playlist", "tea"])["slide"] if ("playlist", "tea") in found else None

    assert web.post("/api/files/move", {"path": "tea", "to": "cakes"}).status == 200
    assert playlist() == "cakes"
    undo = web.delete("/api/folders/cakes?contents=1").json["undo"]
    assert playlist() is None
    assert web.post("/api/files/undo", {"id": undo}).status == 200
    assert playlist() == "cakes"
    assert web.delete("/api/folders/cakes?contents=1").status == 200
    until(lambda: sign.slides() == ["a.png", "b.png"])


def test_a_section_moves_with_its_comment(web, sign):
    def order(reply):
        return "".join(section["name"] for section in reply["sections"]
                       if section["kind"] == "schedule" and not section["fixed"])

    sign.file.write_text("# The head.\n\n# Mine.\n[schedule a]\nbrightness = 50%\n")
    assert order(edit(web, {**create("schedule", "b", brightness="60%"), "before": "a"})) == "ba"
    assert order(edit(web, {**create("schedule", "c", brightness="70%"), "before": "x"})) == "bac"
    assert order(edit(web, {**change("schedule", "a"), "before": None})) == "bca"
    assert order(edit(web, {**change("schedule", "c"), "before": "c"})) == "bca"
    assert "# Mine.\n[schedule a]\n" in sign.file.read_text()
