"""[button], `tap` and `on-idle`. tests/vm/test_input.py does the same with a touch screen."""
import subprocess

import numpy
import pytest
from PIL import Image

from clips import H264, encode
from pdfs import fill, pdf
from signs import BLUE, BUILD, GREEN, RED, WHITE, color_of, solid, until

MAGENTA = (255, 0, 255)
# The button that is painted on each picture: left, top, width and height in fractions.
PAINTED = (0.4, 0.35, 0.15, 0.25)
IN_PERCENT = "40%, 35%, 15%, 25%"


def painted(width, height):
    pixels = numpy.full((height, width, 3), 90, numpy.uint8)
    left, top, across, down = (round(f * side) for f, side in zip(PAINTED, (width, height) * 2))
    pixels[top:top + down, left:left + across] = MAGENTA
    return pixels


def in_pixels(width, height):
    return ", ".join(f"{f * side:g}" for f, side in zip(PAINTED, (width, height) * 2))


def box_of(mask):
    """(left, top, right, bottom) around what is true."""
    rows, columns = numpy.flatnonzero(mask.any(axis=1)), numpy.flatnonzero(mask.any(axis=0))
    return columns[0], rows[0], columns[-1] + 1, rows[-1] + 1


def magenta_box(pixels):
    return box_of((pixels[..., 0] > 170) & (pixels[..., 1] < 50) & (pixels[..., 2] > 170))


def button(name, scene, area, command="none"):
    return (f"[button {name}]\n" + (f"scene = {scene}\n" if scene else "")
            + f"area = {area}\ncommand = {command}\n")


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    """Files of each kind with the painted button, and the size of each in its own pixels."""
    folder = tmp_path_factory.mktemp("pictures")
    Image.fromarray(painted(200, 80)).save(folder / "wide.png")
    Image.fromarray(painted(1000, 200)).save(folder / "panorama.png")
    # It is stored on its side, and so large that it is decoded at a smaller scale.
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(numpy.rot90(painted(1200, 1600))).save(folder / "turned.jpg", exif=exif)
    # Its pixels are twice as wide as they are high.
    encode(folder / "clip.mp4", [painted(120, 160)] * 2, options=(*H264, "-vf", "setsar=2"))
    (folder / "drawing.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40.5 20">'
        '<rect width="40.5" height="20" fill="gray"/>'
        '<rect x="40%" y="35%" width="15%" height="25%" fill="#f0f"/></svg>')
    (folder / "pages.pdf").write_bytes(
        pdf(fill(RED), fill(MAGENTA, (60, 48, 22.5, 30)), size=(150, 120)))
    sizes = {"wide.png": (200, 80), "panorama.png": (1000, 200), "turned.jpg": (1200, 1600),
             "clip.mp4": (240, 160), "drawing.svg": (40.5, 20), "pages.pdf#page=2": (200, 160)}
    return folder, sizes


def assert_button_is_where_it_is_painted(sign, name):
    """Taps just inside and just outside each edge of the paint that is on the screen."""
    pixels = sign.screenshot()
    height, width = pixels.shape[:2]
    left, top, right, bottom = magenta_box(pixels)
    x, y = (left + right) / 2, (top + bottom) / 2
    for reach, expected in (2, None), (-2, name):
        for at in (left - reach, y), (right + reach, y), (x, top - reach), (x, bottom + reach):
            if 0 <= at[0] <= width and 0 <= at[1] <= height:
                assert sign.do("tap", at[0] / width, at[1] / height)["button"] == expected, at


@pytest.mark.parametrize("display, shows", [
    ("", ["wide.png --fit contain", "wide.png --fit cover", "wide.png --fit center",
          "turned.jpg --fit blur", "clip.mp4 --fit cover", "pages.pdf#page=2 --fit center"]),
    ("rotate = 90\nmargin = 10%", [
        "wide.png --fit stretch", "turned.jpg --fit cover", "clip.mp4 --fit contain",
        "drawing.svg --fit contain", "pages.pdf#page=2 --fit contain",
        "turned.jpg --fit cover --motion zoom-out --motion-amount 50%"]),
    ("rotate = 180\nwall = 2x2\ntile = 2,1\nbezel = 8x8", [
        "wide.png --fit cover", "clip.mp4 --fit stretch"]),
])
def test_a_button_follows_its_picture(start, slides, pictures, display, shows):
    folder, sizes = pictures
    buttons = "".join(button(name, name, in_pixels(*size)) for name, size in sizes.items())
    sign = start(slides, ini=f"[display]\n{display}\n{buttons}", mode="256x144@60")
    sign.do("pause")
    for show in shows:
        name, *options = show.split()
        sign.do("show", folder / name, *options, "--hold=forever", "--transition=cut", "--wait")
        assert_button_is_where_it_is_painted(sign, name)
    sign.do("show", folder / "pages.pdf#page=1", "--transition=cut", "--wait")
    assert {sign.do("tap", x, y)["button"] for x, y in [(0.5, 0.5), (0.03, 0.9)]} == {None}


def test_a_button_travels_with_a_pan_and_neither_that_nor_a_video_blocks_it(start, pictures):
    folder, _ = pictures
    sign = start(ini=f"[playlist]\nslide = {folder}/clip.mp4\n"
                 + button("any", None, IN_PERCENT, "pause"), mode="256x144@60")
    sign.wait_scene("clip.mp4")
    assert not sign.do("tap", 0.48, 0.5)["dropped"] and sign.status()["paused"]
    sign.do("show", folder / "panorama.png", "--motion=pan", "--hold=5s", "--transition=cut",
            "--wait")
    sign.do("resume")
    # From either end, only the pan brings the button to the middle.
    reply = until(lambda: (reply := sign.do("tap", 0.5, 0.5))["button"] and reply, "the button")
    assert not reply["dropped"] and sign.status()["paused"]
    until(lambda: (sign.screenshot() == MAGENTA).all(axis=2).any(), "the highlight to go")
    assert_button_is_where_it_is_painted(sign, "any")


KIOSK = """
[playlist]
slide = slides
hold = forever
transition = cut
[scene menu]
background = white
[scene page]
background = black
[scene staff]
image = private.png
[input]
tap = show menu --hold forever
tap-top = none
""" + "".join([
    button("open", "menu", "0, 0, 25%, 50%", "show page --hold forever --transition slow"),
    button("mark", "menu, page", "50%, 50%, 25%, 25%"),
    button("back", "page", "0, 0, 24, 54", "show menu --hold forever"),
    button("file", "page", "75%, 0, 25%, 25%", "show private.png --hold forever"),
    button("cut-in", "menu", "75%, 0, 25%, 25%", "show page --now --transition slow"),
    button("all", None, "60%, 60%, 40%, 40%"),
]) + "[transition slow]\nbase = push-left\nduration = 2s\neasing = linear\n"


@pytest.fixture
def kiosk(start, slides, tmp_path):
    solid(tmp_path / "private.png", BLUE)
    sign = start(ini=KIOSK, record=True)
    assert sign.status()["errors"] == []
    sign.do("show", "menu", "--hold=forever", "--wait")
    return sign


def test_who_takes_a_tap_and_what_its_event_says(kiosk):
    events = kiosk.events()
    for at, name, trigger in [((0.55, 0.55), "mark", "tap"), ((0.7, 0.7), "mark", "tap"),
                              ((1, 1), "all", "tap"), ((0.5, 0.1), None, "tap-top")]:
        members = {"input": trigger, "command": "none", "dropped": False, "deferred": False,
                   "x": at[0], "y": at[1], "button": name}
        assert kiosk.do("tap", *at) == {"ok": True, **members}
        assert events.wait("input").items() >= members.items()
    assert b"button: mark\n" in kiosk.ctl("tap", "55%", "0,55").stdout
    for words in ("2", "0.5"), ("0.5", "-1"), ("left", "top"), ("0.5", ""), ("nan", "0"):
        assert "fractions of the screen" in kiosk.refuse("tap", *words)

    # What cannot be seen cannot be pressed.
    kiosk.do("power", "off")
    kiosk.wait_status(lambda status: status["state"] == "off")
    assert kiosk.do("tap", 0.55, 0.1)["button"] is kiosk.do("tap", 0.1, 0.1)["button"] is None
    kiosk.do("power", "on")
    kiosk.do("cover", "--wait", "--duration=50ms")
    assert kiosk.do("tap", 0.1, 0.1)["button"] is None
    kiosk.do("release")
    assert "lent" in kiosk.refuse("tap", 0.1, 0.1)


def test_a_press_shows_on_white_and_on_black_and_then_goes(kiosk):
    # The outermost line is dark, and does not show on black.
    for scene, color, box in [("menu", WHITE, (48, 27, 72, 41)),
                              ("page", (0, 0, 0), (49, 28, 71, 40))]:
        kiosk.do("show", scene, "--hold=forever", "--wait")
        before = len(kiosk.frames())
        kiosk.do("tap", 0.55, 0.55)
        frames = until(lambda: len(frames := kiosk.frames()[before:]) > 1 and frames, "two frames")
        (lit_at, lit), (dark_at, dark) = frames
        change = numpy.abs(lit.astype(int) - color).max(axis=2)
        assert box_of(change > 0) == box
        assert change[34, 60] >= 40 and change.max() >= 150
        assert color_of(dark) == color and dark_at > lit_at


def test_the_highlight_has_a_layer_above_as_many_overlays_as_there_can_be(start, slides, tmp_path):
    colors = [(255, 255, 15 + 16 * n) for n in range(16)]
    logos = "".join(f"[overlay o{n}]\nimage = {solid(tmp_path / f'{n}.png', color)}\n"
                    f"position = center\nsize = {50 - 3 * n}\n" for n, color in enumerate(colors))
    sign = start(slides, ini=logos + button("all", None, "0, 0, 100%, 100%"), record=True)
    until(lambda: set(map(tuple, sign.screenshot()[:, 48])) >= set(colors), "the logos")
    sign.do("tap", 0.5, 0.5)
    until(lambda: any(tuple(pixels[27, 48]) == (204,) * 3 for _, pixels in sign.frames()), "grey")


def test_a_button_over_the_whole_screen_lights_only_around_the_finger(start, slides):
    sign = start(slides, "--rotate=90", ini=button("all", None, "0, 0, 100%, 100%"), record=True,
                 mode="100x200@60")
    sign.do("show", solid(slides.parent / "wide.png", RED, (200, 100)), "--hold=forever",
            "--transition=cut", "--wait")
    for at, box in ((0.25, 0.4), (40, 30, 60, 50)), ((1, 0), (190, 0, 200, 10)):
        before = len(sign.frames())
        sign.do("tap", *at)
        (_, lit), _ = until(lambda: len(frames := sign.frames()[before:]) > 1 and frames)
        assert box_of((numpy.rot90(lit) != RED).any(axis=2)) == box


def test_a_button_over_the_whole_picture_takes_its_bars_too(start, slides):
    sign = start("--rotate=90", ini="[playlist]\nslide = slides\nhold = forever\n"
                 + button("all", "1.png", "0%, 0%, 100%, 100%")
                 + button("most", "2.png", "0%, 0%, 100%, 99%"))
    assert sign.do("tap", 0.5, 0.02)["button"] == "all"
    sign.do("next", "--transition=cut", "--wait")
    assert [sign.do("tap", 0.5, y)["button"] for y in (0.02, 0.5)] == [None, "most"]


def test_a_picture_with_buttons_is_not_paired(start, tmp_path):
    for name, color in zip("abc", (RED, GREEN, BLUE)):
        solid(tmp_path / f"tall/{name}.png", color, (30, 54))
    sign = start("--cache-file=none", ini="[playlist]\nslide = tall\npair = yes\nhold = forever\n"
                 "transition = cut\n" + button("b", "b.png", "10%, 10%, 80%, 30%"))
    until(lambda: sign.do("goto", "a.png", "--wait") and sign.status().get("partner"))
    assert sign.status()["partner"].endswith("c.png")
    sign.do("goto", "b.png", "--wait")
    assert [sign.do("tap", x, 0.25)["button"] for x in (0.2, 0.5, 0.8)] == [None, "b", None]


def test_the_highlight_leaves_with_its_page_and_is_never_frozen(kiosk):
    before = len(kiosk.frames())
    kiosk.do("tap", 0.55, 0.55)
    kiosk.do("next", "--transition=push-left", "--duration=150ms", "--wait")
    for _, pixels in kiosk.frames()[before:]:
        # The menu is white and grey, and the slide is red or green.
        seam = (pixels[0] == WHITE).all(axis=1).sum()
        lit = (pixels[:, :seam] != WHITE).any(axis=2)
        assert not lit.any() or box_of(lit)[2] == seam - 24
        assert seam == 96 or color_of(pixels[:, seam:]) in (RED, GREEN)

    kiosk.do("show", "menu", "--hold=forever", "--wait")
    kiosk.do("show", "menu", "--transition=fade", "--duration=10m")
    kiosk.wait_status(lambda status: status["state"] == "transition")
    kiosk.do("tap", 0.55, 0.55)
    until(lambda: color_of(kiosk.frames()[-1][1]) is None or not kiosk.do("tap", 0.55, 0.55))
    kiosk.do("show", "menu", "--now", "--transition=fade", "--duration=10m")
    until(lambda: kiosk.color() == WHITE, "a frame without the highlight")


def test_one_tap_waits_for_the_page_that_is_coming_in(kiosk):
    events = kiosk.events()
    kiosk.do("tap", 0.1, 0.25)
    events.wait("transition-start", scene="page")
    taps = [kiosk.do("tap", *at) for at in [(0.5, 0.45), (0.9, 0.1), (0.1, 0.9)]]
    assert [(tap["button"], tap["deferred"], tap["dropped"]) for tap in taps] == [
        (None, False, True), ("file", True, False), ("back", False, True)]
    assert not events.wait("transition-end", scene="page").get("interrupted")
    assert events.wait("transition-end")["scene"].endswith("private.png")
    assert kiosk.status()["queued"] == 0 and kiosk.color() == BLUE


def test_a_double_tap_does_not_press_the_next_page(kiosk):
    kiosk.do("show", "page", "--transition=fade", "--duration=10m")
    kiosk.wait_status(lambda status: status["state"] == "transition")
    # The first half is beside the page's button, and the second has slipped onto it.
    kiosk.control.socket.sendall(b"tap 0.26 0.45\ntap 0.24 0.45\n")
    first, second = kiosk.control.read(), kiosk.control.read()
    assert first["button"] is None
    assert (second["button"], second["dropped"]) == ("open", True)


@pytest.mark.parametrize("words, then", [("text Fire --alert", "text"), ("goto 2 --now", "2.png")])
def test_a_waiting_tap_lapses_if_its_page_never_comes_up(kiosk, words, then):
    kiosk.do("show", "page", "--transition=fade", "--duration=10m")
    kiosk.wait_status(lambda status: status["state"] == "transition")
    assert kiosk.do("tap", 0.1, 0.9)["deferred"]
    kiosk.do(*words.split(), "--wait")
    status = kiosk.status()
    assert status["scene"].endswith(then) and status["queued"] == 0


def test_a_restricted_connection_is_a_finger_and_no_more(kiosk, tmp_path):
    kiosk.do("show", "page", "--hold=forever", "--wait")
    remote = kiosk.connect()
    remote.ask("restrict")
    assert not remote.ask("show", tmp_path / "private.png")["ok"]
    for option in "--folder=/", "--display=side", "--now", "--at=12:00":
        assert "unknown option" in remote.ask("tap", 0.9, 0.1, option)["error"]
    assert remote.ask("tap", 0.9, 0.1)["button"] == "file"
    kiosk.wait_scene("private.png")


def test_on_idle_runs_once_waits_for_an_alert_and_outlasts_a_restart(start, slides, tmp_path):
    solid(tmp_path / "private.png", BLUE)

    def start_kiosk(idle):
        ini = KIOSK.replace("[input]", f"[input]\nidle = {idle}\non-idle = clear")
        return start("--state-file", tmp_path / "state", ini=ini)

    sign = start_kiosk("10m")
    sign.do("tap", 0.5, 0.45)
    sign.wait_scene("menu")
    sign.stop()
    assert b'"menu"' in (tmp_path / "state").read_bytes()
    sign = start_kiosk("300ms")
    until(lambda: b"awaits_idle" not in (tmp_path / "state").read_bytes(), "on-idle")
    sign.wait_scene("1.png")

    events = sign.events()
    pressed = sign.do("tap", 0.5, 0.1) and events.wait("input")
    idle = events.wait("input")
    assert (idle["input"], idle["command"]) == ("on-idle", "clear")
    assert idle["time_ms"] - pressed["time_ms"] >= 300

    sign.do("text", "Fire", "--alert", "--hold=1s")
    assert sign.do("tap", 0.5, 0.45)["dropped"]
    tapped, idle = events.wait("input"), events.wait("input")
    assert (tapped["input"], idle["input"]) == ("tap", "on-idle")
    assert idle["time_ms"] - pressed["time_ms"] >= 1300
    sign.do("show", "menu", "--hold=500ms", "--wait")
    sign.wait_scene("1.png")
    sign.do("tap", 0.5, 0.1)
    assert events.wait("input")["input"] == "tap-top"


MISTAKES = {
    "area = 10%, 20%, 30%": "is not left, top, width, height",
    "area = 10,5%, 20%, 30%, 15%": "is not left, top, width, height",
    "area = 60%, 20%, 90%, 40%": "left and width add up to 150%",
    "area = 0.1, 0.2, 0.3, 0.15": "write 30%",
    "area = 10, 10, 10, 0": "the height must be above",
    "area = -1, 10, 10, 10": "the left cannot be below 0",
    "area = 90, 10, 10, 10": "goes beyond its 96x54 pixels",
    "scene = mneu": "did you mean 'menu'",
    "scene = menu, 1": "a file is named with its ending",
    "scene = 4.png": "no scene or slide has this name",
    "scene = slide/": "no scene or slide has this name",
    "command = shwo menu": 'unknown command "shwo"',
    "command = show gone.png": "gone.png: ",
    "command = next --transition nope": "--transition",
    "command = tap 0.5 0.5": "a press cannot set off another",
    "aera = 1, 1, 1, 1": "did you mean 'area'",
}


def check(folder, sections):
    (folder / "check.ini").write_text(f"[playlist]\nslide = slides\n[scene menu]\ntext = Menu\n"
                                      f"{sections}")
    return subprocess.run([BUILD / "lumad", "--check", "-c", "check.ini"], cwd=folder, text=True,
                          capture_output=True)


def test_check_names_the_line_of_each_mistake(tmp_path, slides):
    good = ["scene = 1.png", "area = 1, 1, 9, 9", "command = next"]
    lines, expected = [], []
    for number, (mistake, cause) in enumerate(MISTAKES.items()):
        key = mistake.split()[0]
        others = [line for line in good if line.split()[0] != key]
        lines += [f"[button b{number}]", *others, mistake]
        expected.append((f"check.ini:{4 + len(lines)}: {key}: ", cause))
    for name, line in ("area", good[2]), ("command", good[1]):
        lines += [f"[button no-{name}]", line]
        expected.append((f"check.ini:{3 + len(lines)}: ", f"has no {name}"))
    result = check(tmp_path, "\n".join(lines))
    errors = result.stderr.splitlines()
    assert result.returncode == 1 and len(errors) == len(expected), errors
    for place, cause in expected:
        assert any(place in error and cause in error for error in errors), (place, errors)


def test_check_accepts_the_ways_to_name_a_slide_and_an_area(tmp_path, slides):
    solid(tmp_path / "pages/Smith, John.png", RED)
    result = check(tmp_path, "".join([
        button("a", "MENU, 2.PNG, slides/3.png, slides/", "0 0 96px 54px",
               "show 'pages/Smith, John.png'"),
        button("b", "Smith, John.png", "66.7 %, 1, 33.4%, 10", "clear"),
        "[button c]\nslide = 1.png\narea = 0, 0, 5, 5\naction = next\n",
        "[input]\nlong-press = show menu\nlong-press-time = 3s\non-idle = clear\n"]))
    assert (result.returncode, result.stderr) == (0, "")


def test_check_warns_of_a_goto_whose_slide_is_in_no_playlist(tmp_path, slides):
    solid(tmp_path / "pages/fossils.png", RED)
    result = check(tmp_path, "\n".join([
        "[input]", "key-1 = goto menu", "key-2 = goto 2.PNG", "key-3 = goto fossils",
        "key-4 = goto 9", "[button a]", "area = 1, 1, 9, 9", "command = goto fosils.png",
        "[playlist hall]", "slide = pages"]))
    warnings = result.stderr.splitlines()
    assert result.returncode == 0 and len(warnings) == 2, warnings
    assert "check.ini:6: key-1: menu: no playlist has this slide" in warnings[0]
    assert "check.ini:12: command: fosils.png: no playlist has this slide" in warnings[1]


def test_check_says_how_a_file_that_looks_right_is_named(tmp_path, slides):
    for name in "Oce\u0301ans.png", "Logo.PNG", "pages/a.png":
        solid(tmp_path / name, RED)
    (tmp_path / "news.txt.txt").write_text("News")
    (tmp_path / "lumad.ini").write_text(
        "[playlist]\nslide = slides\nslide = Pages\n[overlay logo]\nimage = logo.png\n"
        "[overlay news]\ntext-file = news.txt\n"
        + button("a", "Océans.png", IN_PERCENT, "show “pages/a.png”")
        + button("b", "pages/", IN_PERCENT, "show Océans.png"))
    log = subprocess.run([BUILD / "lumad", "--check", "-c", tmp_path / "lumad.ini"],
                         capture_output=True, text=True).stderr
    lines = [line for line in log.splitlines() if "lumad.ini:" in line]
    causes = ["there is 'pages'", "there is 'Logo.PNG', and letter case counts",
              "there is 'news.txt.txt', whose",
              "accents are stored in another way", "curly quotes", "accents are stored"]
    assert len(lines) == len(causes), lines
    assert all(cause in line for cause, line in zip(causes, lines)), lines
