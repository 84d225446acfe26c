"""slides.ini, through the daemon and --check."""
import datetime
import os
import subprocess
import unicodedata
from pathlib import Path

import pytest
from clips import numbered_clip
from pdfs import colored, put
from signs import BLUE, BUILD, GREEN, PATIENCE, RED, SIZE, WHITE, color_of, solid, until
from test_cues import clock, library  # noqa: F401

RESTING = ("--hold", "forever", "--transition", "cut")


def save(path, text, encoding="utf-8"):
    """Writes a file whole, by a rename."""
    hidden = path.with_name(".saving")
    hidden.write_bytes(text.encode(encoding))
    hidden.rename(path)


def wait_slides(sign, names):
    until(lambda: sign.slides() == names.split(), names)


def walk(sign, command, count):
    names = []
    for _ in range(count):
        sign.do(command, "--wait")
        names.append(Path(sign.scene()).stem)
    return " ".join(names)


def problems(sign):
    return [(Path(p["subject"]).name, p["message"]) for p in sign.status()["problems"]]


def check(*args):
    return subprocess.run([BUILD / "lumad", "--check", *args], capture_output=True, text=True,
                          timeout=PATIENCE)


def test_its_keys_win_over_the_playlists_and_are_followed_live(start, slides):
    solid(slides / "1.png", RED, (10, 54))
    ini = slides / "slides.ini"
    ini.write_text("[*]\nbackground = #00c800\n[1.*]\nbackground = #0000c8\n"
                   "[2.png]\ntransition = wipe-up\nhold = 50ms\n")
    sign = start(slides, *RESTING, "--background", "white")
    pixels = sign.screenshot()
    assert (tuple(pixels[0, 0]), tuple(pixels[0, SIZE[0] // 2])) == (BLUE, RED)
    events = sign.events()
    sign.do("next")
    assert events.wait("transition-start", scene="2.png")["transition"] == "wipe-up"
    assert events.wait("transition-start", scene="3.png")["transition"] == "cut"
    sign.do("goto", "1.png", "--wait")
    save(ini, "[1.png]\nfit = stretch\n")
    events.wait("listing")
    until(lambda: sign.color() == RED, "the new look")
    save(ini, "[1.png]\nenabled = no\n")
    until(lambda: sign.color() == GREEN, "the next slide")
    assert "enabled = no" in sign.refuse("goto", "1.png", "--wait")
    sign.do("show", slides / "1.png", "--wait")
    assert tuple(sign.screenshot()[0, 0]) == WHITE
    assert sign.status()["health"] == "ok"


def test_order_and_every_hold_through_a_restart(start, slides, tmp_path):
    for name in "4", "5", "promo":
        solid(slides / f"{name}.png", WHITE)
    (slides / "slides.ini").write_text(
        "[*]\norder = listed\n[3.png]\n[promo.png]\nevery = 3\n[1.png]\n[5.png]\nenabled = no\n")
    arguments = (slides, *RESTING, "--state-file", tmp_path / "state")
    sign = start(*arguments)
    assert sign.slides() == ["3.png", "promo.png", "1.png", "2.png", "4.png"]
    assert walk(sign, "next", 5) == "1 2 promo 4 3"
    assert walk(sign, "prev", 3) == "4 promo 2"
    assert walk(sign, "next", 3) == "promo 4 3"
    sign.stop()
    assert walk(start(*arguments), "next", 3) == "1 promo 2"


@pytest.mark.parametrize("order", ["shuffle", "newest"])
def test_a_listed_folder_plays_as_one_run_in_any_order(start, tmp_path, order):
    for age, name in enumerate(["run/a", "x", "run/b", "y", "run/c", "z"]):
        os.utime(solid(tmp_path / f"slides/{name}.png", RED), (1e9 - age, 1e9 - age))
    (tmp_path / "slides/run/slides.ini").write_text("[*]\norder = listed\n[c.png]\n[a.png]\n")
    played = walk(start(tmp_path / "slides", *RESTING, "--order", order), "next", 30)
    rest = played[played.index("c"):played.rindex("b") + 1].replace("c a b", "")
    assert set(rest) == set("xyz ")


def test_subfolders_pages_named_files_and_scenes(start, tmp_path):
    for name in "a b c sub/a sub/b sub/c off/a off/b other/a other/b glob/a glob/b".split():
        solid(tmp_path / ("" if name[:4] in ("othe", "glob") else "slides") / f"{name}.png", RED)
    put(tmp_path / "slides/menu.pdf", colored(RED, GREEN, BLUE))
    off = "enabled = no\n"
    (tmp_path / "slides/slides.ini").write_text(
        f"[a.png]\n{off}[off]\n{off}[sub\\c.png]\n{off}[menu.pdf#page=2]\n{off}[b.png]\n{off}")
    (tmp_path / "slides/off/slides.ini").write_text("[b.png]\nenabled = yes\n")
    for folder in "other", "glob":
        (tmp_path / folder / "Slides.INI").write_text(f"[a]\n{off}")
    sign = start(ini="[playlist]\nhold = forever\nslide = slides\nslide = other/a.png\n"
                     "slide = other/b.png\nslide = glob/*.png\n"
                     "[scene for-b]\nimage = slides/b.png\n[scene for-c]\nimage = slides/c.png\n")

    def listed():
        return [name.removeprefix(f"{tmp_path}/") for name in sign.do("list")["slides"]]
    expected = ["for-c", "slides/menu.pdf#page=1", "slides/menu.pdf#page=3", "slides/off/b.png",
                "slides/sub/a.png", "slides/sub/b.png", "other/b.png", "glob/b.png"]
    until(lambda: listed() == expected, expected)
    save(tmp_path / "other/Slides.INI", f"[*]\n{off}")
    until(lambda: "other/b.png" not in listed(), "a named file to follow its slides.ini")


def test_a_dated_file_comes_and_goes_by_the_clock(start, slides):
    sign = start(slides, *RESTING, env={"TZ": "UTC"})
    now = datetime.datetime.now(datetime.timezone.utc)
    soon, tomorrow = now + datetime.timedelta(seconds=2), now + datetime.timedelta(days=2)
    events = sign.events()
    save(slides / "slides.ini", f"[1.png]\nfrom = {now - datetime.timedelta(hours=1):%H:%M}\n"
         f"until = {soon:%H:%M:%S}\n[2.png]\ndates = {tomorrow:%m-%d}..{tomorrow:%m-%d}\n")
    events.wait("transition-end", scene="3.png")
    assert datetime.datetime.now(datetime.timezone.utc) >= soon.replace(microsecond=0)
    assert sign.color() == BLUE and sign.slides() == ["3.png"]


def test_mistakes_are_problems_with_their_lines(start, slides, tmp_path):
    ini = slides / "slides.ini"
    ini.write_text(f"[1.png]\nhold = long\ntransition = {slides}/2.png\nfont = /a.ttf\n"
                   "[2.png]\ndates = 12-01..13-45\n[3.png]\nimage = /etc/passwd\n"
                   "[4.png]\nhold = 1s\n")
    sign = start(slides, *RESTING)
    assert sign.slides() == ["1.png", "3.png"] and sign.status()["health"] == "warning"
    assert [(place, text.split(":")[0]) for place, text in problems(sign)] == [
        ("slides.ini:2", "hold"), ("slides.ini:3", "transition"), ("slides.ini:4", "font"),
        ("slides.ini:6", "dates"), ("slides.ini:8", "image")]
    assert sign.log.count("slides.ini:2: hold") == 1
    result = check(slides)
    assert result.returncode == 1 and result.stderr.count(f"{ini}:6: dates") == 1
    assert "slides.ini:9: [4.png] has no effect" in result.stderr

    save(ini, "[2.png]\nenabled = no\n")
    until(lambda: not problems(sign), "health to recover")
    assert check(slides).returncode == 0
    save(ini, r"{\rtf1\ansi [2.png]\par enabled = no}")
    assert "rich text" in until(lambda: problems(sign))[0][1]
    ini.rename(slides / "slides.ini.rtf")
    until(lambda: "must be called slides.ini" in problems(sign)[0][1], "the wrong name")
    (slides / "slides.ini.rtf").rename(tmp_path / "secret")
    ini.symlink_to(tmp_path / "secret")
    until(lambda: "link" in str(problems(sign)), "the link to be refused")
    assert sign.slides() == ["1.png", "3.png"]


def test_a_mistake_never_stops_the_folder(start, slides, tmp_path):
    ini, past = slides / "slides.ini", "dates = 2001-01-01..2001-01-31"
    ini.write_text("[*]\ndates = 12-01..13-45\nenabled = sure\n")
    sign = start(slides, solid(tmp_path / "other.png", WHITE), *RESTING)
    assert sign.slides() == ["1.png", "2.png", "3.png", "other.png"] and sign.color() == RED
    assert [place for place, _ in problems(sign)] == ["slides.ini:2", "slides.ini:3"]
    sign.stop()

    ini.write_text(f"[1.png]\n{past}\n[[23].png]\ndays = mno\n")
    sign = start(slides, *RESTING)
    assert sign.slides() == ["2.png", "3.png"] and sign.color() == GREEN
    assert sign.status()["health"] == "warning"
    solid(slides / "4.png", WHITE)
    until(lambda: sign.color() == WHITE, "a slide with no mistake to take over")
    assert sign.slides() == ["4.png"] and "a mistake" in sign.refuse("goto", "2.png", "--wait")
    (slides / "4.png").unlink()
    until(lambda: sign.color() in (GREEN, BLUE), "the others to come back")


def test_a_mistyped_name_is_a_problem_and_a_deleted_file_is_none(start, slides):
    for name in "christmas.png", "prices.png", "menu2.png", "soup.png", "soups.png":
        solid(slides / name, WHITE)
    (slides / "notes.txt").touch()
    names = "chrismas.png prices.jpg menu1.png soup.png soupe.png soups.png notes.png a.png".split()
    (slides / "slides.ini").write_text("".join(f"[{name}]\nhold = 1h\n" for name in names))
    assert problems(start(slides, *RESTING)) == [
        (f"slides.ini:{line}",
         f"[{typed}] has no effect: the folder has no such file; did you mean '{meant}'?")
        for line, typed, meant in [(1, names[0], "christmas.png"), (3, names[1], "prices.png")]]


def test_a_path_a_page_or_a_list_that_has_no_effect_is_a_problem(start, slides):
    for name in "winter/snow.png", "winter/Fire.png", "a.png, b.png":
        solid(slides / name, WHITE)
    put(slides / "menu.pdf", colored(RED, GREEN, BLUE, WHITE))
    wrong = {"winter/snow.jpg": "did you mean 'snow.png'?", "wintr/snow.png": "mean 'winter'?",
             "menu#page=2": "did you mean 'menu.pdf'?", "menu.pdf#page=2-3": "it names one page",
             "1.png, 2.png": "a section of its own", "*.{png,jpg}": "a section of its own"}
    right = ["WINTER/fire", "winter/deleted.png", "winter/../../slides/1.pn", "MENU.pdf#page=1",
             "menu.pdf#page=[2-3]", "a.png, b.png"]
    sections = "".join(f"[{name}]\nenabled=no\n" for name in [*wrong, *right])
    (slides / "slides.ini").write_text(sections + "[*]\norder = listed\n[winter/Fire.png]\n")
    sign = start(slides, *RESTING)
    found = dict(problems(sign))
    assert "its own slides.ini" in found.pop("slides.ini:27")
    assert list(found) == [f"slides.ini:{2 * n + 1}" for n in range(len(wrong))]
    assert all(advice in message for advice, message in zip(wrong.values(), found.values()))
    assert sign.slides() == ["1.png", "2.png", "3.png", "menu.pdf#page=4", "snow.png"]
    assert "[winter/deleted.png] has no effect" in sign.log


def test_a_deleted_file_of_a_subfolder_is_no_slip_for_one_that_has_a_section(start, slides):
    solid(slides / "w/menu-b.png", WHITE)
    (slides / "slides.ini").write_text("[w/menu-a.png]\nhold = 3\n[w/menu-b.png]\nhold = 4\n")
    assert not problems(start(slides, *RESTING))


def test_the_keys_below_a_bare_file_name_are_that_files(start, slides):
    (slides / "slides.ini").write_text("[2.png]\nhold=1h\n1.png ; old\ntransition mask.png\n"
                                       "www.example.com\nenabled=no\n")
    sign = start(slides, *RESTING)
    assert sign.slides() == ["2.png", "3.png"]
    assert dict(problems(sign))["slides.ini:3"] == "a section header is [NAME], alone on its line"


def test_a_macs_screenshot_is_named_with_ordinary_spaces(start, slides):
    solid(slides / "Screenshot at 9.41.02\u202fAM.png", RED)
    (slides / "slides.ini").write_text("[Screenshot at 9.41.02 AM.png]\nenabled = no\n")
    assert start(slides, *RESTING).slides() == ["1.png", "2.png", "3.png"]


def test_the_ending_that_notepad_adds_does_no_harm(start, slides):
    (slides / "slides.ini.txt").write_text("[1.png]\nenabled = no\n")
    sign = start(slides, *RESTING)
    assert sign.slides() == ["2.png", "3.png"] and not problems(sign)
    save(slides / "Slides.ini", "[1.png]\nenabled = no\n[2.png]\nenabled = no\n")
    wait_slides(sign, "3.png")
    assert problems(sign) == [
        ("slides.ini.txt:1", "the file is not used: the folder also has Slides.ini")]


def test_as_notepad_saves_it_and_as_a_mac_names_files(start, slides):
    solid(slides / unicodedata.normalize("NFD", "Café.png"), RED)
    save(slides / "slides.ini", "\ufeff[CAFÉ.PNG]\r\nEnabled = No\r\n", "utf-16-le")
    sign = start(slides, *RESTING)
    assert sign.slides() == ["1.png", "2.png", "3.png"] and not problems(sign)
    save(slides / "slides.ini", "[café.png]\r\nenabled=no\r\n[1.png]\r\nenabled=no", "cp1252")
    wait_slides(sign, "2.png 3.png")
    assert "Windows-1252" in problems(sign)[0][1]


def test_half_written_or_gone_it_shows_no_disabled_slide(start, slides):
    ini, text = slides / "slides.ini", "[1.png]\nhold = 20ms\n[2.png]\nenabled = no\n"
    ini.write_text(text)
    sign = start(slides, "--hold", "20ms", "--transition", "cut", record=True)
    events = sign.events()

    def play_on():
        events.wait("listing")
        for _ in range(3):
            events.wait("transition-end", scene="3.png")
    with open(ini, "w") as file:
        play_on()
        file.write(text[:28])
        file.flush()
        play_on()
        file.write(text[28:])
    play_on()
    ini.unlink()
    events.wait("listing")
    assert sign.slides() == ["1.png", "3.png"]
    ini.write_text(text)
    play_on()
    assert {color_of(pixels) for _, pixels in sign.frames()} - {(0, 0, 0)} == {RED, BLUE}
    ini.write_text("")
    events.wait("transition-end", scene="2.png")


def test_the_daemon_itself_links_neither_the_parser_nor_its_library():
    symbols = subprocess.check_output(["nm", "--just-symbols", BUILD / "lumad"], text=True).split()
    assert "scan_view" in symbols
    assert not {"scan_run", "slides_ini_parse", "g_utf8_casefold"} & set(symbols)


def test_its_hold_cuts_a_video_short(start, slides):
    numbered_clip(slides / "0.mp4", count=120, fps=1)
    (slides / "slides.ini").write_text("[*.mp4]\nhold = 200ms\n")
    start(slides, *RESTING).wait_scene("1.png")


def test_two_signs_in_sync_agree(start, tmp_path, clock):  # noqa: F811
    clock.set("2030-05-05T00:30")
    signs = []
    for folder in "here", "there":
        for name in "a", "b", "c", "d", "off", "promo":
            solid(tmp_path / folder / f"{name}.png", RED)
        (tmp_path / folder / "slides.ini").write_text(
            "[*]\nhold = 1h\ntransition = cut\n[promo.png]\nevery = 3\n[off.png]\nenabled = no\n")
        signs.append(start(tmp_path / folder, "--sync", "--shuffle", env=clock.env))
    played = [[sign.scene()] for sign in signs]
    for hour in range(1, 12):
        clock.set(f"2030-05-05T{hour:02}:30")
        for sign, names in zip(signs, played):
            sign.do("resume")  # The kernel does not announce this step of the clock.
            until(lambda: sign.scene() != names[-1], "the next slot")
            names.append(sign.scene())
    assert played[0] == played[1]
    assert [hour for hour, name in enumerate(played[0]) if name == "promo.png"] == [3, 7, 11]
    assert set(played[0]) == {"a.png", "b.png", "c.png", "d.png", "promo.png"}
