"""What takes a machine of one's own: a clock that is wrong, mounts, and other users."""

import pytest

from guest import LUMACTL, small_sign
from hands import DRIVERS, PROBE, Ear, press
from machine import until

pytestmark = pytest.mark.drivers(*DRIVERS)

SHOP = """
    [playlist evening]
    slide = slides/1.png
    hold = forever
    fit = center
    transition = quick
    [schedule evening]
    playlist = evening
    from = 18:00
    until = 23:00
    [schedule night]
    power = off
    from = 23:00
    until = 6:00
"""


@pytest.fixture
def clock(vm):
    """Sets the system clock. The RTC is far off unless it is set too."""
    def set_clock(time, rtc=False):
        vm.run(f"date -us '{time}'\n" + rtc * "hwclock -uw")

    real = vm.run("date -u '+%F %T'").strip()
    set_clock("2001-01-01 00:00", rtc=True)
    yield set_clock
    set_clock(real, rtc=True)


def open_shop(vm, more=""):
    return small_sign(vm, prefix="env TZ=UTC0", more=SHOP + more)


def play(vm, *sources):
    """A sign whose playlist is these sources alone."""
    lines = ["[playlist other]", "hold = forever", "fit = center", "transition = quick",
             *(f"slide = {source}" for source in sources)]
    sign = small_sign(vm, more="\n".join(lines))
    sign.await_slide(0)
    sign.ask("play other")
    return sign


def test_a_stale_clock_turns_nothing_off_and_the_right_one_acts_at_once(vm, clock):
    clock("2030-06-01 01:00")
    sign = open_shop(vm)
    sign.await_slide(0)
    ear = Ear(vm)
    status = sign.ask("status")
    assert (status["clock"], status["state"]) == ("untrusted", "showing")

    clock("2030-06-01 19:00")
    sign.await_slide(1)
    assert sign.ask("status")["clock"] == "set"
    # Nobody talks to the daemon meanwhile, and its own next look is hours away.
    clock("2030-06-01 12:00")
    sign.await_slide(0)
    assert [event["playlist"] for event in ear.events("playlist")] == ["evening", "main"]
    assert not ear.events("power")

    clock("2030-06-02 01:00")
    until(lambda: "Off" in vm.run("cat /sys/class/drm/card?-Virtual-1/dpms"), "the night")


def test_closing_time_shows_no_frame_of_the_default_playlist(vm, clock):
    clock("2030-06-01 19:00", rtc=True)
    sign = open_shop(vm)
    sign.await_slide(1)
    sign.await_state("showing")
    flips = sign.trace_flips(f"""status
        date -us '2030-06-01 22:59:57'
        until {LUMACTL} status | grep -q 'state: off'; do sleep 0.1; done""")
    assert len(flips) <= 1  # switching off is a commit too


def test_an_rtc_that_agrees_is_believed_and_a_key_can_end_the_night(vm, clock):
    clock("2030-06-01 01:00", rtc=True)
    sign = open_shop(vm, f"[input]\nkey-{PROBE} = power on")
    sign.await_state("off")
    assert sign.ask("status")["clock"] == "rtc"
    until(lambda: press(vm, PROBE) or "power on" in sign.log, "the key to be heard")
    sign.await_slide(0)


def test_a_lasting_message_keeps_the_screen_on_when_1970_ends(vm, clock):
    clock("1970-01-02 01:00", rtc=True)
    sign = open_shop(vm)
    sign.await_slide(0)
    assert sign.ask("status")["clock"] == "untrusted"
    clock("2030-06-01 19:00")
    sign.await_slide(1)

    sign.ask(f"show {sign.folder.name}/slides/0.png --hold forever --wait")
    clock("2030-06-02 01:00")
    status = sign.ask("status")
    assert (status["clock"], status["state"]) == ("set", "showing")
    assert "power off" not in sign.log
    sign.ask("next")
    sign.await_state("off")


def test_a_folder_that_is_mounted_later_plays_and_so_does_a_private_file(vm):
    vm.run("mkdir -p /run/tmp/usb /run/tmp/stick; mount -t tmpfs stick /run/tmp/stick")
    sign = play(vm, "/run/tmp/usb")
    # Filled beforehand, so that nothing but the mount tells of it.
    vm.run(f"""
        cp {sign.folder.name}/slides/1.png /run/tmp/stick
        mount --bind /run/tmp/stick /run/tmp/usb""")
    sign.await_slide(1)

    vm.run(f"install -m 600 {sign.folder.name}/slides/0.png /run/tmp/private.png")
    status, reason = vm.attempt(f"{LUMACTL} show --fd=no /run/tmp/private.png")
    assert status == 1 and "Permission denied" in reason
    sign.ask("show /run/tmp/private.png --hold forever")
    sign.await_slide(0)
    vm.run("umount -l /run/tmp/usb /run/tmp/stick")


def test_a_mount_that_hangs_stalls_neither_screen_nor_socket(vm):
    vm.run("mkdir -p /run/tmp/nas")
    sign = play(vm, "slides", "/run/tmp/nas")
    server = vm.spawn("""/run/busybox sh -c 'exec 4<>/dev/fuse
        mount -t fuse -o fd=4,rootmode=40000,user_id=0,group_id=0,allow_other nas /run/tmp/nas
        exec sleep 3600'""")
    waiting = "cat /sys/fs/fuse/connections/*/waiting"
    vm.run("mount -t fusectl fusectl /sys/fs/fuse/connections")
    until(lambda: int(vm.run(waiting) or 0) > 1, "a reader to hang")

    for number in 1, 0:
        sign.ask("next --wait")
        sign.await_slide(number)
    sign.ask("reload")
    assert sign.ask("status")["state"] == "showing"
    sign.await_slide(0)
    assert sign.process.stop() == 0
    server.stop()
    vm.run("umount -l /run/tmp/nas /sys/fs/fuse/connections")
