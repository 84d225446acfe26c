"""The Debian package for each platform, and a guest in which it is installed."""

import json
import os
import re
import shlex
import shutil
from collections import namedtuple
from pathlib import Path

import pytest
from PIL import Image

from guest import SMALL, matching, slide
from kernel import call
from machine import until
from signs import ROOT
from system import BROKER, System, fetch_disk

INI = "/etc/lumad/lumad.ini"
SOCKET = "/run/lumad/lumad.sock"
SLIDES = [slide(number, SMALL) for number in range(2)]
DEVICES = ["virtio-gpu-pci,id=virtio,xres=%d,yres=%d" % SMALL, "virtio-keyboard-pci", "qemu-xhci"]

Platform = namedtuple("Platform", "architecture release suite compiler")
# Between them the ARM guests cover both word sizes and both releases. Both run on Debian 13's arm64
# kernel, as 32-bit Raspberry Pi OS does on a Pi 4, and without Landlock, as a Pi does.
PLATFORMS = {
    "host": Platform("amd64", None, None, "cc"),
    "arm64": Platform("arm64", "13", "trixie", "aarch64-linux-gnu-gcc"),
    "armhf": Platform("armhf", "12", "bookworm", "arm-linux-gnueabihf-gcc"),
}


def on(*names):
    """Runs a test on these platforms. All tests of one go to the process that has its guest."""
    return pytest.mark.parametrize("platform", [
        pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in names])


def field(deb, name):
    return call("dpkg-deb", "--field", deb, name).strip()


def build_deb(platform):
    """$LUMAD_DEB names packages, with colons between them, to test in place of new ones."""
    for path in filter(None, os.environ.get("LUMAD_DEB", "").split(":")):
        if field(path, "Architecture") == platform.architecture:
            return Path(path).resolve()

    def checkout():
        return {path for top in ROOT.iterdir() if top.name not in ("build", ".git")
                for path in (top, *top.rglob("*")) if "__pycache__" not in path.parts}

    before = checkout()
    words = [platform.architecture, platform.release] if platform.release else []
    call(ROOT / "run", "package", *words)
    assert checkout() == before
    folder = f"build/debian{platform.release}-{platform.architecture}" if words else "build"
    path, = (ROOT / folder).glob("lumad_*.deb")
    return path


def mqtt_deb(deb):
    return deb.with_name(deb.name.replace("lumad_", "lumad-mqtt_"))


def web_deb(deb):
    return deb.with_name(deb.name.replace("lumad_", "lumad-web_"))


def needs_of(deb, *fields):
    """The packages that these fields name: of alternatives, the first."""
    return [name for one in fields for name in re.findall(r"(?:^|,) *([\w.+-]+)", field(deb, one))]


def web_needs(deb):
    """With the client that its test uses."""
    return ["curl", *(name for name in needs_of(web_deb(deb), "Depends") if name != "lumad")]


def fetch_host_disk(deb):
    return fetch_disk(BROKER + web_needs(deb) + needs_of(deb, "Depends", "Recommends"))


class Service(System):
    def install(self, deb):
        shutil.copy(deb, self.share / "lumad.deb")
        (self.share / "lumad.deb").chmod(0o644)
        self.run("apt-get install -y ./lumad.deb")

    def set_up(self, deb, command_line=""):
        for number, pixels in enumerate(SLIDES):
            Image.fromarray(pixels).save(self.share / f"{number}.png")
            (self.share / f"{number}.png").chmod(0o644)
        self.start(DEVICES, command_line)
        self.install(deb)
        self.run("useradd -G lumad member; useradd stranger")

    def as_user(self, user, script):
        return self.attempt(f"setpriv --reuid={user} --regid={user} --init-groups "
                            f"sh -ec {shlex.quote(script)}")

    def as_member(self, script):
        status, output = self.as_user("member", script)
        assert status == 0, output
        return output

    def ask(self, command):
        return json.loads(self.as_member(f"lumactl --json {command}"))

    def property(self, name):
        return self.run(f"systemctl show --value -p {name} lumad").strip()

    def journal(self, options=""):
        return self.run(f"journalctl --sync; journalctl -q -o cat -u lumad {options}")

    def front(self):
        return self.run("cat /sys/class/tty/tty0/active").strip()

    def shows(self, picture):
        return matching(self.screen("virtio"), picture).all()

    def await_slide(self, number):
        until(lambda: self.shows(SLIDES[number]), f"slide {number}")

    def write_ini(self, more="", slides="/srv/lumad", daemon="state-file = none"):
        """By default with no state file, so that a restart leaves nothing of the last test."""
        (self.share / "lumad.ini").write_text(
            f"[daemon]\n{daemon}\n"
            f"[playlist main]\nslide = {slides}\nhold = forever\ntransition = cut\n{more}")
        self.run(f"cat lumad.ini >{INI}")

    def configure(self, *args, **options):
        self.write_ini(*args, **options)
        self.run("systemctl restart lumad")
