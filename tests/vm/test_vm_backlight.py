"""The brightness on the kernel's backlight class, with the driver of panel_light.c."""

import contextlib
import shutil

import pytest

from guest import matching, small_sign
from kernel import fetch_panel_light
from machine import until
from service import SLIDES, on
from signs import ROOT

RULES = "90-lumad-backlight.rules"


@contextlib.contextmanager
def backlight(machine):
    """Gives a function that waits for the driver to be at a step."""
    def reaches(step):
        until(lambda: int(machine.run("cat /sys/module/panel_light/parameters/lit")) == step,
              f"the backlight to be at {step}")

    shutil.copy(fetch_panel_light(machine.kernel.version), machine.share)
    machine.run("insmod panel_light.ko connector=$(echo /sys/class/drm/card?-Virtual-1)\n"
                "udevadm settle")
    try:
        yield reaches
    finally:
        machine.run("rmmod panel_light")


def test_the_pixels_are_dimmed_until_the_rule_allows_the_backlight(vm):
    with backlight(vm) as reaches:
        sign = small_sign(vm)
        sign.ask("brightness 50%")
        until(lambda: matching(vm.screen("virtio"), sign.slides[0] // 2, 1).all(), "dim pixels")
        sign.await_log("backlight/panel: cannot write brightness: Permission denied")
        reaches(31)

        shutil.copy(ROOT / "systemd" / RULES, vm.share)
        vm.run(f"""
            mkdir -p /run/udev/rules.d
            cp {RULES} /run/udev/rules.d
            udevadm control --reload
            udevadm trigger --settle --subsystem-match=backlight
            rm /run/udev/rules.d/{RULES}
            udevadm control --reload""")
        sign.ask("brightness 30%")
        reaches(10)
        sign.await_slide(0)
        assert sign.ask("status")["brightness_by"] == "backlight"

        sign.ask("power off")
        sign.await_state("off")
        sign.ask("brightness 1%")
        reaches(1)
        sign.ask("power on")
        sign.await_slide(0)
        vm.run("chvt 5")
        reaches(31)
        vm.run("chvt 1")
        reaches(1)
        sign.process.stop("TERM")
        reaches(31)


@pytest.mark.package
@on("host")
def test_the_service_may_set_the_backlight(sign):
    with backlight(sign) as reaches:
        sign.ask("brightness 30%")
        reaches(10)
        sign.await_slide(0)
        assert sign.ask("status")["brightness_by"] == "backlight" and sign.shows(SLIDES[0])
        writable = sign.run(f"""
            nsenter -m -t {sign.property('MainPID')} setpriv --reuid=lumad --regid=lumad \\
                --groups=video,input,audio,render find /sys/devices -type f -writable 2>/dev/null \\
                || true""")
        assert [path.split("/")[-2:] for path in writable.split()] == [
            ["panel", "brightness"]]
        sign.run("systemctl restart lumad")
        reaches(31)
