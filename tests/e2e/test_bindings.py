"""[input] as far as it goes without a device. tests/vm/test_input.py presses the keys."""
import subprocess
from pathlib import Path

from signs import BUILD

PLAYLIST = "[playlist main]\nslide = slides\n"
MISTAKES = {
    "key-rihgt = next": "did you mean 'key-right'",
    "idel = 5s": "did you mean 'idle'",
    "doorbell = next": "which takes key-NAME",
    "key-a = nxet": 'unknown command "nxet"',
    "key-b = next --duration soon": "duration",
    "key-c = next --transition nope": "--transition",
    "key-d = goto 0": "goto",
    "key-e = play nope": 'there is no playlist "nope"',
    "key-f = power maybe": "maybe",
    "key-g = next --display side": "there is no [display side]",
    "key-h = next --after soon": "--after",
    "key-i = pause --at teatime": "--at",
    "key-j = show -": "no descriptor",
    'key-k = text "Back soon': "the closing quote is missing",
    "key-l = pause now": "pause takes no argument",
    "key-m = cancel it": "'it'",
    "long-press-time = 50ms": "at least 200ms",
    "on-idle = claer": 'unknown command "claer"',
    "idle = soon": "nor forever",
    "display = side": "there is no [display side]",
}


def check(folder, bindings):
    (folder / "check.ini").write_text(f"{PLAYLIST}[input]\n{bindings}")
    return subprocess.run([BUILD / "lumad", "--check", "-c", "check.ini"], cwd=folder, text=True,
                          capture_output=True)


def test_check_names_the_line_of_each_mistake(tmp_path, slides):
    result = check(tmp_path, "\n".join(MISTAKES))
    assert result.returncode == 1
    errors = result.stderr.splitlines()
    assert len(errors) == len(MISTAKES), errors
    for number, (error, (line, cause)) in enumerate(zip(errors, MISTAKES.items()), 4):
        assert f"check.ini:{number}: {line.split()[0]}: " in error and cause in error


def test_check_accepts_commands_with_their_options(tmp_path, slides):
    result = check(tmp_path, """
        KEY_PAGEDOWN = next --transition wipe-right --duration=2s --now
        key-1 = goto 1
        key-f5 = text "Back in 5; wait" --font="Serif Bold" --hold forever ; a comment
        button-right = show slides/1.png --at 2020-01-01T10:00
        tap-left = play main
        swipe-up = power off
        tap = none
        idle = forever""")
    assert (result.returncode, result.stderr) == (0, "")


def test_check_warns_of_what_has_no_effect(tmp_path, slides):
    result = check(tmp_path, "key-s = status\nkey-n = next --transition fade --angle 30")
    assert result.returncode == 0
    assert "check.ini:4: key-s: has no effect" in result.stderr
    assert "check.ini:5: key-n: --angle: " in result.stderr


def test_check_opens_the_files_that_bindings_show(tmp_path, slides):
    result = check(tmp_path, "key-1 = show gone.png\nkey-2 = next --transition lost.png")
    assert result.returncode == 1
    assert f"key-1: {tmp_path}/gone.png: " in result.stderr
    assert f"key-2: {tmp_path}/lost.png: " in result.stderr


def test_a_faulty_binding_is_in_status_and_stops_a_reload(start, slides):
    sign = start(ini=PLAYLIST + "[input]\nkey-right = nxet\n")
    error, = sign.status()["errors"]
    assert "lumad.ini:4: key-right: " in error
    assert sign.refuse("reload") == error


def test_a_headless_daemon_starts_no_input_thread(start, slides):
    def threads(sign):
        sign.do("next", "--wait", "--transition", "cut")
        return len(list(Path(f"/proc/{sign.process.pid}/task").iterdir()))

    bound = start(ini=PLAYLIST + "[input]\nkey-right = next\n")
    assert "no effect on a headless display" in bound.log
    assert threads(bound) == threads(start(ini=PLAYLIST))
