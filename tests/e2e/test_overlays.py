"""Logos, clocks, labels and tickers, as the presented frames show them."""
import subprocess
import time

import numpy
import pytest

from signs import BLUE, BUILD, RED, WHITE, color_of, solid, until
from test_cues import clock, library  # noqa: F401

YELLOW, CYAN = (255, 255, 0), (0, 255, 255)
PLAYLIST = "[playlist main]\nslide = slides\nhold = forever\n"
LOGO = "[overlay logo]\nimage = logo.png\nposition = top-right\nsize = 10\nmargin = 2\n"
TICKER = "[overlay news]\nsize = 20\nbackground = black\nfont = Sans 14\n"
BAND = numpy.s_[34:54]


def box_of(pixels, color):
    """Left, top, width and height of all that has this colour, or None."""
    rows, columns = numpy.nonzero((pixels == color).all(axis=2))
    return (columns.min(), rows.min(), numpy.ptp(columns) + 1, numpy.ptp(rows) + 1) \
        if len(rows) else None


def last_frame(sign):
    return sign.frames()[-1][1]


def wait_frame(sign, condition):
    until(lambda: (frames := sign.frames()) and condition(frames[-1][1]), "a frame")
    return len(sign.frames()) - 1


def wait_visible(sign, *options):
    sign.wait_status(lambda status: all(o["visible"] for o in status["overlays"]), *options)


def problems(sign):
    return {p["subject"]: p["message"] for p in sign.status()["problems"] if p["kind"] == "overlay"}


def replace(path, data):
    path.with_name(".new").write_bytes(data)
    path.with_name(".new").rename(path)


@pytest.fixture
def logo(tmp_path, slides):
    return solid(tmp_path / "logo.png", YELLOW, (40, 20))


def test_a_logo_stays_put_whatever_the_show_does(start, logo, slides):
    sign = start(ini=PLAYLIST + LOGO + "opacity = 50%\n", record=True)
    first = wait_frame(sign, lambda pixels: color_of(pixels) is None)
    sign.do("next", "--transition", "push-left", "--duration", "100ms", "--wait")
    sign.do("next", "--transition", "fade", "--duration", "1h")
    sign.wait_status(lambda status: status["state"] == "transition")
    sign.do("prev", "--now", "--transition", "fade", "--duration", "100ms", "--wait")
    sign.do("cover", "--transition", "fade", "--color", "white", "--duration", "100ms", "--wait")
    sign.do("reveal", "--duration", "100ms", "--wait")
    sign.do("pause")
    sign.do("reload")
    sign.do("goto", "3", "--transition", "cut", "--wait")
    frames = [pixels.astype(int) for _, pixels in sign.frames()[first:]]
    assert len(frames) > 5
    for pixels in frames:
        # Each slide is the same all the way down, so a lower row tells what is behind the logo.
        expected = numpy.repeat(pixels[40:41], 54, axis=0).astype(float)
        expected[2:12, 74:94] = (expected[2:12, 74:94] + YELLOW) / 2
        assert abs(pixels - expected).max() <= 2
    assert (sign.screenshot() == frames[-1]).all()


def test_positions_margins_and_order(start, logo, tmp_path):
    places = {"top-left": (6, 6), "top": (44, 6), "top right": (82, 6), "left": (6, 25),
              "centre": (44, 25), "right": (82, 25), "left-bottom": (6, 44), "bottom": (44, 44),
              "bottom-right": (82, 44)}
    solid(tmp_path / "slides/above.png", CYAN, (8, 8))
    ini = "[display]\nmargin = 4\n" + PLAYLIST + "".join(
        f"[overlay {place}]\nimage = logo.png\nsize = 4\nmargin = 2\nposition = {place}\n"
        for place in places) + "[overlay z]\nimage = slides/above.png\nsize = 2\nposition = center"
    sign = start(ini=ini, record=True)
    expected = numpy.zeros((54, 96, 3), numpy.uint8)
    expected[4:50, 7:89] = RED
    for x, y in places.values():
        expected[y:y + 4, x:x + 8] = YELLOW
    expected[26:28, 47:49] = CYAN
    wait_frame(sign, lambda pixels: (pixels == expected).all())
    assert sign.slides() == ["1.png", "2.png", "3.png"]
    sign.do("overlay", "top", "right", "off")
    wait_frame(sign, lambda pixels: tuple(pixels[7, 85]) == RED and tuple(pixels[7, 45]) == YELLOW)


def test_it_turns_with_the_screen_and_lies_across_a_wall(start, logo):
    label = "[overlay words]\ntext = Fj<b>\nposition = center\nsize = 30\n"
    ini = "[display]\n{}\n" + PLAYLIST + "fit = cover\n" + LOGO + label
    whole = start(ini=ini.format(""), mode="108x96@60")
    wait_visible(whole)
    upright = whole.screenshot()
    assert box_of(upright, YELLOW) == (86, 2, 20, 10) and box_of(upright, WHITE)
    part = start(ini=ini.format(""), mode="96x54@60", record=True)
    for tile, rotate in [(1, 90), (2, 270)]:
        part.ini.write_text(ini.format(f"wall = 2x1\ntile = {tile},1\nrotate = {rotate}"))
        part.do("reload")
        expected = numpy.rot90(upright[:, tile * 54 - 54:tile * 54], -rotate // 90)
        wait_frame(part, lambda pixels: (pixels == expected).all())


def test_each_display_has_its_own(start, logo):
    displays = "[display a]\nconnector = A\n[display b]\nconnector = B\n"
    sign = start(ini=displays + PLAYLIST + LOGO + "display = b\n[overlay note]\ntext = Hi\n")
    a, b = ("--display", "a"), ("--display", "b")
    until(lambda: sign.status(*b)["state"] == "showing" and box_of(sign.screenshot(*b), YELLOW))
    assert "not on that display" in sign.refuse("overlay", "logo", "on", *a)
    sign.do("overlay", "note", "off", *a)
    until(lambda: sign.color(*a) == RED)
    wait_visible(sign, *b)


def test_what_hides_it(start, logo):
    never = "[overlay old]\ntext = Old\ndates = ..2001-01-01\n"
    scene = "[scene bare]\nimage = slides/3.png\noverlays = no\n"
    sign = start("--transition", "cut", record=True,
                 ini=PLAYLIST + LOGO + never + scene)

    def shown():
        return box_of(last_frame(sign), YELLOW) is not None

    until(shown)
    assert box_of(last_frame(sign), WHITE) is None
    for hide, back in [(["show", "bare"], ["clear"]),
                       (["show", logo.parent / "slides/2.png", "--overlays=no"], ["clear"]),
                       (["text", "", "--background", "navy", "--alert"], ["clear"])]:
        sign.do(*hide, "--wait")
        assert color_of(last_frame(sign))
        sign.do(*back, "--wait")
        until(shown)
    assert not any(box_of(pixels, YELLOW) and box_of(pixels, BLUE) for _, pixels in sign.frames())
    sign.do("overlay", "LOGO", "off")
    until(lambda: not shown())
    sign.do("overlay", "old", "on", "--after", "10ms")
    wait_frame(sign, lambda pixels: color_of(pixels[40:]) is None)


def test_commands_outlast_reloads_and_restarts(start, logo, tmp_path):
    ini = PLAYLIST + LOGO + "[overlay note]\ntext =\n[input]\nkey-l = overlay logo on\n"
    options = ("--state-file", tmp_path / "state")
    sign = start(*options, ini=ini)
    sign.do("restrict")
    assert "there is logo, note" in sign.refuse("overlay", "lgo", "on")
    assert "shows an image" in sign.refuse("overlay", "logo", "text", "Hi")
    assert "on|off|auto" in sign.refuse("overlay", "logo", "bright")
    assert "4095" in sign.refuse("overlay", "note", "text", "x" * 5000)
    sign.do("overlay", "logo", "off")
    sign.do("overlay", "note", "text", "Tea", "&", "<i>")
    sign.do("reload")
    expected = [{"name": "logo", "kind": "image", "mode": "off", "visible": False, "text": None},
                {"name": "note", "kind": "text", "mode": "auto", "visible": True,
                 "text": "Tea & <i>"}]
    sign.wait_status(lambda status: status["overlays"] == expected)
    sign.stop()
    sign = start(*options, ini=ini)
    sign.wait_status(lambda status: status["overlays"] == expected)
    assert color_of(sign.screenshot()) is None
    sign.do("overlay", "note", "text")
    until(lambda: sign.color() == RED)


def test_a_picture_is_followed_and_never_flickers(start, logo):
    logo.unlink()
    sign = start(ini=PLAYLIST + LOGO, record=True)
    assert "No such file" in until(lambda: problems(sign))["logo"]
    assert sign.status()["health"] == "warning" and sign.color() == RED
    solid(logo, YELLOW, (40, 20))
    first = wait_frame(sign, lambda pixels: box_of(pixels, YELLOW))
    replace(logo, b"no picture")
    assert "logo.png" in until(lambda: problems(sign))["logo"]
    solid(logo, CYAN, (40, 20))
    wait_frame(sign, lambda pixels: box_of(pixels, CYAN))
    until(lambda: not problems(sign))
    assert [tuple(pixels[5, 80]) for _, pixels in sign.frames()[first:]] == [YELLOW, CYAN]
    logo.unlink()
    wait_frame(sign, color_of)


def test_a_text_file_as_editors_save_it(start, slides, tmp_path):
    words, file = "Café <b>&amp;\nzwei", tmp_path / "note.txt"
    style = "size = 24\nmargin = 0\nbackground = black\ntext-align = left\n"
    lines = "".join(f"text = {line}\n" for line in words.splitlines())
    sign = start(record=True, ini=f"{PLAYLIST}[overlay file]\ntext-file = note.txt\n{style}"
                 f"[overlay ini]\nposition = top\n{style}{lines}")
    wait_frame(sign, lambda pixels: color_of(pixels[:24]) is None)
    windows = words.replace("\n", "\r\n") + "\r\n"
    for data in [windows.encode("utf-8-sig"), windows.encode("utf-16"), words.encode("utf-16-be"),
                 windows.encode("cp1252"), words.replace("\n", "\r").encode()]:
        replace(file, b"other")
        wait_frame(sign, lambda p: color_of(p[30:]) is None and (p[:24] != p[30:]).any())
        file.write_bytes(data)
        wait_frame(sign, lambda pixels: (pixels[:24] == pixels[30:]).all())
    good = len(sign.frames())
    for data, cause in [(b"{\\rtf1 Hi}", "Make Plain Text"), (b"x " * 40000, "64 KiB"),
                        ("Привет".encode("cp1251"), "UTF-8"), (b"x " * 4000, "`scroll`")]:
        replace(file, data)
        until(lambda: cause in problems(sign).get("file", ""), cause)
    assert len(sign.frames()) == good
    file.write_bytes(b"\r\n")
    wait_frame(sign, lambda pixels: color_of(pixels[30:]) == RED)
    assert not problems(sign)


def test_check_names_the_line(tmp_path, logo):
    (tmp_path / "rich.txt").write_text("{\\rtf1 Hi}")
    (tmp_path / "lumad.ini").write_text(
        PLAYLIST + "[overlay a]\nimage = rich.txt\n[overlay b]\ntext-file = rich.txt\n"
        "[overlay c]\ntext-file = gone.txt\n[overlay d]\nclock = %H\n" + LOGO)
    result = subprocess.run([BUILD / "lumad", "--check", "-c", "lumad.ini"], cwd=tmp_path,
                            capture_output=True, text=True)
    errors = [line for line in result.stderr.splitlines() if "lumad.ini:" in line]
    assert result.returncode == 1 and len(errors) == 3, result.stderr
    for line, place, cause in zip(errors, (":5:", ":7:", ":9:"), ("", "RTF", "No such file")):
        assert place in line and cause in line


def ink(pixels):
    """How much white each column of the ticker's black band has."""
    return pixels[BAND, :, 2].sum(axis=0, dtype=float)


def centres(sign, turns=0):
    """The time and the place of a short text, in each frame that has the whole of it."""
    found = []
    for when, pixels in sign.frames():
        weights = ink(numpy.rot90(pixels, turns))
        if weights.any() and not weights[:5].any() and not weights[-5:].any():
            found.append((when / 1000, weights @ numpy.arange(96) / weights.sum()))
    return numpy.array(found)


@pytest.mark.parametrize("text, speed, rotate", [
    ("Hi", -120, 0), ("Hi", -100, 90), ("Hi", -25, 180), ("1.\u05d0\u05d1", 77, 270)])
def test_a_ticker_moves_evenly(start, slides, text, speed, rotate):
    sign = start("--rotate", rotate, record=True, mode="54x96@60" if rotate % 180 else "96x54@60",
                 ini=f"{PLAYLIST}{TICKER}text = {text}\nscroll = {abs(speed)}\n")
    wait_visible(sign)
    sign.do("pause")
    until(lambda: len(centres(sign, rotate // 90)) > 20)
    seconds, pixels = numpy.diff(centres(sign, rotate // 90), axis=0).T
    # A frame that a busy machine presents late shows where the text was due, not where it is.
    error = abs(pixels - speed * seconds)
    assert numpy.median(error) < 0.04 and (error < 0.06).mean() > 0.6
    refreshes = (pixels / speed * 60)[pixels * speed > 0]
    assert abs(refreshes - refreshes.round()).max() < 0.15 and refreshes.min() > 0.8


def test_a_ticker_takes_new_words_at_the_end_of_a_pass(start, slides):
    sign = start(ini=f"{PLAYLIST}{TICKER}text = - - - - - - - -\nscroll = 240\n", record=True)
    wait_frame(sign, lambda pixels: ink(pixels).any())
    sign.do("overlay", "news", "text", "HHH")

    def heights():
        return [int(pixels[BAND, :, 2].any(axis=1).sum()) for _, pixels in sign.frames()]

    until(lambda: max(heights()) > 6)
    frames, new = sign.frames(), next(i for i, h in enumerate(heights()) if h > 6)
    # The dashes have left before the letters come in, and the band never goes.
    assert not ink(frames[new][1])[:48].any()
    old = max(i for i, h in enumerate(heights()[:new]) if h)
    assert not ink(frames[old][1])[48:].any()
    assert all(tuple(pixels[34, 0]) == (0, 0, 0) for _, pixels in frames[old:new])


def test_words_keep_clear_of_tickers(start, slides, tmp_path):
    def rows(*words):
        """The first and the last row that has words, which alone are so green."""
        if words:
            sign.do(*words, "--transition=cut", "--hold=forever", "--text-color=lime", "--wait")
        found = numpy.flatnonzero((sign.screenshot()[..., 1] > 100).any(axis=1))
        return found[0], found[-1]

    for name in "a", "b":
        solid(tmp_path / f"pairs/{name}.png", RED, (160, 110))
    ini = (f"{PLAYLIST}[playlist pairs]\nslide = pairs\npair = yes\ncaption-from = name\n"
           "caption-position = bottom-right\ntext-color = lime\nhold = forever\ntransition = cut\n"
           "[scene menu]\ntitle = Lunch\n" + "item = Tea | 2\n" * 20 + "text = Footer\n")
    # With no words they draw nothing, so a caption that strays under one is seen.
    tickers = ("[overlay low]\ntext =\nscroll = 60\nsize = 15%\nmargin = 12\n"
               "[overlay high]\ntext =\nscroll = 60\nfont = Sans 30\nposition = top\n")
    sign = start("--rotate=90", "--cache-file=none", ini=ini, mode="240x160@60")
    caption = "show", slides / "1.png", "--caption=Hello"
    assert rows(*caption)[1] > 192
    sign.ini.write_text(ini + tickers)
    sign.do("reload")
    for words in [caption, (*caption, "--motion=zoom-in"), ("show", "menu"),
                  (*caption, "--caption-position=top-left")]:
        top, bottom = rows(*words)
        assert 44 <= top and bottom < 192, words
    assert rows(*caption, "--overlays=no")[1] > 192
    sign.do("play", "pairs", "--wait")
    top, bottom = rows()
    assert top < 120 < bottom < 192


@pytest.mark.parametrize("rotate", [0, 90])
def test_words_keep_clear_of_logos_clocks_and_labels(start, slides, tmp_path, rotate):
    def words(*command):
        sign.do(*command, "--transition=cut", "--hold=forever", "--text-color=lime", "--wait")
        return sign.screenshot()[..., 1] > 100

    solid(tmp_path / "logo.png", BLUE, (40, 20))
    ini = PLAYLIST + "[scene menu]\ntitle = The Corner Café\n" + "item = Tea | 2\n" * 20
    # Neither they nor the slides have any green.
    overlays = ("[overlay logo]\nimage = logo.png\n"
                "[overlay clock]\nclock = %H%n%M\nbackground = blue\ntext-color = blue\n"
                "[overlay note]\ntext = Free wifi: ask at the counter for the password\n"
                "background = blue\ntext-color = blue\n")
    sign = start(f"--rotate={rotate}", ini=ini, mode="480x270@60")
    caption = "show", slides / "1.png", "--caption=Hello"
    short = words("text", "Hi", "--font=Sans 20")
    sign.ini.write_text(ini + overlays)
    sign.do("reload")
    sign.wait_status(lambda status: all(one["visible"] for one in status["overlays"]))
    assert (words("text", "Hi", "--font=Sans 20") == short).all()
    red, green, blue = sign.screenshot().transpose(2, 0, 1)
    covered = (blue > 150) & (green < 50)
    for name in "logo", "clock", "note":
        sign.do("overlay", name, "off")
    until(lambda: not (sign.screenshot()[..., 2] > 150).any())
    assert covered.sum() > 3000
    for command in [("show", "menu"), ("text", "Back in ten minutes, please wait by the door"),
                    caption, (*caption, "--caption-position=top-right")]:
        shown = words(*command)
        assert shown.any() and not (shown & covered).any(), command


@pytest.mark.parametrize("size, box", [("", (149, 10, 111, 28)), ("size = 12%", (28, 10, 232, 58))])
def test_a_wide_logo_keeps_to_its_corner_unless_it_has_a_size(start, slides, tmp_path, size, box):
    solid(tmp_path / "logo.png", YELLOW, (400, 100))
    sign = start(ini=f"{PLAYLIST}[overlay logo]\nimage = logo.png\n{size}", mode="270x480@60",
                 record=True)
    wait_frame(sign, lambda frame: box_of(frame, YELLOW))
    assert box_of(last_frame(sign), YELLOW) == box


def test_a_caption_stays_in_its_corner_beside_a_clock_in_the_other(start, slides):
    ini = PLAYLIST + "[overlay clock]\nclock = %M\nposition = bottom-left\ntext-color = blue\n"
    sign = start(ini=ini, mode="480x270@60")
    shown = []
    for overlays in "yes", "no":
        sign.do("show", slides / "1.png", "--caption=Hello", "--caption-position=bottom-right",
                f"--overlays={overlays}", "--text-color=lime", "--transition=cut", "--wait")
        shown.append(sign.screenshot()[:, 240:, 1] > 100)
    assert shown[0].any() and (shown[0] == shown[1]).all()


def test_a_long_ticker_needs_little_memory(start, slides, tmp_path):
    (tmp_path / "news.txt").write_text("".join(f"{n} " for n in range(12000)))
    sign = start(mode="96x600@60", ini=PLAYLIST + "[overlay news]\nsize = 100%\n"
                 "background = black\ntext-file = news.txt\nscroll = 4000\n")
    wait_visible(sign)
    sheets, most = set(), 0
    while len(sheets) < 3:
        with open(f"/proc/{sign.process.pid}/maps") as maps:
            sizes = {line.split()[4]: -int(begin, 16) + int(end, 16) for line in maps
                     if "/memfd:" in line for begin, end in [line.split()[0].split("-")]}
        sheets |= {inode for inode, size in sizes.items() if size > 3 << 20}
        most = max(most, sum(sizes.values()))
        count = sign.do("stats")["frames"]
        until(lambda: sign.do("stats")["frames"] > count + 5)
    assert most < 13 << 20


def test_two_machines_share_a_ticker_on_a_wall(start, slides):
    signs = [start("--wall", "2x1", "--tile", f"{tile},1", record=True,
                   ini=f"{PLAYLIST}{TICKER}text = Hi\nscroll = 200\n") for tile in (1, 2)]
    until(lambda: all(len(centres(sign)) > 45 for sign in signs))
    # When, by each frame, the text was at the wall's left edge: once in each pass.
    left, right = (centres(sign) @ [1, 1 / 200] + 96 * i / 200 for i, sign in enumerate(signs))
    assert sum(abs(right - when).min() < 0.003 for when in left) > 10


def test_the_clock_follows_the_wall_clock_and_the_locale(start, slides, clock):  # noqa: F811
    style = "size = 20\nmargin = 0\nbackground = black\nfont = Monospace 10\n"
    ini = (f"{PLAYLIST}[overlay clock]\nclock = %b %H:%M\n{style}"
           f"[overlay words]\ntext = -\nposition = bottom-left\n{style}"
           "[overlay lunch]\ntext = !\nposition = right\nsize = 12\nfrom = 12:00\nuntil = 13:00")
    clock.set("2027-03-01T11:58:00")
    sign = start(ini=ini, record=True, env={**clock.env, "LC_ALL": "de_DE.ISO-8859-1"})

    def reads(words):
        """Waits until the clock looks the same as a label with these words."""
        old = last_frame(sign)[34:]
        sign.do("overlay", "words", "text", words)
        return wait_frame(sign, lambda p: (p[34:] != old).any() and color_of(p[:20]) is None
                          and (p[:20] == p[34:]).all())

    first = reads("Mär 11:58")
    assert color_of(last_frame(sign)[21:33]) == RED
    clock.set("2027-03-01T11:59:58")
    index = reads("Mär 12:00")
    frames = sign.frames()
    while (frames[index - 1][1][:20] == frames[index][1][:20]).all():
        index -= 1
    # The shift is in whole seconds, so the minute begins when a second of the real clock does.
    shown = frames[index][0] / 1000 - time.monotonic() + time.time()
    assert -0.002 < (shown + 0.01) % 1 - 0.01 < 0.5
    wait_frame(sign, lambda pixels: color_of(pixels[21:33]) is None)
    for moment, words in [("2027-10-09T08:07:06", "Okt 08:07"), ("2026-12-31T23:00", "Dez 23:00")]:
        clock.set(moment)
        reads(words)
    assert all(color_of(pixels[:20]) is None for _, pixels in sign.frames()[first:])


def test_a_clock_with_seconds_draws_one_frame_for_each(start, slides):
    # So large that a sheet holds only the fewest faces, and has to be renewed all the time.
    sign = start(ini=PLAYLIST + "[overlay clock]\nclock = %S\nsize = 100%\nmargin = 0\n",
                 mode="600x400@60", record=True)
    first = wait_frame(sign, lambda pixels: color_of(pixels) is None and box_of(pixels, WHITE))

    def faces():
        frames = sign.frames()[first:]
        return [b for a, b in zip(frames, frames[1:]) if (a[1] != b[1]).any()]

    until(lambda: time.sleep(0.2) or len(faces()) >= 4)
    assert abs(numpy.median(numpy.diff([when for when, _ in faces()])) - 1000) < 20
    assert len(sign.frames()) - first <= 2 * len(faces()) + 1
