"""Folders, ini files and schedules that change while the show runs."""
import datetime
import os
import shutil
import signal
import subprocess

import numpy
import pytest
from PIL import Image

from signs import BLUE, BUILD, GREEN, PATIENCE, RED, ROOT, WHITE, color_of, solid, until

QUICK = ("--hold", "forever", "--transition", "cut")


def test_files_come_go_and_change(sign, slides):
    sign.do("next", "--wait")
    solid(slides / "0.png", WHITE)
    (slides / "3.png").rename(slides / "10.png")
    until(lambda: sign.slides() == ["0.png", "1.png", "2.png", "10.png"])
    assert (sign.scene(), sign.status()["index"]) == ("2.png", 3)
    solid(slides / "2.png", WHITE)
    until(lambda: sign.color() == WHITE)
    (slides / "2.png").unlink()
    sign.wait_scene("10.png")
    assert sign.color() == BLUE


def test_from_no_file_to_one_to_two(start, tmp_path):
    (tmp_path / "new").mkdir()
    sign = start(tmp_path / "new", "--hold", "10ms", "--transition", "cut")
    assert sign.scene() == "fallback"
    solid(tmp_path / "new/a.png", RED)
    sign.wait_scene("a.png")
    sign.screenshot()
    assert sign.do("stats")["transitions"] == 1
    events = sign.events()
    solid(tmp_path / "new/b.png", GREEN)
    events.wait("transition-end", scene="b.png")


def test_an_emptied_folder_gives_the_fallback_and_a_missing_one_keeps_the_picture(start, tmp_path):
    for name in ("emptied", "missing"):
        solid(tmp_path / name / "a.png", RED)
    missing = start(tmp_path / "missing", *QUICK)
    emptied = start(*QUICK, ini="[display]\nfallback = f\n[scene f]\nbackground = white\n"
                                "[playlist p]\nslide = emptied\n")
    (tmp_path / "missing").rename(tmp_path / "elsewhere")
    missing.wait_status(lambda status: status["count"] == 0)
    (tmp_path / "emptied/a.png").unlink()
    emptied.wait_scene("f")
    assert (emptied.color(), missing.color()) == (WHITE, RED)
    solid(tmp_path / "missing/b.png", GREEN)
    missing.wait_scene("b.png")


def test_a_missing_source_does_not_keep_anothers_deleted_slide_up(start, slides):
    sign = start(*QUICK, ini="[playlist p]\nslide = never-mounted\nslide = slides\n")
    for slide in slides.iterdir():
        slide.unlink()
    sign.wait_scene("fallback")


def test_a_scene_leaves_with_its_deleted_image(start, slides):
    sign = start(*QUICK, ini="[playlist p]\nslide = s\n[scene s]\nimage = slides/1.png\n")
    (slides / "1.png").unlink()
    sign.wait_scene("fallback")
    solid(slides / "1.png", GREEN)
    sign.wait_scene("s")
    assert sign.color() == GREEN


def test_a_folder_swapped_by_symlink_or_made_again(start, tmp_path):
    solid(tmp_path / "v1/a.png", RED)
    solid(tmp_path / "v2/a.png", GREEN)
    (tmp_path / "live").symlink_to("v1")
    sign = start(tmp_path / "live", *QUICK)
    (tmp_path / "next").symlink_to("v2")
    (tmp_path / "next").rename(tmp_path / "live")
    until(lambda: sign.color() == GREEN)
    shutil.rmtree(tmp_path / "v2")
    solid(tmp_path / "v2/b.png", BLUE)
    until(lambda: sign.color() == BLUE)


def test_a_half_copied_file_plays_once_it_is_whole(start, tmp_path):
    Image.new("RGB", (960, 540), WHITE).save(tmp_path / "whole.jpg")
    data = (tmp_path / "whole.jpg").read_bytes()
    solid(tmp_path / "live/a.png", RED)
    sign = start(tmp_path / "live", "--hold", "10ms", "--transition", "cut", record=True)
    events = sign.events()
    with open(tmp_path / "live/b.jpg", "wb", buffering=0) as copy:
        copy.write(data[:len(data) // 2])
        solid(tmp_path / "live/c.png", RED)
        events.wait("transition-end", scene="c.png")
        assert {color_of(pixels) for _, pixels in sign.frames()} == {RED}
        copy.write(data[len(data) // 2:])
    events.wait("transition-end", scene="b.jpg")
    assert {color_of(pixels) for _, pixels in sign.frames()} == {RED, WHITE}


@pytest.mark.parametrize("kind, sparse", [("jpg", False), ("gif", False), ("jpg", True),
                                          ("webp", True), ("bmp", True), ("tiff", True),
                                          ("ppm", True)])
def test_a_copy_that_sets_the_size_first_plays_once_it_is_whole(sign, tmp_path, kind, sparse):
    path = tmp_path / f"copy.{kind}"
    noise = numpy.random.default_rng(1).integers(100, 255, (216, 384, 3), numpy.uint8)
    Image.fromarray(noise).save(path)
    data = path.read_bytes()
    with open(path, "wb", buffering=0) as copy:
        copy.write(data[:len(data) // 2].ljust(0 if sparse else len(data), b"\0"))
        copy.truncate(len(data))
        assert path.name in sign.refuse("show", path, "--wait")
    path.write_bytes(data + bytes(5000))
    sign.do("show", path, "--wait")


@pytest.mark.parametrize("covered", [False, True])
def test_a_picture_that_is_gone_at_a_new_size_gives_way_to_the_fallback(start, slides, covered):
    ini = "[playlist main]\nslide = slides\nhold = forever\ntransition = cut\n"
    sign = start("--duration", "50ms", ini=ini, mode=None)
    if covered:
        sign.do("cover", "--wait")
    slides.rename(slides.with_name("away"))
    sign.wait_status(lambda status: status["count"] == 0)
    sign.ini.write_text(ini + "[display]\nmode = 64x48\n")
    sign.do("reload")
    if covered:
        sign.do("reveal", "--wait")
    sign.wait_scene("fallback")
    assert sign.screenshot().shape == (48, 64, 3)
    slides.with_name("away").rename(slides)
    until(lambda: sign.scene() in ("1.png", "2.png"))


def test_a_curtain_opens_although_the_fallbacks_image_has_gone(start, tmp_path):
    image = solid(tmp_path / "closed.png", RED)
    ini = "[scene closed]\nimage = closed.png\n[playlist main]\nslide = none\n"
    ini += "[display]\nfallback = closed\n"
    sign = start("--duration", "50ms", ini=ini)
    sign.do("cover", "--wait")
    image.unlink()
    sign.ini.write_text(ini + "rotate = 90\n")
    sign.do("reload")
    sign.do("reveal", "--wait")
    sign.wait_scene("fallback")


@pytest.mark.parametrize("as_message", [False, True])
def test_a_reload_reads_the_image_of_a_message_or_the_fallback_again(start, tmp_path, as_message):
    solid(tmp_path / "closed.png", RED)
    sign = start(*QUICK, ini="[display]\nfallback = closed\n[scene closed]\nimage = closed.png\n"
                             "[playlist main]\nslide = none\n")
    if as_message:
        sign.do("show", "closed", "--wait")
    solid(tmp_path / "closed.png", GREEN)
    sign.do("reload")
    until(lambda: sign.color() == GREEN)


def test_what_is_listed_and_in_which_order(start, tmp_path):
    for name in [b"Slide10.png", b"Slide2.png", b"._x.jpg", b"Thumbs.db", b"@eaDir/t.png",
                 b"z\xff.png"]:
        solid(os.fsencode(tmp_path) + b"/live/" + name, GREEN if b"z" in name else RED)
    sign = start(tmp_path / "live", *QUICK)
    assert sign.slides() == ["Slide2.png", "Slide10.png", "z\ufffd.png"]
    sign.do("goto", 3, "--wait")
    assert sign.color() == GREEN


def test_reload_keeps_the_position_and_refuses_a_bad_file(start, slides):
    ini = "[playlist p]\nslide = slides\nhold = forever\ntransition = cut\n"
    sign = start(ini=ini)
    sign.do("next", "--wait")
    sign.ini.write_text(ini + "hold = soon\n")
    assert f"{sign.ini}:5:" in sign.refuse("reload")
    assert sign.status()["errors"] and sign.status()["remaining_ms"] is None

    sign.ini.write_text("[scene s]\ntext = hi\n" + ini.replace("slide =", "slide = s\nslide ="))
    sign.do("reload")
    status = sign.status()
    assert (status["index"], status["count"], status["errors"]) == (3, 4, [])
    assert sign.do("stats")["frames"] == 2

    events = sign.events()
    sign.ini.write_text(ini + "[display]\nmargin = 10\nbackground = white\n")
    sign.process.send_signal(signal.SIGHUP)
    events.wait("reloaded")
    until(lambda: tuple(sign.screenshot()[0, 0]) == WHITE)
    assert tuple(sign.screenshot()[27, 48]) == GREEN


def test_reload_can_change_the_mode(start, slides):
    ini = "[playlist p]\nslide = slides\nhold = forever\n[display]\nmode = %s\n"
    sign = start(ini=ini % "96x54", mode=None)
    sign.ini.write_text(ini % "192x108")
    sign.do("reload")
    sign.wait_status(lambda s: s["state"] == "showing" and s["display"]["width"] == 192)
    assert sign.screenshot().shape == (108, 192, 3) and sign.color() == RED


def noon_zone():
    """The environment of a zone in which it is about midday."""
    return {"TZ": f"XXX{datetime.datetime.now(datetime.timezone.utc).hour - 12:+d}"}


def test_a_schedule_starts_by_itself_and_play_overrides_it(start, slides):
    env = noon_zone()
    ini = ("[playlist day]\nslide = slides/1.png\n[playlist late]\nslide = slides/2.png\n"
           "[schedule s]\nplaylist = late\nfrom = %s\nuntil = 23:00\n")
    sign = start(ini=ini % "22:00", env=env)
    assert sign.status()["playlist"] == "day"
    events = sign.events()
    soon = datetime.datetime.now(datetime.timezone.utc) + datetime.timedelta(seconds=2)
    soon -= datetime.timedelta(hours=int(env["TZ"][3:]))
    sign.ini.write_text(ini % f"{soon:%H:%M:%S}")
    sign.do("reload")
    events.wait("playlist", playlist="late")
    assert events.wait("transition-start", scene="2.png")["transition"] == "fade"
    sign.do("play", "day", "--wait")
    assert sign.color() == RED
    sign.do("play", "--wait")
    assert sign.color() == GREEN


def check(folder, ini):
    (folder / "check.ini").write_text(ini)
    return subprocess.run([BUILD / "lumad", "--check", "-c", folder / "check.ini"], text=True,
                          capture_output=True, timeout=PATIENCE,
                          env={**os.environ, **noon_zone()})


def test_check_prints_the_week(tmp_path, slides):
    run = check(tmp_path, "[playlist day]\nslide = slides\n[playlist bar]\nslide = slides/1.png\n"
                          "[schedule b]\nplaylist = bar\ndays = fri\nfrom = 16:00\nuntil = 01:00\n"
                          "[schedule night]\npower = off\nfrom = 02:00\nuntil = 06:00\n")
    lines = run.stdout.splitlines()
    assert run.returncode == 0 and not run.stderr
    assert sum("02:00:00" in line and "power off" in line for line in lines) == 7
    [bar] = [index for index, line in enumerate(lines) if "playlist bar, 1 slide" in line]
    assert "Fri" in lines[bar] and "16:00:00" in lines[bar]
    assert "Sat" in lines[bar + 1] and "01:00:00  playlist day, 3 slides" in lines[bar + 1]


def test_check_passes_the_shipped_file_and_a_bare_library(tmp_path):
    assert check(tmp_path, (ROOT / "conf/lumad.ini").read_text()).returncode == 0
    assert check(tmp_path, "[transition t]\nmask = iris\n").returncode == 0


def test_check_reports_every_fault_at_once(tmp_path, slides):
    (tmp_path / "bad.png").write_text("junk")
    run = check(tmp_path, "[playlist p]\nslide = nowhere\nhodl = 1\n[scene s]\nimage = bad.png\n"
                          "[transition t]\nmask = gone.png\nsoftness = 9\n")
    assert run.returncode == 1
    for cause in ["check.ini:2: slide: ", "nowhere", "check.ini:3: hodl", "check.ini:5: image: ",
                  "bad.png", "check.ini:7: mask: ", "gone.png", "check.ini:8: softness"]:
        assert cause in run.stderr


def test_a_reload_renews_a_scene_that_is_up_as_a_message(start, slides):
    ini = f"[playlist]\nslide = {slides}\ntransition = cut\n[scene notice]\n"
    sign = start(ini=ini + "background = red\n")
    sign.do("show", "notice", "--hold", "forever", "--wait")
    events = sign.events()
    sign.ini.write_text(ini + "background = white\n")
    sign.do("reload")
    events.wait("transition-end", scene="notice")
    assert sign.color() == WHITE and sign.status()["remaining_ms"] is None

    skipped = sign.do("stats")["skipped"]
    sign.ini.write_text(ini + "image = missing.png\n")
    sign.do("reload")
    assert "missing.png" in events.wait("skipped", scene="notice")["error"]
    assert sign.color() == WHITE and sign.scene() == "notice"
    assert sign.do("stats")["skipped"] == skipped + 1
