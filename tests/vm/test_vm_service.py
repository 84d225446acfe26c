"""The Debian package, installed in a fresh Debian of the host's release, under systemd."""

import json
import re
import shutil

import numpy as np
import pytest
from PIL import Image

from bootstrap import need
from guest import await_console
from kernel import call
from machine import until
from service import INI, SLIDES, SOCKET, mqtt_deb, on, web_deb

pytestmark = [pytest.mark.package, on("host")]


def test_lintian_finds_nothing(deb):
    need("lintian")
    call("lintian", "--fail-on", "error,warning", deb, mqtt_deb(deb), web_deb(deb))


def test_installing_starts_the_sign_and_a_member_fills_it(system, deb):
    system.run("dpkg --purge lumad; rm -rf /srv/lumad/*")
    system.install(deb)
    assert system.run("systemctl is-enabled lumad lumad.socket").split() == ["enabled"] * 2
    assert system.property("ActiveState") == "active"

    def shows_fallback():
        if system.ask("status")["state"] != "showing":
            return False
        system.run("lumactl screenshot shot.png")
        shot = np.asarray(Image.open(system.share / "shot.png").convert("RGB"))
        return shot.std() > 10 and system.shows(shot)

    until(shows_fallback, "the fallback screen")
    assert system.ask("status")["errors"] == []
    assert system.as_user("stranger", "cp 0.png /srv/lumad")[0] != 0
    system.as_member("umask 077; mkdir /srv/lumad/new; cat 1.png >/srv/lumad/new/1.png")
    system.await_slide(1)
    until(lambda: "/srv/lumad/new/1.png" in system.property("StatusText"), "the status line")


def test_only_members_may_control_it(sign):
    assert sign.run(f"stat -c '%a %G' {SOCKET}") == "660 lumad\n"
    status, output = sign.as_user("stranger", "lumactl next")
    assert status == 1 and "Permission denied" in output
    assert sign.ask("status")["index"] == 1
    sign.ask("next --wait --transition wipe-right")
    sign.await_slide(1)


def test_sandbox(sign):
    report = sign.run("systemd-analyze security lumad")
    assert float(re.search(r"Overall exposure level for lumad.service: ([\d.]+)", report)[1]) <= 3
    assert sign.run("systemd-analyze verify --man=no lumad.service lumad.socket "
                    "lumad-console.service") == ""
    assert sign.run(f"stat -c %U /proc/{sign.property('MainPID')}/") == "lumad\n"


def test_the_loader_can_confine_itself(sign):
    """It would fall back on the broker if the unit refused that, so the kernel's trace is asked."""
    trace = sign.run("""
        cd /sys/kernel/tracing
        for call in landlock_restrict_self seccomp; do
            echo 1 >events/syscalls/sys_exit_$call/enable
        done
        lumactl text Confined --wait >/dev/null
        echo 0 >events/syscalls/enable
        cat trace""")
    for name in "landlock_restrict_self", "seccomp":
        assert re.search(rf"lumad-loader.* sys_{name} -> 0x0$", trace, re.MULTILINE), trace


@pytest.mark.parametrize("place", ["/srv/other", "/media/stick", "/mnt"])
def test_slides_on_a_later_mount(sign, place):
    sign.run(f"mkdir -p {place}")
    sign.configure(slides=place)
    sign.run(f"mount -t tmpfs stick {place}; cp 1.png {place}")
    sign.await_slide(1)
    sign.run(f"umount -l {place}")


def test_a_reload_fails_on_a_bad_file(sign):
    pid = sign.property("MainPID")
    sign.write_ini("hlod = 5s\n")
    assert sign.attempt("systemctl reload lumad")[0] != 0
    until(lambda: "hlod: unknown key" in sign.journal("-p err"), "an error in the journal")
    assert sign.shows(SLIDES[0])
    sign.write_ini(slides="/srv/lumad/1.png")
    sign.run("systemctl reload lumad")
    assert sign.ask("list")["slides"] == ["/srv/lumad/1.png"]
    assert sign.property("MainPID") == pid


def test_the_watchdog_ends_a_stopped_daemon(sign):
    pid = sign.property("MainPID")
    sign.run(f"kill -STOP {pid}; rm /srv/lumad/0.png")
    sign.await_slide(1)
    assert "Watchdog timeout" in sign.journal()
    assert sign.property("MainPID") != pid


def test_the_socket_outlives_restarts_and_any_number_of_crashes(sign):
    inode = sign.run(f"stat -c '%i %z' {SOCKET}")
    assert sign.property("StartLimitIntervalUSec") == "0"
    for fault in ["systemctl restart lumad"] + ["systemctl kill -s KILL lumad"] * 6:
        pid = sign.property("MainPID")
        sign.run(fault)
        until(lambda: sign.property("MainPID") != pid, "the end of the daemon")
        assert sign.ask("status")["ok"]
    sign.await_slide(0)
    assert sign.run(f"stat -c '%i %z' {SOCKET}") == inode


def test_the_daemon_outlives_a_process_killed_for_memory(sign):
    """A stand-in for a loader, in the service's control group and as ready to be chosen."""
    pid = sign.property("MainPID")
    status, _ = sign.attempt("""
        echo $$ >/sys/fs/cgroup/system.slice/lumad.service/cgroup.procs
        echo 1000 >/proc/$$/oom_score_adj
        echo f >/proc/sysrq-trigger
        exec sleep 60""")
    assert status == 137
    until(lambda: "OOM killer" in sign.journal(), "systemd to notice")
    assert sign.ask("status")["ok"]
    assert sign.property("MainPID") == pid


def test_state_file_and_play_log(sign):
    sign.run("rm -f /var/lib/lumad/*")
    sign.configure(daemon="play-log = /var/log/lumad/play.log")
    sign.await_slide(0)
    sign.ask("next --wait")
    sign.run("systemctl restart lumad")
    sign.await_slide(1)
    sign.run("logrotate --force /etc/logrotate.d/lumad")
    assert "1.png" in sign.as_member("cat /var/log/lumad/play.log.1")
    for _ in range(2):  # a slide's line is written when it goes
        sign.ask("next --wait")
    until(lambda: "0.png" in sign.attempt("cat /var/log/lumad/play.log")[1], "the new log")


def test_it_can_tell_whether_the_clock_is_right(sign):
    trace = sign.run("""
        cd /sys/kernel/tracing
        echo 1 >events/syscalls/sys_exit_clock_adjtime/enable
        date -s "$(date -d "@$(cat /sys/class/rtc/rtc0/since_epoch)")" >/dev/null
        systemctl restart lumad
        lumactl --json status
        echo 0 >events/syscalls/enable
        cat trace""")
    assert json.loads(trace.splitlines()[0])["clock"] == "rtc"
    assert re.search(r"lumad-\d+ .* sys_clock_adjtime -> 0x[0-5]$", trace, re.MULTILINE), trace


def test_devices_that_come_later(sign):
    sign.run("modprobe -r virtio_input; basename /sys/bus/virtio/drivers/virtio_gpu/virtio* >card; "
             "cat card >/sys/bus/virtio/drivers/virtio_gpu/unbind")
    sign.configure("[input]\nkey-right = goto 2\n")
    assert sign.ask("status")["state"] in ("starting", "no-display")
    sign.run("cat card >/sys/bus/virtio/drivers/virtio_gpu/bind")
    sign.await_slide(0)
    sign.run("modprobe virtio_input; udevadm settle")

    def press():
        sign.qmp("send-key", keys=[{"type": "qcode", "data": "right"}])
        return sign.ask("status")["index"] == 2

    until(press, "the key")
    sign.await_slide(1)


def test_the_mqtt_service(sign, deb):
    def state():
        return sign.run("systemctl show --value -p ActiveState lumad-mqtt").strip()

    def await_availability(word):
        listen = "mosquitto_sub -h 127.0.0.1 -p 1884 -t lumad/sign/door/availability -C 1"
        until(lambda: sign.attempt(listen)[1].strip() == word, word)

    shutil.copy(mqtt_deb(deb), sign.share / "mqtt.deb")
    sign.run("dpkg -i mqtt.deb")
    until(lambda: "`host`" in sign.journal("-u lumad-mqtt") and state() == "inactive", "its end")
    sign.run("""
        systemd-run -u own-broker mosquitto -p 1884
        install -m 640 -g lumad-mqtt /dev/null /etc/lumad/mqtt.password
        echo secret >/etc/lumad/mqtt.password
        printf '%s\\n' host=127.0.0.1 port=1884 tls=no name=door username=door \\
            password-file=mqtt.password >>/etc/lumad/mqtt.ini
        lumad-mqtt --check
        systemctl restart lumad-mqtt""")
    await_availability("online")
    sign.run("mosquitto_pub -h 127.0.0.1 -p 1884 -t lumad/sign/door/command -m next")
    sign.await_slide(1)
    report = sign.run("systemd-analyze security lumad-mqtt")
    assert float(re.search(r"Overall exposure level for \S+ ([\d.]+)", report)[1]) <= 2
    assert sign.run("systemd-analyze verify --man=no lumad-mqtt.service") == ""

    # Left running, it would wake the stopped daemon through its socket.
    sign.run("systemctl stop lumad")
    await_availability("offline")
    assert (state(), sign.property("ActiveState")) == ("inactive", "inactive")
    sign.run("systemctl start lumad")
    await_availability("online")
    pid = sign.property("MainPID")
    sign.run(f"kill -9 {pid}")
    until(lambda: sign.property("MainPID") not in (pid, "0") and state() == "active", "a restart")
    await_availability("online")
    sign.run("rm /etc/lumad/mqtt.password; dpkg --purge lumad-mqtt; systemctl stop own-broker")


def test_reinstall_and_purge(sign):
    pid, settings = sign.property("MainPID"), sign.run(f"cat {INI}")
    sign.run("dpkg -i lumad.deb")
    assert sign.property("MainPID") not in (pid, "0")
    assert sign.run(f"cat {INI}") == settings
    sign.await_slide(0)

    sign.run("dpkg --purge lumad")
    await_console(sign, "virtio")
    assert sign.run("find /etc /var/lib /var/log -name '*lumad*'") == ""
    assert sign.run("ls /srv/lumad").split() == ["0.png", "1.png"]
    sign.run("dpkg -i lumad.deb")
    sign.await_slide(0)
