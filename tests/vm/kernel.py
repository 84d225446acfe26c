"""Debian's kernel, unpacked into a cache and never installed, with vkms built for it."""

import fcntl
import hashlib
import lzma
import os
import platform
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lumad-tests"
TOOLS = ["qemu-system-x86_64", "apt-get", "dpkg-deb", "busybox", "cpio", "depmod", "modprobe",
         "make", "xz", "udevadm"]
VKMS_PROPERTIES = Path(__file__).with_name("vkms_properties.h")
PANEL_LIGHT = Path(__file__).with_name("panel_light.c")
ENVIRONMENT = {**os.environ, "LC_ALL": "C", "PATH": os.environ["PATH"] + ":/usr/sbin:/sbin"}


def call(*command, **options):
    result = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, **options)
    assert result.returncode == 0, f"{command}:\n{result.stdout}{result.stderr}"
    return result.stdout


def cached(name, build):
    """The cache's folder `name`. If it is missing, one process fills it by build(folder)."""
    folder = CACHE / name
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            partial = CACHE / f"{name}.partial"
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            build(partial)
            partial.rename(folder)
    return folder


def dependencies(package, pattern):
    listing = subprocess.run(["apt-cache", "depends", package], env=ENVIRONMENT, text=True,
                             capture_output=True).stdout
    found = re.findall(rf"Depends: ({pattern})$", listing, re.MULTILINE)
    if not found:
        pytest.skip(f"apt does not know Debian's {package}; try apt-get update")
    return found


def unpack(packages, folder):
    with tempfile.TemporaryDirectory(dir=folder) as downloads:
        result = subprocess.run(["apt-get", "download", *packages], cwd=downloads, text=True,
                                capture_output=True)
        if result.returncode:
            pytest.skip(f"cannot download {' '.join(packages)}: {result.stderr.strip()}")
        for archive in Path(downloads).glob("*.deb"):
            call("dpkg-deb", "-x", archive, folder)


def make_module(version, work, folder, *settings):
    """Compiles the kernel module in `folder`, against headers that it unpacks into `work`."""
    headers = f"linux-headers-{version}"
    unpack([headers, *dependencies(headers, r"linux-(?:headers|kbuild)-\S+")], work)
    common, = (work / "usr/src").glob("linux-headers-*-common")
    call("make", "-j2", "-C", work / "usr/src" / headers, "-f", common / "Makefile",
         f"M={folder}", *settings, "modules")


def fetch_panel_light(version):
    def build(folder):
        with tempfile.TemporaryDirectory() as name:
            driver = Path(name, "driver")
            driver.mkdir()
            shutil.copy(PANEL_LIGHT, driver)
            (driver / "Kbuild").write_text("obj-m := panel_light.o\n")
            make_module(version, Path(name), driver)
            shutil.copy(driver / "panel_light.ko", folder)

    variant = hashlib.sha256(PANEL_LIGHT.read_bytes()).hexdigest()[:8]
    return cached(f"panel-light-{version}-{variant}", build) / "panel_light.ko"


def build_vkms(version, modules):
    """Debian leaves out the one virtual driver that has a timed vblank."""
    source, = dependencies("linux-source", r"linux-source-\S+")
    # Not in the cache, whose path may hold a space: kbuild cannot take one.
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        unpack([source], work)
        driver = f"{source}/drivers/gpu/drm/vkms"
        call("tar", "-xf", f"usr/src/{source}.tar.xz", "--occurrence", driver, cwd=work)
        shutil.copy(VKMS_PROPERTIES, work)
        make_module(version, work, work / driver, "CONFIG_DRM_VKMS=m",
                    f"KCFLAGS=-include {work / VKMS_PROPERTIES.name}")
        shutil.copy(work / driver / "vkms.ko", modules)


@dataclass
class Kernel:
    root: Path  # holds boot/ and lib/modules/
    version: str
    architecture: str = "amd64"

    @property
    def busybox(self):
        own = self.root / "usr/bin/busybox"
        return own if own.exists() else shutil.which("busybox")

    @property
    def image(self):
        return self.root / "boot" / f"vmlinuz-{self.version}"

    def module_files(self, modules):
        """The files of these modules and of those that they need, in the order of loading."""
        listing = call("modprobe", "-C", "/dev/null", "-d", self.root, "-S", self.version,
                       "--show-depends", "-a", *modules)
        return list(dict.fromkeys(re.findall(r"^insmod (.*?) *$", listing, re.MULTILINE)))

    def write_initramfs(self, path, init, modules):
        """Busybox, `init`, serve.sh and /modules/, whose names sort in the order of loading."""
        with tempfile.TemporaryDirectory() as name:
            tree = Path(name)
            for folder in "bin", "modules":
                (tree / folder).mkdir()
            shutil.copy(self.busybox, tree / "bin")
            shutil.copy(init, tree / "init")
            shutil.copy(Path(__file__).with_name("serve.sh"), tree / "serve")
            (tree / "init").chmod(0o755)
            for index, module in enumerate(self.module_files(modules)):
                with (lzma.open if module.endswith(".xz") else open)(module, "rb") as file:
                    (tree / "modules" / f"{index:02}.ko").write_bytes(file.read())
            names = "".join(f"{file.relative_to(tree)}\n" for file in sorted(tree.rglob("*")))
            call("cpio", "-o", "-H", "newc", "-R", "0:0", "-O", path, input=names, cwd=tree)


def fetch_kernel():
    """Skips the test, with the reason, on a host that cannot run the machine."""
    if platform.machine() != "x86_64":
        pytest.skip("the virtual machine runs the host's own programs, and is an x86-64")
    missing = [tool for tool in TOOLS if not shutil.which(tool, path=ENVIRONMENT["PATH"])]
    if missing:
        pytest.skip(f"the virtual machine needs {', '.join(missing)}")
    if subprocess.run(["ldd", shutil.which("busybox")], capture_output=True).returncode == 0:
        pytest.skip("the virtual machine needs the busybox of busybox-static")
    package, = dependencies("linux-image-amd64", r"linux-image-\S+")
    version = package.removeprefix("linux-image-")

    def build(folder):
        unpack([package], folder)
        if not (folder / "lib").exists():
            (folder / "lib").symlink_to("usr/lib")
        build_vkms(version, folder / "lib/modules" / version / "kernel")
        call("depmod", "-b", folder, version)

    variant = hashlib.sha256(VKMS_PROPERTIES.read_bytes()).hexdigest()[:8]
    return Kernel(cached(f"{package}-{variant}", build), version)
