"""The cafe, the photo frame and the web page of docs/recipes.md."""
import functools
import http.server
import os
import re
import shutil
import subprocess
import threading

import pytest

import photos
from signs import BLUE, BUILD, GREEN, PATIENCE, RED, ROOT, until

EXAMPLES = ROOT / "conf/examples"
MODE = "320x180@60"


@pytest.fixture
def cafe(start, tmp_path):
    def start_cafe(christmas):
        shutil.copytree(EXAMPLES / "cafe", tmp_path / "cafe")
        settings = tmp_path / "cafe/slides.ini"
        dates = "01-01..12-31" if christmas else "2001-12-01..2001-12-26"
        settings.write_text(settings.read_text().replace("12-01..12-26", dates))
        sign = start(ini=(EXAMPLES / "cafe.ini").read_text(), mode=MODE)
        sign.do("pause")
        return sign
    return start_cafe


def test_the_cafe_plays_its_promotion_after_every_third_slide(cafe):
    sign = cafe(christmas=False)
    played = {}
    order = []
    for _ in range(8):
        sign.do("next", "--transition", "cut", "--wait")
        order.append(sign.scene())
        played[order[-1]] = sign.status()["remaining_ms"]
    assert played == {"coffee.svg": 10000, "opening-hours.svg": 30000, "menu": 20000,
                      "promotion.svg": 10000}
    first = order.index("promotion.svg")
    assert [n for n, name in enumerate(order) if name == "promotion.svg"] == [first, first + 4]
    assert sign.status()["problems"] == []


def test_the_cafe_has_its_logo_clock_and_ticker_over_the_christmas_slide(cafe):
    sign = cafe(christmas=True)
    sign.do("goto", "christmas", "--transition", "cut", "--wait")
    sign.wait_status(lambda status: [o["visible"] for o in status["overlays"]] == [True] * 3)
    wine = (0x6e, 0x16, 0x20)
    until(lambda: sign.screenshot()[-12:].max() > 200, "the news")
    screen = sign.screenshot()
    assert tuple(screen[10, 160]) == wine
    assert (screen[:30, -30:] == (0xf6, 0xe7, 0xcf)).all(axis=2).sum() > 100
    assert screen[:30, :50].min(axis=2).max() > 200


def test_the_photo_frame_pairs_captions_and_dims(start, tmp_path):
    (tmp_path / "photos").mkdir()
    for name, year, color, size in [("a", 2021, RED, (64, 36)), ("b", 2019, GREEN, (32, 36)),
                                    ("c", 2020, BLUE, (32, 36))]:
        tags = {photos.TAKEN: f"{year}:05:12 10:00:00"}
        (tmp_path / f"photos/{name}.jpg").write_bytes(photos.jpeg(tags, color, size))
    ini = (EXAMPLES / "photo-frame.ini").read_text()
    forecast = tmp_path / "frame.ini"
    forecast.write_text(ini)
    check = subprocess.run([BUILD / "lumad", "--check", "-c", forecast], text=True,
                           capture_output=True)
    assert (check.returncode, check.stderr) == (0, "")
    assert check.stdout.count("23:00:00  [schedule night] power off") == 7

    # Whatever the time is now, it is evening.
    evening = re.sub(r"(?m)^(from|until) = .*\n", "", ini.partition("[schedule night]")[0])
    sign = start("--cache-file", "none", ini=evening, mode=MODE, record=True)
    assert sign.wait_scene("b.jpg")["partner"].endswith("c.jpg")
    assert sign.slides() == ["b.jpg", "c.jpg", "a.jpg"]
    screen = sign.screenshot()
    for left, color in (0, GREEN), (160, BLUE):
        assert abs(screen[60, left + 80].astype(int) - color).max() < 8
        assert screen[150:, left + 80:left + 160].min(axis=2).max() > 150, "its date"
    until(lambda: abs(int(sign.frames()[-1][1][60, 80, 1]) - 70) < 4, "35% of the green")


def test_a_web_page_becomes_a_slide_and_outlasts_its_server(start, tmp_path):
    for folder in "site", "slides", "bin":
        (tmp_path / folder).mkdir()
    (tmp_path / "site/index.html").write_text('<body style="background: rgb(0, 200, 0)">')
    # As root, which tests may be, Chromium has no sandbox. It needs no other host.
    (tmp_path / "bin/chromium").write_text(
        f'#!/bin/sh\nexec {shutil.which("chromium")} --no-sandbox --disable-gpu --disable-quic '
        '--no-first-run --disable-background-networking --disable-component-update '
        '--disable-sync "$@"\n')
    (tmp_path / "bin/chromium").chmod(0o755)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    sign = start(tmp_path / "slides", "--transition", "cut", "--fit", "stretch")

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()

        def photograph(page):
            command = [EXAMPLES / "web-page.sh", f"http://127.0.0.1:{server.server_port}/{page}",
                       tmp_path / "slides/page.png", "640,360"]
            env = {**os.environ, "PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "no_proxy": "*"}
            return subprocess.run(command, env=env, timeout=3 * PATIENCE).returncode

        try:
            assert photograph("") == 0
            until(lambda: sign.color() == GREEN)
            before = (tmp_path / "slides/page.png").read_bytes()
            assert photograph("missing") != 0
        finally:
            server.shutdown()
    assert [path.read_bytes() for path in (tmp_path / "slides").iterdir()] == [before]


def test_each_recipe_has_settings_that_lumad_takes(start, tmp_path):
    """The indented blocks of one recipe are one lumad.ini, but for the cafe's slides.ini."""
    recipes = (ROOT / "docs/recipes.md").read_text().split("\n## ")
    files = ["".join(block for block in re.findall("```ini\n(.*?)```", recipe, re.S)
                     if ".png]" not in block) for recipe in recipes]
    assert len([text for text in files if text]) == 4
    sign = start("--cache-file", "none", ini="", ready=False)
    for text in filter(None, files):
        sign.ini.write_text(re.sub("/srv/|/media/", f"{tmp_path}/", text))
        sign.do("reload")
