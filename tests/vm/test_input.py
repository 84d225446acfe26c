"""Keys, buttons and touch through the kernel, udev and libinput."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from guest import AS_SERVICE, LUMACTL, MODETEST, SMALL, SOCKET, Sign, await_modetest, matching
from hands import DRIVERS, Device, Ear, click, press, set_keys
from machine import until
from uinput import KEY_POWER, KEY_RIGHT

pytestmark = pytest.mark.drivers(*DRIVERS)

WITH_INPUT = f"{AS_SERVICE},input"
ON_CONSOLE = "/usr/bin/setsid -cw sh -c 'exec \"$@\"' </dev/tty1 -"


def start(vm, bindings, prefix=WITH_INPUT, **display):
    sign = Sign(vm, SMALL, {"mode": "640x480", **display}, prefix=prefix,
                more=f"[input]\n{bindings}\n")
    sign.await_state("showing")
    assert sign.ask("status")["errors"] == []
    return sign


def rewrite(sign, old, new):
    ini = sign.folder / "lumad.ini"
    ini.write_text(ini.read_text().replace(old, new))
    sign.ask("reload")


def open_devices(sign, after="true"):
    # ls fails for a descriptor that is closed under it.
    listing = sign.machine.run(f"{after}; ls -l /proc/{sign.process.pid}/fd || true")
    assert "socket:" in listing
    return re.findall(r"/dev/input/\S+", listing)


class Prompt:
    """Reads lines from a terminal, as login does."""

    def __init__(self, vm, number=1):
        self.vm = vm
        self.process = vm.spawn(f"sh -c 'echo ready; exec cat' </dev/tty{number}")
        until(lambda: self.process.output, "the prompt")

    def await_only(self, key):
        """Types this key and Enter. Nothing must have come before."""
        press(self.vm, key, "ret")
        until(lambda: key in self.process.output.removeprefix("ready\n"), "the typed line")
        assert self.process.output.split()[1:] == [key]
        self.process.stop()


def test_keys_and_buttons_run_their_commands(vm):
    sign = start(vm, """
        key-pagedown = next
        key-1 = show "slides/0.png" --hold forever
        key-s = screenshot
        key-n = next --now
        key-p = pause
        idle = 1s
        button-right = toggle-pause
        tap-left = power off
        tap-right = power auto""")
    ear = Ear(vm).await_devices()
    press(vm, "ctrl-c", "pgdn")
    assert [ear.next()["input"] for _ in range(2)] == ["key-leftctrl", "key-c"]
    event = ear.next()
    assert (event["input"], event["command"], event["dropped"]) == ("key-pagedown", "next", False)
    sign.await_slide(1)
    sign.await_state("showing")
    press(vm, "s", "x", "1")
    assert [ear.next()["command"] for _ in range(3)][:2] == ["screenshot", None]
    sign.await_slide(0)
    sign.await_state("showing")

    sign.ask("next --duration 10m")
    sign.await_state("transition")
    press(vm, "pgdn", "1")
    assert ear.next()["dropped"] and ear.next()["dropped"]
    assert sign.ask("status")["queued"] == 0
    press(vm, "n")
    assert not ear.next()["dropped"]
    sign.await_state("showing")

    sign.ask(f"show /run/share/{sign.folder.name}/slides/1.png --alert")
    press(vm, "n", "p")
    assert ear.next()["dropped"] and ear.next()["dropped"]
    status = sign.ask("status")
    assert status["alert"] and not status["paused"]
    sign.ask("clear --wait")

    # Of two pauses, only the one from the screen ends by itself.
    click(vm, "right")
    press(vm, "x")
    assert [ear.next()["input"] for _ in range(2)] == ["button-right", "key-x"]
    resumed, = until(lambda: ear.events("resumed"), "the show to go on")
    before = [event for event in ear.presses() if event["time_ms"] < resumed["time_ms"]]
    assert resumed["time_ms"] - before[-1]["time_ms"] >= 1000
    sign.ask("pause")
    press(vm, "p")
    assert ear.next()["command"] == "pause"

    click(vm, "left", x=0.1)
    sign.await_state("off")
    click(vm, "left", x=0.9)
    sign.await_state("showing")

    count = f"cat /proc/{sign.process.pid}/task/*/status | grep ctxt_switches"
    until(lambda: len(set(vm.run(f"{count}; echo =; sleep 1; {count}").split("=\n"))) == 1,
          "a second in which no thread wakes")
    assert sign.ask("status")["paused"]
    assert sign.process.stop() == 0


def test_touch_is_hotplugged_calibrated_and_turned_and_ends_the_attract_loop(vm):
    names = ["tap", "tap-left", "tap-right", "swipe-left", "swipe-down"]
    sign = start(vm, "".join(f"{name} = none\n" for name in names))
    ear = Ear(vm).await_devices()
    # This screen is wired back to front, and udev knows.
    vm.run("""
        mkdir -p /run/udev/rules.d
        echo 'ATTRS{name}=="touch", ENV{LIBINPUT_CALIBRATION_MATRIX}="-1 0 1 0 1 0"' \
            >/run/udev/rules.d/99-touch.rules
        udevadm control --reload""")
    screen = Device(vm, "touch")
    vm.run("rm /run/udev/rules.d/99-touch.rules; udevadm control --reload")
    until(lambda: screen.node in open_devices(sign), "the touch screen")
    ear.await_devices()

    def gesture(*points):
        screen.draw(*points)
        return ear.next()["input"]

    assert gesture((0.5, 0.5), (0.51, 0.5)) == "tap"
    assert gesture((0.9, 0.5)) == "tap-left"
    assert gesture((0.3, 0.5), (0.5, 0.5), (0.7, 0.5)) == "swipe-left"
    # The picture's left is now at the panel's top, and its bottom at the panel's left.
    rewrite(sign, "[display main]", "[display main]\nrotate = 90")
    assert gesture((0.5, 0.1)) == "tap-left"
    assert gesture((0.3, 0.5), (0.7, 0.5)) == "swipe-down"

    rewrite(sign, "rotate = 90", "")
    shutil.copy(Path(__file__).parents[2] / "conf/examples/attract-loop.sh", vm.share)
    vm.run("ln -sfn /proc/self/fd /dev/fd")
    loop = vm.spawn(f"env PATH=/run/build:$PATH LUMAD_SOCKET={SOCKET} /bin/bash attract-loop.sh "
                    f"sh -c 'echo $$; exec {MODETEST}'")
    until(lambda: loop.output or screen.draw((0.5, 0.5)), "the kiosk's program")
    await_modetest(vm)
    assert not open_devices(sign)
    vm.run(f"kill -KILL {loop.output.split()[0]}")
    sign.await_slide(0)
    ear.await_devices()

    screen.process.stop()
    until(lambda: screen.node not in open_devices(sign), "the unplugging")
    ear.await_devices()


def test_a_kiosk_in_portrait_follows_a_finger(vm):
    # The viewer sees 480x640, with a picture of 400x500 in the middle.
    sign = Sign(vm, (400, 500), {"mode": "640x480", "rotate": 90}, prefix=WITH_INPUT, more="""
        [button open]
        scene = 0.png
        area = 40, 50, 160, 100
        command = show slides/1.png --hold forever --transition push-left --duration 200ms
        [button back]
        scene = 1.png
        area = 50%, 80%, 50%, 20%
        command = clear
        [button lamp]
        area = 0, 300, 100, 50
        command = none""")
    menu, page = (np.rot90(np.pad(pixels, [(70, 70), (40, 40), (0, 0)]), -1)
                  for pixels in sign.slides)

    def on_panel(x, y):
        """From the picture's pixels to fractions of the panel as it is scanned out."""
        return 1 - (70 + y) / 640, (40 + x) / 480

    def tap(x, y):
        finger.draw(on_panel(x, y))
        return ear.next()

    sign.await_picture(menu)
    finger = Device(vm, "touch")
    until(lambda: finger.node in open_devices(sign), "the touch screen, for buttons alone")
    ear = Ear(vm).await_devices()

    # A button is lit while the finger is down, and not for ever. However late, lifting it is a tap.
    finger.draw(on_panel(50, 325), lift=False)
    rows, columns = until(lambda: (lit := ~matching(vm.screen("virtio"), menu)).any()
                          and lit.nonzero(), "the highlight")
    assert (columns.min(), columns.max(), rows.min(), rows.max()) == (220, 269, 40, 139)
    sign.await_picture(menu)
    assert not ear.presses()
    finger.lift()
    event = ear.next()
    assert (event["input"], event["button"]) == ("tap", "lamp")
    assert (event["x"], event["y"]) == pytest.approx((90 / 480, 395 / 640), abs=0.003)

    for beside in (35, 100), (205, 100), (100, 45), (100, 155):
        assert tap(*beside)["button"] is None
    finger.draw(on_panel(190, 100), on_panel(120, 100), on_panel(50, 100))
    assert ear.next()["input"] == "swipe-left"
    sign.await_picture(menu)
    assert tap(45, 55)["button"] == "open"
    sign.await_picture(page)
    sign.await_state("showing")
    click(vm, "left", *on_panel(395, 495))
    assert [ear.next().get("button") for _ in range(2)] == [None, "back"]
    sign.await_picture(menu)

    sign.ask(f"show /run/share/{sign.folder.name}/slides/1.png --hold forever --duration 5s")
    sign.await_state("transition")
    assert tap(300, 450)["deferred"]
    until(lambda: [Path(event["scene"]).name for event in ear.events("transition-end")]
          == ["1.png", "0.png"] * 2, "the page to come and go")
    sign.await_picture(menu)

    rewrite(sign, "[button open]", "[input]\nlong-press = show slides/1.png --hold forever\n"
            "on-idle = clear\nidle = 10m\n[button open]")
    finger.draw(on_panel(100, 100), lift=False)
    assert ear.next()["input"] == "long-press"
    sign.await_picture(page)
    finger.lift()
    assert tap(300, 200)["button"] is None
    rewrite(sign, "idle = 10m", "idle = 1s")
    assert ear.next()["input"] == "on-idle"
    sign.await_picture(menu)
    assert sign.process.stop() == 0


def test_a_double_tap_does_not_press_the_page_that_a_cut_has_brought(vm):
    sign = start(vm, """
        [button open]
        scene = 0.png
        area = 0, 0, 50%, 50%
        command = next --transition cut
        [button back]
        scene = 1.png
        area = 0, 0, 50%, 50%
        command = prev --transition cut
        [button leaf]
        area = 50%, 0, 50%, 50%
        command = next --transition cut""")
    finger = Device(vm, "touch")
    until(lambda: finger.node in open_devices(sign), "the touch screen")
    ear = Ear(vm).await_devices()

    def double_tap(x):
        """The second tap's event, if it came in time and after the cut: the guest may be slow."""
        sign.ask("goto 1 --transition cut --wait")
        finger.draw((0.5, 0.9))
        ear.next()
        finger.draw((x, 0.25))
        finger.draw((x, 0.25))
        first, second = ear.next(), ear.next()
        cut = until(lambda: [event["time_ms"] for event in ear.events("transition-end")
                             if event["time_ms"] >= first["time_ms"]], "the cut")[0]
        return cut < second["time_ms"] < first["time_ms"] + 390 and second

    second = until(lambda: double_tap(0.25), "a quick double tap")
    assert (second["button"], second["dropped"]) == ("back", True)
    sign.await_picture(sign.slides[1])
    second = until(lambda: double_tap(0.75), "a quick double tap")
    assert (second["button"], second["dropped"]) == ("leaf", False)


def test_the_console_gets_keys_only_while_it_is_not_ours(vm):
    as_service_with_terminal = ON_CONSOLE.replace("exec", "SYSTEMD_EXEC_PID=$$ exec")
    sign = start(vm, "key-right = next", prefix=as_service_with_terminal)
    ear = Ear(vm).await_devices()
    first, second = Prompt(vm), Prompt(vm, 2)
    press(vm, "a", "ret", "ctrl-c", "ctrl-alt-f2", "ctrl-alt-delete", "right")
    sign.await_slide(1)

    vm.run("chvt 2")
    until(lambda: not open_devices(sign), "the devices to be let go")
    second.await_only("b")
    # The grab begins with these still down, and they must not stick.
    set_keys(vm, ["ctrl", "alt", "f1"], True)
    until(lambda: open_devices(sign), "the devices to be taken again")
    ear.await_devices()
    set_keys(vm, ["f1", "alt", "ctrl"], False)
    ear.await_devices().await_devices()
    press(vm, "c", "ret")
    ear.await_devices()

    assert not open_devices(sign, after=f"{LUMACTL} release")
    first.await_only("d")
    sign.ask("acquire")
    ear.await_devices()

    # A keyboard that is shared is not overheard.
    rewrite(sign, "key-right = next", "key-right = next\ngrab = no\nkey-volumeup = none")
    ear.await_devices()
    heard = len(ear.presses())
    Prompt(vm).await_only("e")
    assert len(ear.await_devices().presses()) == heard

    rewrite(sign, "key-right = next\ngrab = no\nkey-volumeup = none", "")
    until(lambda: not open_devices(sign), "the devices to be let go")


def test_the_ways_out_are_power_buttons_and_for_a_person_the_console_keys(vm):
    gpio = Device(vm, "gpio")
    acpi = vm.run("grep -A4 LNXPWRBN/button /proc/bus/input/devices | grep -om1 'event[0-9]*'")
    sign = start(vm, "key-right = next\nkey-c = pause", prefix=ON_CONSOLE)
    ear = Ear(vm).await_devices()
    gpio.press(KEY_RIGHT)
    sign.await_slide(1)
    for node, push in [(f"/dev/input/{acpi.strip()}", lambda: vm.qmp("system_powerdown")),
                       (gpio.node, lambda: gpio.press(KEY_POWER))]:
        assert node in open_devices(sign)
        logind = vm.spawn("/run/busybox sh -c 'echo ready; dd bs=24 count=1 status=none | "
                          f"od -An -tu2 -j16 -N4' <{node}")
        until(lambda: logind.output, "the reader")
        push()
        assert logind.wait() == 0
        assert logind.output.split() == ["ready", "1", str(KEY_POWER)]

    press(vm, "ctrl-alt-f2")
    until(lambda: not open_devices(sign), "the switch")
    press(vm, "ctrl-alt-f1")
    ear.await_devices().await_devices()
    press(vm, "c")
    until(lambda: ear.events("paused"), "a plain C to be a key like any other")
    press(vm, "ctrl-c")
    assert sign.process.wait() == 0


def test_headless_opens_nothing_unasked_and_a_missing_permission_is_logged_once(vm):
    sign = start(vm, "tap = next", prefix=AS_SERVICE, backend="headless")
    sign.ask("next --wait")
    sign.ask("release")  # which waits for any attempt to end
    assert "group input" not in sign.log
    rewrite(sign, "[input]", "[input]\nseat = seat0")
    for _ in range(2):
        sign.ask("acquire")
        sign.await_state("showing")
        sign.ask("release")
    assert sign.log.count("group input") == 1
