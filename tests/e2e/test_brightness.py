"""The brightness, read from the presented frames. A folder stands in for the backlight here;
tests/vm/test_vm_backlight.py has the kernel's."""
import json
import os
import subprocess

import numpy
import pytest

from signs import BUILD, GREEN, RED, until
from test_cues import INI, NIGHT, clock, library  # noqa: F401

EVENING = "[schedule evening]\nfrom = 20:00\nuntil = 7:00\nbrightness = 30%\n"


def dimmed(color, percent):
    return numpy.array(color) * percent / 100


def shows(sign, color, percent):
    until(lambda: abs(sign.frames()[-1][1] - dimmed(color, percent)).max() <= 1,
          f"{color} at {percent}%")


def light_of(status):
    return status["brightness"], status["brightness_mode"], status["brightness_by"]


class Backlight:
    def __init__(self, folder, steps=255):
        self.folder, self.file = folder, folder / "brightness"
        self.ini = f"[display]\nbacklight = {folder}\n"
        folder.mkdir()
        (folder / "max_brightness").write_text(f"{steps}\n")
        self.file.write_text("77\n")

    def reaches(self, value):
        until(lambda: self.file.read_text() == f"{value}\n", f"the backlight to be at {value}")


@pytest.fixture
def backlight(tmp_path):
    return Backlight(tmp_path / "panel")


def test_the_pixels_are_dimmed_once_through_transitions_and_not_for_an_alert(sign):
    events = sign.events()
    assert light_of(sign.status()) == (100, "auto", None)
    sign.do("brightness", "50%")
    assert light_of(events.wait("brightness")) == (50, "manual", "pixels")
    shows(sign, RED, 50)
    assert sign.color() == RED

    first = len(sign.frames())
    sign.do("next", "--transition", "fade", "--duration", "10s")
    until(lambda: len(sign.frames()) > first + 2, "the fade")
    sign.do("goto", "2", "--now", "--wait", "--transition", "wipe-right")
    shows(sign, GREEN, 50)
    assert all(abs(pixels.sum(axis=2) - 100.0).max() <= 3 for _, pixels in sign.frames()[first:])

    sign.do("show", sign.folder / "slides/1.png", "--alert")
    assert (sign.frames()[-1][1] == RED).all() and sign.status()["brightness"] == 100
    assert "alert" in sign.do("brightness", "20")["warnings"][0]
    sign.do("clear", "--wait")
    assert sign.status()["brightness"] == 20 and sign.frames()[-1][1].max() == 40

    remote = sign.connect()
    remote.ask("restrict")
    assert remote.ask("brightness", "auto", "--after", "20ms")["id"]
    events.wait("brightness", brightness_mode="auto")
    until(lambda: sign.frames()[-1][1].max() == 200, "full brightness")

    for typed in "0%", "0", "off":
        assert "power" in sign.refuse("brightness", typed)
    for typed in "101%", "0.3", "1", "-10%", "+10%", "dark", "":
        assert "1% to 100%" in sign.refuse("brightness", typed)
    assert light_of(sign.status()) == (100, "auto", "pixels")


def test_a_schedule_dims_and_hides_no_other(start, slides, clock):  # noqa: F811
    clock.set("1970-01-01T21:00")
    late = "[schedule late]\nfrom = 19:00\nuntil = 23:00\nplaylist = other\nbrightness = 60%\n"
    sign = start(ini=INI + late + NIGHT + EVENING, record=True,
                 env={**clock.env, "WALL_SYNCHRONIZED": "1"})
    status = sign.status()
    assert status["brightness"] == 100 and status["problems"][0]["kind"] == "clock"

    clock.set("2031-01-01T19:59:59")
    sign.do("resume")  # stands in for the kernel's notice of the step
    until(lambda: sign.frames()[-1][1].max() == 60, "the evening to begin by itself")
    assert sign.status()["playlist"] == "other"

    check = subprocess.run([BUILD / "lumad", "--check", "-c", sign.ini], capture_output=True,
                           text=True, env={**os.environ, **clock.env}).stdout
    assert "19:00:00  [schedule late] playlist other, 1 slide; brightness 60%\n" in check
    assert "20:00:00  [schedule late] playlist other, 1 slide; [schedule evening] bright" in check
    assert "23:00:00  [schedule night] power off\n" in check

    clock.set("2031-01-01T23:30")
    sign.do("brightness", "80%")
    assert light_of(sign.wait_status(lambda now: now["state"] == "off"))[:2] == (80, "manual")
    sign.do("brightness", "auto")
    assert sign.status()["brightness"] == 30


def test_a_restart_keeps_it_from_the_first_frame(start, slides, tmp_path):
    sign = start(ini=INI)
    sign.do("brightness", "25%")
    sign.do("brightness", "auto", "--at", "2099-01-01T06:00")
    sign.stop()
    assert json.loads((tmp_path / "state").read_text())["displays"][0]["brightness"] == 25
    sign = start(ini=INI, record=True)
    assert (sign.frames()[0][1] == dimmed(RED, 25)).all()
    assert sign.do("cues")["cues"][0]["command"] == "brightness"


def test_the_backlight_is_full_whenever_the_screen_is_not_ours(start, slides, backlight):
    sign = start(ini=INI + backlight.ini, record=True)
    assert backlight.file.read_text() == "77\n"
    for command, value in [("brightness 1%", 3), ("brightness 40%", 102), ("release", 255),
                           ("acquire", 102), (f"show {slides}/1.png --alert", 255), ("clear", 102)]:
        sign.do(*command.split())
        backlight.reaches(value)
    assert light_of(sign.status()) == (40, "manual", "backlight")
    assert all(pixels.max() == 200 for _, pixels in sign.frames())
    sign.stop()
    assert backlight.file.read_text() == "255\n"


def test_a_backlight_that_a_crash_left_dim_is_put_right(start, slides, backlight):
    start(ini=INI + backlight.ini + "[schedule past]\ndates = 2001-01-01\nbrightness = 30%\n")
    backlight.reaches(255)


def test_the_pixels_make_up_for_a_backlight_that_fails(start, slides, backlight):
    sign = start(ini=INI + backlight.ini, record=True)
    sign.do("brightness", "50%")
    backlight.reaches(128)
    backlight.file.unlink()
    sign.do("brightness", "25%")
    shows(sign, RED, 50)
    status = sign.status()
    assert light_of(status) == (25, "manual", "pixels") and status["health"] == "ok"

    sign.do("brightness", "auto")
    problem, = sign.wait_status(lambda now: now["problems"])["problems"]
    assert problem["kind"] == "display" and str(backlight.folder) in problem["message"]
    assert sign.log.count("dimming the pixels instead") == 1
    backlight.file.touch()
    backlight.reaches(255)
    sign.wait_status(lambda now: now["health"] == "ok")
    shows(sign, RED, 100)


def test_a_backlight_that_hangs_holds_up_nothing(start, slides, backlight):
    backlight.file.unlink()
    os.mkfifo(backlight.file)
    sign = start(ini=INI + backlight.ini, record=True)
    try:
        sign.do("brightness", "50%")
        sign.do("next", "--wait")
        shows(sign, GREEN, 50)
    finally:
        reader = os.open(backlight.file, os.O_RDONLY | os.O_NONBLOCK)
    shows(sign, GREEN, 100)
    sign.stop()
    assert os.read(reader, 100) == b"128\n255\n"
    os.close(reader)


def test_a_backlight_that_can_only_switch_is_left_alone(start, slides, tmp_path):
    switch = Backlight(tmp_path / "gpio", steps=1)
    sign = start(ini=INI + switch.ini + "[schedule always]\nbrightness = 50\n", record=True)
    shows(sign, RED, 50)
    assert switch.file.read_text() == "77\n"


def test_overlays_are_dimmed_too_and_a_screenshot_is_not(start, slides):
    logo = "[overlay logo]\nimage = slides/2.png\nposition = center\nsize = 50%\n"
    sign = start(ini=INI + logo + "[schedule always]\nbrightness = 25%\n", record=True)
    until(lambda: (sign.frames()[-1][1][27, 48] == dimmed(GREEN, 25)).all(), "the dimmed logo")
    assert all((pixels[0, 0] == dimmed(RED, 25)).all() for _, pixels in sign.frames())
    shot = sign.screenshot()
    assert (tuple(shot[27, 48]), tuple(shot[0, 0])) == (GREEN, RED)
