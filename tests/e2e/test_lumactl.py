"""lumactl and the socket, as someone uses them who has not read the manual."""
import json
import re
import shutil
import signal
import socket
import subprocess

from signs import BLUE, BUILD, GREEN, PATIENCE, RED, WHITE, solid, until

INI = "[playlist main]\nslide = slides\nhold = forever\ntransition = cut\n"


def lumactl(*words):
    return subprocess.run([BUILD / "lumactl", *words], capture_output=True, text=True,
                          timeout=PATIENCE)


def test_help_fits_on_a_screen_and_names_every_command():
    overview = lumactl("--help").stdout
    assert lumactl("help").stdout == overview
    lines = overview.splitlines()
    assert len(lines) < 24 and max(map(len, lines)) < 80
    commands = re.findall(r"^  ([a-z-]+)", lumactl("help", "commands").stdout, re.MULTILINE)
    assert len(commands) > 20
    for command in set(commands) - {"subscribe", "restrict", "notice"}:
        assert re.search(rf"(^ |,) {command}\b", overview, re.MULTILINE), command
    for command in commands:
        page = lumactl("help", command)
        assert page.returncode == 0 and page.stdout.startswith("Usage: lumactl")
        assert max(map(len, page.stdout.splitlines())) <= 80, command


def test_a_commands_help_has_its_own_options():
    assert lumactl("show", "--help").stdout == lumactl("help", "show").stdout
    for command, has, lacks in [("show", "--alert", "--socket"), ("next", "--hold", "--alert"),
                                ("clear", "--wait", "--hold"), ("power", "--at", "--wait")]:
        page = lumactl("help", command).stdout
        assert f"  {has} " in page and f"  {lacks} " not in page


def test_wrong_guesses_get_the_fix():
    for words, fix in [
        ("nxet", "did you mean 'next'?"), ("help nxet", "did you mean 'next'?"),
        ("off", "power off"), ("alert Fire", "--alert"), ("xyzzy", "the commands are next,"),
        ("next --hodl 3", "lumactl help next"), ("--hold 5s next", "the command comes first"),
        ("next --after 18:30", "--at"),
    ]:
        result = lumactl(*words.split())
        assert result.returncode == 2 and fix in result.stderr, words


def test_other_names_and_numbers(start, slides):
    sign = start(ini=INI)
    assert sign.ctl("previous", "--wait").returncode == 0
    assert sign.color() == BLUE
    sign.control.socket.sendall(b'["goto", 2, "--duration", 0.05, "--wait"]\n')
    assert sign.control.read()["ok"] and sign.color() == GREEN
    assert "--after" in sign.refuse("next", "--at", "5m")
    assert "6am or 6pm" in sign.refuse("next", "--at", "6")
    assert sign.do("next", "--at", "noon")["id"]


def test_goto_takes_a_name(start, slides, tmp_path):
    solid(slides / "Summer sale.png", WHITE)
    solid(slides / "more/1.png", (9, 9, 9))
    sign = start(ini=INI + "slide = hello\nslide = old\n[scene hello]\nbackground = navy\n"
                           "[scene old]\nbackground = red\ndates = ..2020-01-01\n")
    for words, color in [(["3.png"], BLUE), (["summer", "sale"], WHITE), (["Hello"], (0, 0, 128)),
                         (["more/1.png"], (9, 9, 9)), ([slides / "2.png"], GREEN)]:
        sign.do("goto", *words, "--wait")
        assert sign.color() == color
    assert sign.ctl("goto", "./1.png", "--wait", cwd=slides).returncode == 0
    for name, cause in [("1.png", "more of the path"), ("ale.png", "has no slide"),
                        ("old", "outside its dates"), ("0", "whole number")]:
        assert cause in sign.refuse("goto", name)
    assert sign.color() == RED


def verdict(sign, *words):
    result = sign.ctl("health", *words, text=True)
    return result.returncode, result.stdout


def test_health_is_a_monitoring_plugin(start, slides):
    sign = start(ini=INI)
    assert verdict(sign) == (0, "OK - no problems\n")

    (slides / "2 a|b\n.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(100))
    until(lambda: sign.do("next", "--wait") and sign.status()["health"] == "warning")
    status, report = verdict(sign)
    assert status == 1 and len(report.splitlines()) == 1
    assert report.startswith(f"WARNING - file {slides}/2 a\\x7cb\\x0a.png: ")
    assert f"problems: file {slides}/2 a" in sign.ctl("status", text=True).stdout
    status, report = verdict(sign, "--json")
    assert status == 1 and json.loads(report)["problems"] == sign.status()["problems"]

    shutil.rmtree(slides)
    sign.wait_status(lambda now: now["health"] == "failing")
    status, report = verdict(sign)
    assert status == 2 and report.startswith("CRITICAL - ") and str(slides) in report

    status, report = verdict(sign, "--display", "nowhere")
    assert status == 3 and report.startswith("UNKNOWN - ") and "nowhere" in report
    assert verdict(sign, "--nonsense")[0] == 3


def test_a_daemon_that_is_frozen_or_down_is_critical(start, slides):
    sign = start(ini=INI)
    sign.process.send_signal(signal.SIGSTOP)
    assert verdict(sign) == (2, f"CRITICAL - daemon {sign.socket}: the daemon does not answer\n")
    sign.stop()
    status, report = verdict(sign)
    assert status == 2 and "no daemon answers" in report
    assert json.loads(verdict(sign, "--json")[1])["health"] == "failing"


def test_a_change_waits_for_a_working_daemon_but_not_for_a_frozen_one(start, slides):
    frozen, working = start(ini=INI), start(ini=INI)
    frozen.process.send_signal(signal.SIGSTOP)
    command = [BUILD / "lumactl", "--socket", working.socket, "next", "--after", "1h", "--wait"]
    with subprocess.Popen(command) as patient:
        try:
            until(lambda: working.do("cues")["cues"])
            result = frozen.ctl("next")
            assert result.returncode == 3 and b"does not answer" in result.stderr
            assert patient.poll() is None
        finally:
            patient.kill()


def test_health_does_not_wait_behind_a_full_backlog(tmp_path_factory):
    path = str(tmp_path_factory.mktemp("s") / "s")
    with socket.socket(socket.AF_UNIX) as server, socket.socket(socket.AF_UNIX) as first:
        server.bind(path)
        server.listen(0)
        first.connect(path)
        assert lumactl("--socket", path, "health").returncode == 2


def test_settings_are_printed_as_sections(start, slides, tmp_path):
    (tmp_path / "lumad-web.ini").write_text("[playlist]\nfit = cover\n")
    printed = start(ini="[playlist]\nslide = slides\n").ctl("settings", text=True).stdout
    assert printed.endswith(f"\n[playlist main]\nfit = cover\nslide = {slides} ; fixed\n")
