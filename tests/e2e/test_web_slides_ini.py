"""lumad-web's edits of slides.ini, as the daemon then plays them."""
import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from pdfs import colored, put
from signs import BLUE, GREEN, RED, WHITE, solid, until
from web_files import open_shop, png


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    more = "[playlist news]\nslide = slides/news\norder = latest\n[transition ours]\nbase = clock\n"
    more += "[playlist trips]\nslide = slides/trips\norder = taken\n"
    with open_shop(tmp_path_factory.mktemp("shop"), more) as shop:
        yield shop


@pytest.fixture
def shop(shared):
    return shared.reset()


def test_keys_reach_the_screen(shop):
    solid(shop.slides / "narrow.png", WHITE, (20, 54))
    shop.do("set", paths=["1.png", "3.png"], set={"enabled": False})
    shop.do("set", path="narrow.png", set={"fit": "cover", "hold": 3600, "transition": "cut"})
    shop.expect_playing("2.png", "narrow.png")
    until(lambda: shop.sign.do("goto", "narrow.png", "--wait") and shop.sign.color() == WHITE)
    assert 3500000 < shop.sign.status()["remaining_ms"] <= 3600000
    shop.do("set", paths=["1.png", "3.png"], set={"enabled": None})
    shop.do("set", path="2.png", set={"dates": "2001-01-01..2001-01-31"})
    shop.expect_playing("1.png", "3.png", "narrow.png")
    assert "[1.png]" not in shop.ini.read_text()


def test_an_edit_goes_to_the_file_that_notepad_named(shop):
    named = shop.slides / "slides.ini.txt"
    named.write_text("[1.png]\nenabled = no\n")
    shop.do("set", path="2.png", set={"enabled": False})
    shop.expect_playing("3.png")
    assert "[2.png]" in named.read_text() and not shop.ini.exists()


def test_values_come_in_one_spelling(shop):
    shop.ini.write_text(
        "[*]\nhold = 1m30s\n[1.PNG]\nDay = weekend\nstart = 22\nto = 6\ndates = 29 Feb 2040..\n"
        "[*.png]\nenabled = On\n[2.png]\ndates = Dec 1 to Jan 31\n[3.png]\ndates = soon\n")
    page = shop.page()
    one, two, three = page["slides"]
    assert one["keys"] == {
        "days": "sat,sun",
        "from": "22:00",
        "until": "06:00",
        "dates": "2040-02-29.."
    }
    assert one["inherited"] == {"hold": "90s", "enabled": "yes"} and page["keys"] == {"hold": "90s"}
    assert two["keys"] == {"dates": "12-01..01-31"}
    assert "mistake" in three["problem"] and page["errors"][0].startswith("slides.ini:13: dates:")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_other_lines_and_the_encoding_stay(shop, encoding):
    text = "; Café\r\n[1.png]\r\n  Hold: 5 ; enough\r\nhlod = 1\r\n2.png]\r\nfit = cover\r\n"
    shop.ini.write_bytes(text.encode(encoding))
    shop.do("set", path="1.png", set={"hold": "8s", "caption": "Thé ; 2 €"})
    text = text.replace(" 5 ", " 8s ").replace("= 1\r\n", '= 1\r\ncaption = "Thé ; 2 €"\r\n')
    assert shop.ini.read_bytes() == text.encode(encoding)


@pytest.mark.parametrize("keys, message", [({
    "hold": "soon"
}, "hold: 'soon'"), ({
    "hold": "5s",
    "dates": "03/04/2027"
}, "dates"), ({
    "hlod": "5"
}, "hlod"), ({
    "transition": "/etc/a.png"
}, "file"), ({
    "transition": "our"
}, "ours"), ({
    "order": "listed"
}, "[*]"), ({
    "caption": "a\n[*]\nenabled = no"
}, "line break"), ({
    "hold": ["5"]
}, "string")])
def test_a_mistake_is_refused(shop, keys, message):
    shop.ini.write_text(text := "[2.png]\nhold = soon\n")
    assert message in shop.do("set", 400, path="1.png", set=keys)["error"]
    assert shop.ini.read_text() == text


def test_any_name_and_text_stay_text(shop):
    names = ["*.png", "a]; b.png", "[1].png", " “x”.png", 'q".png']
    for name, caption in zip(names, ["“Best”", '"a" ; b', " x ", "# 1", "[*]"]):
        solid(shop.slides / name, RED)
        shop.do("set", path=name, set={"caption": caption, "enabled": "no"})
        assert shop.slide(name)["keys"] == {"caption": caption, "enabled": "no"}
    solid(shop.slides / "4.png", RED)
    shop.expect_playing("1.png", "2.png", "3.png", "4.png")


def test_edits_at_the_same_time_lose_nothing(shop):
    edits = [(f"{number}.png", key, f"{number}{unit}") for number in (1, 2, 3)
             for key, unit in [("hold", "s"), ("every", ""), ("volume", "%"), ("caption", "")]]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda edit: shop.do("set", path=edit[0], set={edit[1]: edit[2]}), edits))
    assert all(shop.slide(name)["keys"][key] == value for name, key, value in edits)


def test_reordering_moves_sections_with_their_comments(shop):
    shop.ini.write_text("[2.png]\nfit = cover\n\n; blue\n[3.png]\nhold = 1h\n")
    assert shop.do("order", path="3.png", to="first")["position"] == 0
    assert shop.ini.read_text() == \
        "[*]\norder = listed\n\n; blue\n[3.png]\nhold = 1h\n\n[1.png]\n\n[2.png]\nfit = cover\n"
    shop.expect_playing("3.png", "1.png", "2.png")
    shop.do("order", path="1.png", to="down")
    shop.do("move", path="2.png", to="0.png")
    shop.expect_playing("3.png", "0.png", "1.png")
    shop.sign.do("goto", "1", "--wait")
    colors = [shop.sign.color()
              ] + [shop.sign.do("next", "--wait") and shop.sign.color() for _ in "ab"]
    assert colors == [BLUE, GREEN, RED]


@pytest.mark.parametrize("text", [
    "", "[*]\nhold = 9s\n",
    "[2.png]\nhold = 1s\n[*]\nhold = 9s\norder = listed\n[1.png]\nhold = 2s\n",
    "[*]\norder = listed\n[a*]\nfit = cover\n[3]\nhold = 4s\n[gone.png]\nhold = 1s\n"
    "[A1.PNG]\nfit = blur\n[3.png]\nhold = 5s\n[*2*]\nhold = 7s\n[sub]\n"
])
def test_order_and_settings_never_disturb_each_other(shop, text):
    for name in "a1.png", "a2.png", "sub/inner.png":
        solid(shop.slides / name, RED)
    shop.ini.write_text(text)

    def state():
        return [(slide["name"], {
            **slide["inherited"],
            **slide["keys"]
        }) for slide in shop.page()["slides"]]

    model, chance = state(), random.Random(text)
    for step in range(25):
        one, other = chance.sample(model, 2)
        if chance.random() < 0.5:
            shop.do("order", path=one[0], after=other[0])
            model.remove(one)
            model.insert(model.index(other) + 1, one)
        elif chance.random() < 0.7:
            one[1]["hold"] = f"{step + 100}s"
            shop.do("set", path=one[0], set={"hold": one[1]["hold"]})
        else:
            shop.do("undo", id=shop.delete(one[0]))
        assert state() == model, shop.ini.read_text()
    until(lambda: [name for name in shop.sign.slides()
                   if name != "inner.png"] == [name for name, _ in model])
    assert shop.ini.read_text().count("[") <= 20


def test_a_large_folder_lists_only_as_many_files_as_it_must(shop):
    for number in range(4, 301):
        os.link(shop.slides / "1.png", shop.slides / f"{number}.png")
    shop.do("order", path="300.png", before="2.png")
    assert shop.ini.read_text() == "[*]\norder = listed\n\n[1.png]\n[300.png]\n"
    shop.do("set", path="5.png", set={"hold": "5s"})
    shop.expect_playing("1.png", "300.png", *(f"{number}.png" for number in range(2, 300)))


def test_a_folder_follows_its_own_playlist(shop):
    for age, name in enumerate(["b.png", "c.png", "a.png"]):
        os.utime(solid(shop.slides / "news" / name, RED), (0, 10**9 - age))
    assert (shop.page("news")["order"], shop.names("news")) == ("newest",
                                                                ["b.png", "c.png", "a.png"])
    shop.do("order", path="news/a.png", to="up")
    assert (shop.page("news")["order"], shop.names("news")) == ("listed",
                                                                ["b.png", "a.png", "c.png"])
    shop.do("set", folder="news", set={"order": None})
    assert shop.names("news") == ["b.png", "c.png", "a.png"]


def test_photos_are_listed_by_the_dates_that_the_daemon_has_read(shop):
    (shop.slides / "trips").mkdir()
    for name, year in [("a.jpg", 2020), ("b.jpg", 2010), ("c.jpg", 2015)]:
        exif = Image.Exif()
        exif[0x8769] = {0x9003: f"{year}:01:01 12:00:00"}
        Image.new("RGB", (8, 8)).save(shop.slides / "trips" / name, exif=exif)
    # These come first, and make the daemon's list too long to be read in one piece.
    for number in range(200):
        os.link(shop.slides / "trips/b.jpg", shop.slides / f'trips/a{number} "]{"é" * 100}.jpg')
    shop.sign.do("play", "trips")
    until(
        lambda: [slide["name"] for slide in shop.page("trips", "&offset=200")["slides"]] ==
        ["b.jpg", "c.jpg", "a.jpg"], "the order of the dates")
    shop.sign.do("play")


def test_show_now_goes_to_a_slide_that_plays(shop):
    put(shop.slides / "menu.pdf", colored(WHITE, GREEN))
    shop.expect_playing("1.png", "2.png", "3.png", "menu.pdf#page=1", "menu.pdf#page=2")
    assert shop.do("show", path="menu.pdf")["role"] == "slide"
    shop.sign.wait_scene("menu.pdf#page=1")
    shop.sign.do("next", "--wait")
    assert shop.sign.scene() == "menu.pdf#page=2"


@pytest.mark.parametrize("end", [
    lambda shop: shop.delete("old/menu.png"),
    lambda shop: shop.do("set", path="old/menu.png", set={"enabled": "no"}),
    lambda shop: shop.do("move", path="old/menu.png", to="old/new.png"),
    lambda shop: shop.web.delete("/api/folders/old?contents=1")])
def test_a_file_that_is_shown_as_a_message_is_followed(shop, end):
    shop.ini.write_text("[old]\nenabled = no\n")
    solid(shop.slides / "old/menu.png", WHITE)
    assert shop.do("show", path="old/menu.png", hold="forever")["role"] == "message"
    narrow = png((9, 9, 9), (20, 54))
    assert shop.web.put("/api/slides/old/menu.png?replace=1", narrow).status == 200
    until(lambda: tuple(shop.sign.screenshot()[27, 48]) == (9, 9, 9), "the new picture")
    shop.do("set", folder="old", set={"fit": "cover"})
    until(lambda: shop.sign.color() == (9, 9, 9), "it to fill the screen")
    shop.delete("2.png")
    assert shop.sign.status()["role"] == "message"
    end(shop)
    shop.sign.wait_status(lambda status: status["role"] == "slide")


@pytest.mark.parametrize("where, section, to", [
    ("old", "xmas", "old/offer.png"), ("old", "xmas", "offer.png"), ("", "xm*", "old/offer.png"),
    ("old", "xm*", "offer.png")])
def test_a_move_keeps_what_a_stem_or_a_glob_gave_the_name(shop, where, section, to):
    (shop.slides / "old").mkdir()
    (shop.slides / where / "slides.ini").write_text(
        f"[{'*' if where else 'old'}]\nfit = cover\n[{section}]\nenabled = no\nhold = 5s\n")
    solid(shop.slides / "old/xmas.png", WHITE)
    shop.do("move", path="old/xmas.png", to=to)
    assert shop.slide(to)["keys"] == {"enabled": "no", "hold": "5s"}
    shop.do("move", path="3.png", to="4.png")
    shop.expect_playing("1.png", "2.png", "4.png")


def test_a_rename_changes_hand_written_headers_where_they_stand(shop):
    text = "[*]\norder = listed\n[%s]\nhold = 9\n[%s/k.png]\nenabled = no\n[2]\n[%s]\nhold = 3\n"
    shop.ini.write_text(text % ("menu", "Winter", "MENU.pdf#page=2"))
    put(shop.slides / "menu.pdf", colored(WHITE, GREEN))
    solid(shop.slides / "winter/k.png", WHITE)
    shop.do("move", path="menu.pdf", to="zoo.pdf")
    shop.do("move", path="winter", to="w")
    assert shop.ini.read_text() == text % ("zoo.pdf", "w", '"zoo.pdf#page=2"')


@pytest.mark.parametrize("text, path, to, cause", [
    ("[old/sub/k.png]\nenabled = no", "old/sub/k.png", "old/sub/l.png", "line 1 of slides.ini"),
    ("[old/sub/k]\nenabled = no", "old/sub", "old/bus", "line 1 of slides.ini"),
    ("[ol*]\nenabled = yes\n[old/sub]\nenabled = no", "old", "new", "line 3 of slides.ini"),
    ("[k*]\ndates = 12-01..12-32", "old/sub/k.png", "old/sub/l.png", "have a mistake")])
def test_a_move_that_would_show_a_hidden_slide_is_refused(shop, text, path, to, cause):
    shop.ini.write_text(text)
    solid(shop.slides / "old/sub/k.png", WHITE)
    before = shop.on_disk()
    assert cause in shop.do("move", 409, path=path, to=to)["error"]
    assert shop.on_disk() == before and shop.ini.read_text() == text


def test_a_header_without_brackets_does_not_shift_an_edit_to_the_next_section(shop):
    text = "1.png\u00a0\nhold=3\n%s[3.png]\nenabled=no\n[4.png]\n"
    shop.ini.write_text(text % "[2]\nexpires=2020-01-01\n")
    assert shop.slide("2.png")["mistakes"] == {"expires": "2020-01-01"}
    shop.delete("2.png")
    assert shop.ini.read_text() == text % ""


def test_a_change_to_a_shown_file_does_not_begin_its_hold_again(shop):
    shop.do("show", path="2.png", hold="1d")
    shop.sign.do("show", shop.slides / "2.png", "--hold=1h", "--wait")
    shop.do("set", path="2.png", set={"caption": "New"})
    until(lambda: shop.sign.color() is None, "the caption")
    assert 3000000 < shop.sign.status()["remaining_ms"] <= 3600000
    shop.sign.do("clear", "--wait")


def test_a_name_in_another_case_or_form_is_the_same_name(shop):
    name = "Cafe\u0301.png"
    solid(shop.slides / name, WHITE)
    url = "/api/slides/caf%C3%A9.PNG"
    assert shop.web.put(url, png(RED)).status == 409
    assert shop.web.put(url + "?replace=1", png(RED)).json["path"] == name
    assert (shop.slides / name).read_bytes() == png(RED)
    assert [slide["name"] for slide in shop.page("", "&find=F%C3%A9")["slides"]] == [name]
    shop.do("move", 409, path="1.png", to="café.png")
    assert shop.do("move", path="2.png", to="2.PNG")["path"] == "2.PNG"
    (shop.slides / "lunch").mkdir()
    assert shop.web.put("/api/slides/Lunch/New/a.png", png(RED)).json["path"] == "lunch/New/a.png"


def test_show_now_uses_the_files_look(shop):
    solid(shop.slides / "narrow.png", WHITE, (20, 54))
    shop.do("set", path="narrow.png", set={"fit": "cover", "enabled": "no", "transition": "ours"})
    shop.do("show", path="narrow.png", hold="1h")
    assert shop.sign.wait_scene("narrow.png")["remaining_ms"] > 3500000
    assert shop.sign.color() == WHITE
    shop.sign.do("clear", "--wait")
    (shop.slides / "bad.png").write_text("no picture")
    shop.do("show", 400, path="bad.png")
