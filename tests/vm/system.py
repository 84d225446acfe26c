"""A fresh Debian under systemd, in which to install the package."""

import re

from bootstrap import bootstrap, need
from kernel import call
from machine import Machine, escaped, virtfs

BASE = ["systemd", "systemd-sysv", "udev", "kmod", "dbus", "logrotate"]
# For lumad-mqtt, whose test starts a broker of its own.
BASE += ["ca-certificates", "mosquitto", "mosquitto-clients"]


def fetch_disk(deb):
    """It has what the package's own fields ask for, so a dependency that they lack is missed."""
    def make_disk(folder, archive):
        call("fakeroot", "sh", "-ec", """
            mkdir tree
            tar -xf "$0" -C tree --numeric-owner
            rm tree/etc/systemd/system/*/mosquitto.service
            mke2fs -q -t ext4 -d tree disk 1G
            rm -rf tree""", archive, cwd=folder)

    need("fakeroot", "mke2fs")
    fields = call("dpkg-deb", "--show", "--showformat=${Depends},${Recommends}", deb)
    packages = re.findall(r"(?:^|,) *([\w.+-]+)", fields)
    options = ["--variant=apt", "--dpkgopt=force-unsafe-io"]
    return bootstrap("debian", BASE + packages, options, make_disk) / "disk"


class System(Machine):
    """Commands run as root in Debian's own shell. What they write is gone when QEMU ends."""

    init = "systemd-init.sh"
    timeout = 5 * Machine.timeout
    modules = [*Machine.modules, "virtio_blk", "crc32c_generic", "ext4"]

    def __init__(self, kernel, disk):
        super().__init__(kernel, build=None)
        self.disk = disk

    def storage(self):
        return ["-drive", f"file={escaped(self.disk)},format=raw,if=virtio,snapshot=on",
                *virtfs("modules", self.kernel.root / "lib/modules")]

    def reboot(self):
        self.qmp("set-action", reboot="reset")
        self.run("systemd-run --on-active=1 --timer-property=AccuracySec=1ms systemctl reboot")
        assert self.answer() == "ready"
        self.qmp("set-action", reboot="shutdown")
