"""`pair = yes`. Each picture has a red of its own, so a frame tells which are on the screen."""
import itertools
import json
import os
from pathlib import Path

import pytest

import photos
from signs import until

PORTRAIT, LANDSCAPE = (27, 36), (48, 27)


def put(folder, number, size=PORTRAIT, **tags):
    path = folder / f"{number}.png"
    folder.mkdir(exist_ok=True)
    (folder / ".new").write_bytes(photos.png(color=(number * 10, 0, 200), size=size, **tags))
    return (folder / ".new").rename(path)


def pictures_in(pixels):
    """Their numbers, from left to right or from top to bottom."""
    height, width, _ = pixels.shape
    line = pixels[height // 2] if width > height else pixels[:, width // 2]
    return tuple(number for number, _ in itertools.groupby(
        round(int(red) / 10) for red, _, blue in line if blue > 190))


def slides_seen(sign):
    seen = (pictures_in(pixels) for _, pixels in sign.frames())
    return [slide for slide, _ in itertools.groupby(filter(None, seen))]


@pytest.fixture
def folder(tmp_path):
    """1, 3, 4 and 5 are portraits, 4 by its orientation; so is 7, which finds no partner."""
    folder = tmp_path / "photos"
    for number in 1, 3, 5, 7:
        put(folder, number)
    put(folder, 2, LANDSCAPE)
    put(folder, 4, PORTRAIT[::-1], tags={photos.ORIENTATION: 6})
    put(folder, 6, LANDSCAPE[::-1], tags={photos.ORIENTATION: 8})
    return folder


@pytest.fixture
def frame(start, folder):
    def start_frame(*options, hold="forever", **more):
        return start(folder, "--pair", "--cache-file", "none", "--transition", "cut", "--hold",
                     hold, *options, record=True, **more)
    return start_frame


def after(sign, *command):
    sign.do(*command, "--wait")
    return slides_seen(sign)[-1]


def test_commands_status_the_log_and_a_restart(frame, tmp_path):
    options = "--play-log", tmp_path / "log", "--state-file", tmp_path / "state"
    sign = frame(*options)
    assert [after(sign, "next") for _ in range(4)] == [(2,), (4, 5), (6,), (7,)]
    assert slides_seen(sign)[0] == after(sign, "next") == (1, 3)
    assert [after(sign, "prev") for _ in range(4)] == [(7,), (6,), (4, 5), (2,)]
    assert sign.status()["partner"] is None
    assert after(sign, "goto", "3.png") == (1, 3) and after(sign, "goto", "5") == (4, 5)
    status = sign.status()
    assert [Path(status[key]).name for key in ("scene", "partner")] == ["4.png", "5.png"]
    assert (status["index"], status["count"]) == (4, 7)
    sign.stop()
    last = [line for line in map(json.loads, (tmp_path / "log").open()) if "scene" in line][-1]
    assert (last["scene"], last["partner"]) == (status["scene"], status["partner"])
    sign = frame(*options)
    assert after(sign, "next") == (6,) and slides_seen(sign) == [(4, 5), (6,)]


def test_landscapes_are_stacked_on_a_portrait_screen(frame):
    sign = frame(mode="54x96@60")
    assert after(sign, "next") == (2, 6) and after(sign, "next") == (3,)


def test_a_shuffled_round_has_each_picture_once(frame):
    sign = frame("--shuffle")
    for _ in range(4 * 5 - 1):
        sign.do("next", "--wait")
    seen = slides_seen(sign)
    rounds = [seen[at:at + 5] for at in range(0, 20, 5)]
    assert all(sorted(each) == [(1, 3), (2,), (4, 5), (6,), (7,)] for each in rounds), seen


def test_a_new_file_leaves_the_pairs_as_they_are(frame, folder):
    sign = frame()
    assert after(sign, "goto", "4.png") == (4, 5)
    put(folder, 8)
    (folder / "1.png").unlink()
    until(lambda: sign.slides()[0] == "2.png" and sign.slides()[-1] == "8.png", "the listing")
    assert after(sign, "next") == (6,) and slides_seen(sign) == [(1, 3), (4, 5), (6,)]


def test_a_picture_that_has_had_its_turn_pairs_in_the_next_round(frame, folder):
    sign = frame()
    assert after(sign, "goto", "7.png") == (7,)
    put(folder, 8)
    put(folder, 9, LANDSCAPE)
    until(lambda: len(sign.slides()) == 9, "the listing")
    for _ in range(7):
        sign.do("next", "--wait")
    assert slides_seen(sign)[1:] == [(7,), (8,), (9,), (1, 3), (2,), (4, 5), (6,), (7, 8)]


@pytest.mark.parametrize("broken, left", [(1, 3), (3, 1)])
def test_a_picture_that_fails_leaves_its_partner(frame, folder, broken, left):
    path = folder / f"{broken}.png"
    data = path.read_bytes()
    at = data.index(b"IDAT") + 4
    path.write_bytes(data[:at] + b"\xff\xff" + data[at + 2:])
    sign = frame()
    assert after(sign, "next") == (2,) and slides_seen(sign) == [(left,), (2,)]
    assert [problem["subject"] for problem in sign.status()["problems"]] == [str(path)]
    assert f"skipped {path}: " in sign.log and "partner" not in sign.log
    assert after(sign, "prev") == (left,) and sign.scene() == f"{left}.png"


def test_each_picture_has_its_own_caption(frame, folder):
    put(folder, 1, tags={photos.DESCRIPTION: "short"})
    put(folder, 3, tags={photos.DESCRIPTION: "much longer words"})
    sign = frame("--caption-from", "description", "--caption-position", "top-left",
                 mode="480x270@60")
    sign.wait_scene("1.png")
    words = sign.frames()[-1][1][:, :, 1] > 128
    left, right = words[:, :240].any(0).sum(), words[:, 240:].any(0).sum()
    assert 0 < 2 * left < right


def test_signs_in_step_agree_on_order_and_pairs(frame, folder):
    for path in folder.iterdir():
        os.utime(path, (0, 10**9 + int(path.stem)))
    signs = [frame("--sync", "--order", "taken", hold="300ms", env={"TZ": zone})
             for zone in ("UTC", "Asia/Tokyo")]
    streams = [sign.events() for sign in signs]
    starts = [[stream.wait("transition-start") for _ in range(7)] for stream in streams]
    met = [(one, other) for one in starts[0] for other in starts[1]
           if abs(one["time_ms"] - other["time_ms"]) < 20]
    assert met and all((one["scene"], one.get("partner")) == (other["scene"], other.get("partner"))
                       for one, other in met)
    assert set(slides_seen(signs[0])) == {(1, 3), (2,), (4, 5), (6,), (7,)}


def test_files_whose_own_settings_differ_stay_alone(frame, folder):
    (folder / "slides.ini").write_text("[1.png]\nfit = cover\n[7.png]\nfit = cover\n"
                                       "[3.png]\nbackground = navy\n[4.png]\nenabled = no\n")
    sign = frame()
    assert [after(sign, "next") for _ in range(5)] == [(2,), (3,), (5,), (6,), (1, 7)]
