"""`order = taken`, and the cache that keeps the dates."""
import os
import subprocess
import time
from pathlib import Path

import pytest

import photos
from heif_grid import box
from photos import TAKEN
from signs import color_of, until


def taken(second):
    return {TAKEN: time.strftime("%Y:%m:%d %H:%M:%S", time.gmtime(second))}


def write(path, data, modified=None):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    if modified:
        os.utime(path, (modified, modified))


@pytest.fixture
def frame(start, tmp_path):
    def start_frame(*options, env=(), **more):
        return start(tmp_path / "photos", "--order", "taken", "--transition", "cut", *options,
                     env={"CACHE_DIRECTORY": str(tmp_path / "cache"), "TZ": "UTC", **dict(env)},
                     **more)
    return start_frame


def test_photos_and_videos_play_by_their_dates_else_by_the_files(frame, tmp_path):
    folder, noon = tmp_path / "photos", 1557662400  # 2019-05-12 12:00 UTC, 21:00 in Tokyo
    write(folder / "z.jpg", photos.jpeg(taken(-500_000_000)))
    write(folder / "y.png", photos.png(taken(noon + 8 * 3600)))
    for name, minute in ("x.mp4", 0), ("w.mkv", 10):
        subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=gray:64x36:d=1:r=5",
                        "-metadata", f"creation_time=2019-05-12T12:{minute:02}:00Z", folder / name],
                       check=True)
    write(folder / "v.jpg", photos.jpeg({TAKEN: "0000:00:00 00:00:00"}), modified=noon + 1200)
    write(folder / "u.mov", box(b"ftyp", b"qt  ") + box(b"mdat", b"data") +
          photos.iphone_index("2019-05-12T21:30:00+0900", "words"))
    write(folder / "t.jpg", photos.jpeg(taken(noon + 10 * 3600)), modified=1)
    sign = frame("--hold", "forever", env={"TZ": "Asia/Tokyo"})
    expected = "z.jpg y.png x.mp4 w.mkv v.jpg u.mov t.jpg".split()
    until(lambda: sign.slides() == expected, "the order")
    write(folder / "z.jpg", photos.jpeg(taken(noon + 11 * 3600)))
    until(lambda: sign.slides() == expected[1:] + ["z.jpg"], "the new date")


def test_many_photos_never_go_back_while_their_dates_arrive(frame, tmp_path):
    count = 1500
    ranks = [number * 37 % count for number in range(count)]
    for number, rank in enumerate(ranks):
        write(tmp_path / f"photos/{number}.png",
              photos.png(taken(10**9 + rank), color=(rank >> 8, rank & 255, 99), size=(16, 9)))
    sign = frame("--hold", "20ms", record=True)
    expected = [f"{number}.png" for number in sorted(range(count), key=ranks.__getitem__)]
    until(lambda: sign.slides() == expected, "the order")
    events = sign.events()
    events.wait("transition-end"), events.wait("transition-end")
    colors = [color_of(pixels) for _, pixels in sign.frames()]
    shown = [color[0] << 8 | color[1] for color in colors if color[2] == 99]
    assert len(set(shown)) > 2 and shown == sorted(shown)


def test_the_cache_spares_reading_and_is_harmless_when_damaged(frame, tmp_path):
    for name, second in ("a", 3), ("b", 1), ("c", 2):
        write(tmp_path / f"photos/{name}.jpg", photos.jpeg(taken(10**9 + second)))
    # A file that has only just been written gets another version at the next scan.
    until(lambda: time.time() > (tmp_path / "photos/c.jpg").stat().st_ctime + 0.05)
    cache = tmp_path / "cache/photos"

    def run():
        """Whether it read a date, which makes it write the cache."""
        before = cache.exists() and (cache.stat().st_ino, cache.stat().st_mtime_ns)
        sign = frame("--hold", "forever")
        until(lambda: sign.slides() == ["b.jpg", "c.jpg", "a.jpg"], "the order")
        assert sign.status()["health"] == "ok"
        sign.stop()
        return (cache.stat().st_ino, cache.stat().st_mtime_ns) != before

    assert run() and not run()
    whole = cache.read_bytes()
    for damaged in whole[:-20], whole[:56] + b"\xff" + whole[57:59] + b"\x7f" + whole[60:]:
        cache.write_bytes(damaged)
        assert run() and cache.read_bytes() == whole


def test_the_cache_is_the_users_without_the_service_and_can_be_turned_off(frame, tmp_path):
    write(tmp_path / "photos/a.jpg", photos.jpeg())
    env = {"CACHE_DIRECTORY": "", "XDG_CACHE_HOME": "", "HOME": str(tmp_path / "home")}
    frame("--cache-file", "none", env=env).stop()
    assert not Path(env["HOME"]).exists()
    frame(env=env)
    until(Path(env["HOME"], ".cache/lumad/photos").exists, "the cache")
