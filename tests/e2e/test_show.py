"""Playing a folder or an ini file, and moving about in it."""
import subprocess

import numpy
import pytest
from PIL import Image

from signs import BLUE, BUILD, GREEN, PATIENCE, RED, SIZE, WHITE, color_of, solid, until


def test_a_folder_plays_in_order_and_is_never_black(start, slides):
    sign = start(slides, "--hold", "50ms", "--duration", "100ms", record=True)
    until(lambda: sign.do("stats")["transitions"] >= 4)
    sign.stop()
    colors = [color_of(pixels) for _, pixels in sign.frames()]
    assert [c for c in colors if c in (RED, GREEN, BLUE)][:5] == [RED, GREEN, BLUE, RED, GREEN]
    assert all(abs(sum(color) - 200) <= 3 for color in colors)


def test_status_describes_the_show(sign, slides):
    status = sign.status()
    assert status["scene"] == str(slides / "1.png")
    assert (status["state"], status["paused"], status["errors"]) == ("showing", False, [])
    assert (status["index"], status["count"], status["remaining_ms"]) == (1, 3, None)
    assert status["display"] == {"backend": "headless", "connector": "HEADLESS-1", "width": 96,
                                 "height": 54, "refresh_hz": 60, "rotate": 0}


def test_the_tuned_kernel_is_the_default(start, slides):
    flags = open("/proc/cpuinfo").read().split()
    best = [name for flag, name in [("avx2", "avx2"), ("sse2", "sse2"), ("asimd", "neon"),
                                    ("neon", "neon")] if flag in flags] + ["none"]
    assert start(slides).status()["simd"] == best[0]
    assert start(slides, "--simd", "none").status()["simd"] == "none"


def test_next_prev_and_goto(sign):
    for words, color, index in [(["next"], GREEN, 2), (["goto", 3], BLUE, 3), (["next"], RED, 1),
                                (["prev"], BLUE, 3)]:
        sign.do(*words, "--wait")
        assert color_of(sign.frames()[-1][1]) == sign.color() == color
        assert sign.status()["index"] == index
    assert "has 3" in sign.refuse("goto", 4)
    assert sign.do("stats")["transitions"] == 4


def test_a_still_slide_draws_nothing(sign):
    for _ in range(50):
        sign.status()
    sign.screenshot()
    assert sign.do("stats")["frames"] == len(sign.frames()) == 1


def test_a_wipe_runs_left_to_right_and_ends_exactly(sign):
    sign.do("next", "--transition", "wipe-right", "--duration", "1s", "--softness=0", "--wait")
    shares = []
    for _, pixels in sign.frames():
        green = (pixels == GREEN).all(axis=2)
        assert (green | (pixels == RED).all(axis=2)).all()
        assert (numpy.diff(green.astype(int), axis=1) <= 0).all()
        shares.append(green.mean())
    assert shares == sorted(shares) and shares[0] == 0 and shares[-1] == 1
    assert any(0 < share < 1 for share in shares)


def test_a_mask_file_orders_the_change(sign, tmp_path):
    mask = numpy.zeros(SIZE[::-1], numpy.uint8)
    mask[:27] = 255
    Image.fromarray(mask).save(tmp_path / "mask.png")
    assert sign.ctl("next", "--transition", "mask.png", "--duration", "1s", "--wait",
                    cwd=tmp_path).returncode == 0
    assert (RED, GREEN) in [(color_of(p[:27]), color_of(p[27:])) for _, p in sign.frames()]


def test_a_transition_list_is_used_in_turn(start, slides):
    sign = start(slides, "--hold", "forever", "--transition", "wipe-up, fade", "--duration", "20ms")
    events = sign.events()
    for name in ["wipe-up", "fade", "wipe-up"]:
        sign.do("next")
        assert events.wait("transition-start")["transition"] == name


def test_a_bad_file_is_named_once_and_skipped(start, slides):
    (slides / "2.png").write_text("not a picture")
    sign = start(slides, "--hold", "20ms", "--transition", "cut", record=True)
    until(lambda: sign.do("stats")["transitions"] >= 6)
    assert {color_of(pixels) for _, pixels in sign.frames()} == {RED, BLUE}
    assert sign.log.count("2.png") == sign.do("stats")["skipped"] == 1
    assert "2.png" in sign.refuse("goto", 2, "--wait")


def test_only_bad_files_give_the_fallback_and_no_spinning(start, tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.jpg").write_text("not a picture")
    sign = start(tmp_path, "--hold", "10ms")
    assert sign.scene() == "fallback" and sign.screenshot().mean() > 10
    assert "no slide that can play" in sign.refuse("next", "--wait")
    assert sign.do("stats")["skipped"] == 3 and not sign.loaders()


def test_show_comes_back_to_where_the_playlist_was(sign, tmp_path):
    events = sign.events()
    sign.do("next")
    sign.do("show", solid(tmp_path / "bell.png", WHITE), "--hold", "50ms")
    for name in ["2.png", "bell.png", "2.png"]:
        assert events.wait("transition-end")["scene"].endswith(name)
    assert sign.color() == GREEN


def test_an_ini_file_with_scenes(start, slides):
    sign = start(ini="""
        [playlist main]
        slide = welcome
        slide = slides/3.png
        hold = forever
        transition = mine
        [scene welcome]
        background = #fff
        [transition mine]
        base = iris-open
        duration = 50ms
    """)
    assert (sign.scene(), sign.color(), sign.slides()) == ("welcome", WHITE, ["welcome", "3.png"])
    sign.do("next", "--wait")
    assert sign.color() == BLUE
    sign.do("show", "welcome", "--wait")
    assert sign.color() == WHITE


def test_a_typo_is_reported_and_the_sign_comes_up(start, slides):
    sign = start(ini="[playlist main]\nslide = slides\nfit = zoom\n")
    [error] = sign.status()["errors"]
    assert f"{sign.ini}:3:" in error and "fit" in error and "cover" in error
    assert error in sign.log and sign.color() == RED


@pytest.mark.parametrize("rotate", [90, 180, 270])
def test_rotation_turns_the_panel_and_not_the_screenshot(start, tmp_path, rotate):
    size = SIZE if rotate == 180 else SIZE[::-1]
    upright = numpy.random.default_rng(1).integers(0, 256, (size[1], size[0], 3), numpy.uint8)
    Image.fromarray(upright).save(tmp_path / "1.png")
    solid(tmp_path / "2.png", GREEN, size)
    sign = start(tmp_path, "--rotate", rotate, "--hold", "forever", record=True)
    assert (sign.screenshot() == upright).all()
    sign.do("next", "--transition", "wipe-right", "--softness", 0, "--wait")
    seen = [numpy.rot90(pixels, rotate // 90) for _, pixels in sign.frames()]
    assert (seen[0] == upright).all()
    assert any(color_of(p[:, :1]) == GREEN and (p[:, -1] == upright[:, -1]).all() for p in seen)


def test_a_margin_frames_the_slide_in_the_background(start, slides):
    shot = start(slides, "--margin", 5, "--background", "white", "--fit", "stretch").screenshot()
    assert color_of(shot[5:-5, 5:-5]) == RED
    assert color_of(shot[:5]) == color_of(shot[:, -5:]) == WHITE


def test_the_demo_plays_every_built_in_once(tmp_path):
    (tmp_path / "log.ini").write_text("[daemon]\nplay-log = played\n")
    subprocess.run([BUILD / "lumad", "--demo", "--once", "--backend", "headless", "--mode", "64x36",
                    "--hold", "0", "--duration", "0", "--socket", "s", "-c", "log.ini"],
                   cwd=tmp_path, check=True, timeout=4 * PATIENCE)
    names = subprocess.check_output([BUILD / "lumafx", "list"], text=True).splitlines()
    played = (tmp_path / "played").read_text()
    assert all(f'"demo-{line.split()[0]}"' in played for line in names)


@pytest.mark.parametrize("program", ["lumad", "lumactl", "lumafx"])
def test_help_version_and_bad_usage(program):
    def run(*words):
        return subprocess.run([BUILD / program, *words], capture_output=True, text=True)
    assert run("--help").returncode == 0 and "Usage" in run("--help").stdout
    assert run("--version").stdout.startswith(program + " ")
    wrong = run("--nonsense")
    assert wrong.returncode == 2 and "nonsense" in wrong.stderr
