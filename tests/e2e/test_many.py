"""Several displays in one daemon, signs in step, and video walls."""
import itertools
import subprocess

import numpy
import pytest
from PIL import Image

from signs import BLUE, BUILD, GREEN, RED, until

TWO = """
[display left]
mode = 96x54@60
[display right]
mode = 54x96@50
rotate = 90
playlist = other
[playlist main]
slide = slides
hold = forever
transition = cut
[playlist other]
slide = slides/3.png
slide = slides/2.png
hold = forever
transition = cut
"""
LEFT, RIGHT = ("--display", "left"), ("--display", "right")


@pytest.fixture
def two(start, slides):
    sign = start(ini=TWO, mode=None)
    sign.wait_scene("3.png", *RIGHT)
    return sign


def test_each_display_has_its_own_show_and_takes_its_own_commands(two):
    assert (two.color(*LEFT), two.color(*RIGHT)) == (RED, BLUE)
    assert [(display["name"], display["display"]["refresh_hz"])
            for display in two.status()["displays"]] == [("left", 60), ("right", 50)]
    events = two.events()
    two.do("next", "--wait", *RIGHT)
    assert events.wait("transition-end")["display"] == "right"
    two.do("pause", *LEFT)
    assert (two.color(*LEFT), two.color(*RIGHT)) == (RED, GREEN)
    assert (two.status(*LEFT)["paused"], two.status(*RIGHT)["paused"]) == (True, False)
    two.do("power", "off", *RIGHT)
    assert (two.status(*LEFT)["state"], two.status(*RIGHT)["state"]) == ("showing", "off")


def test_a_command_without_a_display_goes_to_all(two):
    two.do("next", "--transition", "wipe-up", "--duration", "100ms", "--wait")
    assert (two.color(*LEFT), two.color(*RIGHT)) == (GREEN, GREEN)


def test_a_cue_for_all_does_not_wait_for_a_display_that_is_dark(two):
    two.do("power", "off", *LEFT)
    two.wait_status(lambda status: status["state"] == "off", *LEFT)
    own = two.do("next", "--after", "100ms", *LEFT)["id"]
    two.do("next", "--after", "200ms", "--wait")
    assert two.color(*RIGHT) == GREEN
    assert [cue["id"] for cue in two.do("cues")["cues"]] == [own]


def test_a_reload_adds_and_removes_displays(two):
    two.do("next", "--wait")
    two.do("next", "--after", "1h", *RIGHT)
    two.ini.write_text(TWO.replace("right", "third"))
    two.do("reload")
    two.wait_scene("3.png", "--display", "third")
    assert two.wait_scene("2.png", *LEFT) and "right" in two.refuse("status", *RIGHT)
    assert two.do("cues")["cues"] == []


def test_displays_of_one_size_share_their_slides(start, slides):
    def shared_memory(count):
        ini = "".join(f"[display d{number}]\n" for number in range(count))
        sign = start(slides / "1.png", ini=ini)
        until(lambda: all(display["state"] == "showing" for display in sign.status()["displays"]))
        return open(f"/proc/{sign.process.pid}/maps").read().count("memfd:lumad")
    assert shared_memory(3) == shared_memory(1) > 0


def test_daemons_started_at_different_times_change_together(start, slides):
    ini = ("[playlist p]\nslide = slides\nhold = 400ms\norder = shuffle\nsync = yes\n"
           "transition = fade, wipe-up, iris-open\n")
    signs = [start("--duration", "100ms", ini=ini) for _ in range(2)]
    signs[1].do("text", "Hello", "--hold", "130ms", "--wait")
    listeners = [sign.events() for sign in signs]
    seen = [[], []]

    def agreed():
        """On a busy machine one may be late for a slide; it is on time again for a later one."""
        for events, starts in zip(listeners, seen):
            starts.append(events.wait("transition-start"))
        return sum(abs(a["time_ms"] - b["time_ms"]) <= 1 and a["scene"] == b["scene"]
                   and a["transition"] == b["transition"] for a, b in itertools.product(*seen)) >= 4
    until(agreed)


@pytest.mark.parametrize("bezel, rotate", [((0, 0), 0), ((10, 6), 90)])
def test_four_tiles_make_one_large_render(start, tmp_path, bezel, rotate):
    width, height = 96, 54
    size = (2 * width + bezel[0], 2 * height + bezel[1])
    for seed in (1, 2):
        noise = numpy.random.default_rng(seed).integers(0, 256, (150, 300, 3), numpy.uint8)
        Image.fromarray(noise).save(tmp_path / f"{seed}.png")
    tiles = list(itertools.product((1, 2), repeat=2))
    ini = "[playlist p]\nslide = *.png\nhold = forever\n" + "".join(
        f"[display {column}{row}]\nwall = 2x2\ntile = {column}, {row}\nrotate = {rotate}\n"
        f"bezel = {bezel[0]}, {bezel[1]}\n" for column, row in tiles)
    sign = start(ini=ini, mode=f"{height}x{width}" if rotate else f"{width}x{height}")
    keys = ["--transition", "hearts", "--easing", "0:0, 0.000001:0.4, 0.999:0.4, 1:1"]
    (tmp_path / "out").mkdir()
    for progress in ("0", "0.5"):
        subprocess.run([BUILD / "lumafx", "render", "1.png", "2.png", "-o", "out/whole.png", *keys,
                        "--size", "%dx%d" % size, "--progress", progress], cwd=tmp_path, check=True)
        whole = numpy.asarray(Image.open(tmp_path / "out/whole.png").convert("RGB"))
        for column, row in tiles:
            x, y = (column - 1) * (width + bezel[0]), (row - 1) * (height + bezel[1])
            name = ("--display", f"{column}{row}")
            sign.wait_status(lambda status: status["state"] in ("showing", "transition"), *name)
            until(lambda: (sign.screenshot(*name) == whole[y:y + height, x:x + width]).all())
        sign.do("next", *keys, "--duration", "1h")


@pytest.mark.parametrize("keys, cause", [("wall = 2x2", "tile"), ("tile = 2,1", "wall"),
                                         ("wall = 2x1\ntile = 1,2", "2x1"), ("wall = 4", "ROWS")])
def test_a_screen_that_is_not_on_its_wall_shows_the_whole_picture(start, slides, keys, cause):
    sign = start(slides, ini=f"[display]\n{keys}\n")
    [error] = sign.status()["errors"]
    assert cause in error and sign.color() == RED
