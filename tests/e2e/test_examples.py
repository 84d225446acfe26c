"""The files in conf/examples, against the real daemon."""
import contextlib
import os
import signal
import subprocess
import sys
import time

import pytest

from signs import BLUE, BUILD, GREEN, PATIENCE, RED, ROOT, SIZE, WHITE, solid, until

EXAMPLES = ROOT / "conf/examples"
CORNER = 0, SIZE[0] - 1


class Shell:
    """Runs scripts with lumactl on PATH, and with stand-ins for other programs before it."""

    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        (folder / "bin").mkdir()

    def fake(self, name, body):
        (self.folder / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.folder / "bin" / name).chmod(0o755)

    def lines(self, name):
        path = self.folder / name
        return path.read_text().splitlines() if path.exists() else []

    def spawn(self, sign, *command, **variables):
        env = {**os.environ, **variables, "LUMAD_SOCKET": str(sign.socket),
               "PATH": f"{self.folder}/bin:{BUILD}:{os.environ['PATH']}"}
        with open(self.folder / "output", "w") as output:
            process = subprocess.Popen(command, env=env, cwd=self.folder, stdout=output,
                                       start_new_session=True)
        self.stack.callback(self.end, process)
        return process

    @staticmethod
    def end(process):
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@pytest.fixture
def shell(tmp_path):
    with contextlib.ExitStack() as stack:
        yield Shell(tmp_path, stack)


def zone_at(hour):
    """A time zone in which it is now half past this hour."""
    behind = int(time.time() - hour * 3600 - 1800) % 86400
    return f"SHOP{behind // 3600}:{behind // 60 % 60:02}"


@pytest.fixture
def menu(tmp_path):
    for meal, color in ("breakfast", RED), ("lunch", GREEN), ("evening", BLUE):
        solid(tmp_path / meal / "menu.png", color)
    return (EXAMPLES / "menu-board.ini").read_text()


@pytest.mark.parametrize("hour, color", [(7, RED), (12, GREEN), (20, BLUE), (0, BLUE)])
def test_menu_board_follows_the_time_of_day(start, menu, hour, color):
    sign = start(ini=menu, env={"TZ": zone_at(hour)})
    assert sign.wait_scene("menu.png")["errors"] == []
    assert sign.color() == color


def test_menu_board_is_dark_at_night(tmp_path, menu):
    (tmp_path / "menu.ini").write_text(menu)
    check = subprocess.run([BUILD / "lumad", "--check", "-c", tmp_path / "menu.ini"], text=True,
                           capture_output=True, env={**os.environ, "TZ": zone_at(12)})
    assert (check.returncode, check.stderr) == (0, "")
    assert check.stdout.count("01:00:00  [schedule shut] power off") == 7


def test_museum_kiosk_leads_to_each_page_and_back_and_then_to_its_loop(start, tmp_path):
    (tmp_path / "museum-kiosk").symlink_to(EXAMPLES / "museum-kiosk")
    ini = (EXAMPLES / "museum-kiosk.ini").read_text().replace("600ms", "50ms")
    sign = start(ini=ini, mode="192x108@60")

    def tap(x, y, color, leads_to):
        """The button must be painted where it takes the tap."""
        assert tuple(sign.screenshot()[y, x]) == color
        assert sign.do("tap", x / 192, y / 108)["button"]
        sign.wait_scene(leads_to)

    night, card, cream = (0x10, 0x20, 0x2b), (0x1d, 0x35, 0x44), (0xf7, 0xef, 0xdf)
    assert sign.wait_scene("1.svg")["errors"] == []
    tap(5, 5, night, "menu")
    assert sign.do("tap", 0.5, 0.1)["command"] is None
    for column, page in enumerate(["fossils", "oceans", "space", "minerals"]):
        tap(14 + 43 * column, 91, card, f"{page}.svg")
        tap(41, 88, cream, "menu")
    sign.ini.write_text(ini.replace("idle = 60s", "idle = 100ms"))
    sign.do("reload")
    sign.wait_status(lambda status: "/attract/" in status["scene"])


def test_doorbell_shows_the_visitor_or_words_and_goes_back(sign, shell, tmp_path):
    solid(tmp_path / "the visitor.png", WHITE)
    (tmp_path / "broken.jpg").write_text("no picture")
    events = sign.events()

    def ring(*snapshot, hold="forever"):
        assert shell.spawn(sign, EXAMPLES / "doorbell.sh", *snapshot, HOLD=hold).wait(PATIENCE) == 0
        events.wait("transition-end")
        return sign.screenshot()

    picture = ring("the visitor.png")
    assert tuple(picture[CORNER]) == WHITE and (picture != WHITE).any()
    for snapshot in ["broken.jpg"], ["missing.jpg"], []:
        assert tuple(ring(*snapshot)[CORNER]) == (0, 0, 128)
    ring(hold="100ms")
    sign.wait_scene("1.png")


def test_listener_reports_slides_across_a_restart(start, slides, shell):
    (slides / "2.png").write_text("no picture")
    sign = start(slides, "--hold", "forever", "--duration", "100ms")
    shell.spawn(sign, sys.executable, EXAMPLES / "listen.py")
    until(lambda: "listening" in shell.lines("output"))
    sign.do("next", "--wait")
    until(lambda: f"shown: '{slides}/3.png'" in shell.lines("output"))
    sign.ask("show", slides / "gone.png", "--wait")
    until(lambda: shell.lines("output")[-1].startswith(f"skipped: '{slides}/gone.png': "))

    sign.stop()
    start(slides, socket_path=sign.socket)
    until(lambda: shell.lines("output").count("listening") == 2)


def test_attract_loop_lends_the_screen_until_the_program_dies(sign, shell, tmp_path):
    """Taps are faked here. tests/vm/test_input.py runs the script with a touch screen."""
    os.mkfifo(tmp_path / "taps")
    shell.fake("lumactl", f'[ "$2" = events ] && exec cat taps\nexec "{BUILD}/lumactl" "$@"')
    shell.fake("kiosk", 'echo $$ >>kiosks; exec sleep "$1"')
    shell.spawn(sign, EXAMPLES / "attract-loop.sh", "kiosk", "600")
    for visit, death in enumerate([signal.SIGTERM, signal.SIGKILL], 1):
        (tmp_path / "taps").write_text(
            '{"event":"input","time_ms":1,"input":"tap","command":"none","dropped":false}\n' * 2)
        until(lambda: len(shell.lines("kiosks")) == visit, "the kiosk's program")
        assert sign.status()["state"] == "released"
        os.kill(int(shell.lines("kiosks")[-1]), death)
        sign.wait_scene("1.png")
        assert sign.color() == RED
    assert len(shell.lines("kiosks")) == 2
