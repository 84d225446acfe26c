"""The whole tree, cross-built at -Werror into build/TARGET, and its programs under qemu-user."""

import os
import re
import shutil
from collections import namedtuple
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from bootstrap import bootstrap, need
from kernel import call
from signs import BLUE, RED, RELEASE, ROOT, Sign, solid

pytestmark = pytest.mark.cross

HERE = Path(__file__).parent
Target = namedtuple("Target", "architecture files emulator cpu simd")
TARGETS = {
    "arm64": Target("arm64", ["arm64.ini"], "qemu-aarch64", "cortex-a53", "neon"),
    "armhf": Target("armhf", ["armhf.ini"], "qemu-arm", "cortex-a7", "neon"),
    # Debian's libraries need ARMv7, so an ARMv7 core with no NEON stands in for the Pi 1's.
    "armv6": Target("armhf", ["armhf.ini", "armv6.ini"], "qemu-arm", "cortex-r5f", "none"),
}


def fetch_sysroot(architecture):
    def unpack(folder, archive):
        call("tar", "-xf", archive, "-C", folder, "--exclude=./dev", "--no-same-owner")
        for link in folder.rglob("*"):
            if link.is_symlink() and (goal := os.readlink(link)).startswith("/"):
                link.unlink()
                link.symlink_to(os.path.relpath(f"{folder}{goal}", link.parent))

    control = (ROOT / "debian/control").read_text()
    libraries = re.findall(r"^ (lib\S+-dev)(?: <![\w.]+>)?,$", control, re.MULTILINE)
    return bootstrap(f"sysroot-{architecture}", libraries,
                     ["--variant=extract", "--mode=chrootless", f"--arch={architecture}"], unpack)


class Build:
    def __init__(self, name, programs):
        self.target, self.programs = TARGETS[name], programs
        need(self.target.emulator)
        sysroot = fetch_sysroot(self.target.architecture)
        self.folder = ROOT / "build" / name
        constants = ROOT / f"build/{name}-sysroot.ini"
        text = f"[constants]\nsysroot = '{sysroot}'\n"
        if not (self.folder / "build.ninja").exists() or constants.read_text() != text:
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder.mkdir(parents=True)
            constants.write_text(text)
            files = [constants, *(HERE / file for file in self.target.files)]
            call("meson", "setup", self.folder, ROOT, "-Dwerror=true", "-Dauto_features=enabled",
                 *(f"--cross-file={file}" for file in files))
        call("ninja", "-C", self.folder, "--quiet", "-k", "0")

        for program in "lumad", "lumafx":
            shutil.copy(self.folder / program, programs)
        call("cc", HERE / "launcher.c", "-o", programs / "lumad-loader")
        self.environment = {"QEMU_LD_PREFIX": str(sysroot), "QEMU_CPU": self.target.cpu,
                            "LAUNCHER_EMULATOR": self.target.emulator,
                            "LAUNCHER_PROGRAM": str(self.folder / "lumad-loader")}
        self.wrapper = ["env", *map("=".join, self.environment.items()), self.target.emulator]


@pytest.fixture(scope="module", params=TARGETS)
def build(request, tmp_path_factory):
    return Build(request.param, tmp_path_factory.mktemp("programs"))


@pytest.mark.parametrize("transition", ["fade", "wipe-right", "hearts", "burn"])
def test_lumafx_draws_what_it_draws_on_the_host(build, transition, tmp_path):
    y, x = np.indices((200, 300))
    pixels = np.dstack([x * 0.8, y, x / 2 + y / 2]).astype(np.uint8)
    Image.fromarray(pixels).save(tmp_path / "a.png")
    frames = []
    for lumafx in [RELEASE / "lumafx"], [*build.wrapper, build.programs / "lumafx"]:
        call(*lumafx, "render", "a.png", "navy", "--size", "160x90", "--transition", transition,
             "--progress", "0.5", "-o", "out.png", cwd=tmp_path)
        frames.append(np.asarray(Image.open(tmp_path / "out.png").convert("RGB"), int))
        (tmp_path / "out.png").unlink()
    # Masks are computed in floating point, where processors differ in the last bit.
    assert abs(frames[0] - frames[1]).max() <= 2


def test_unit_tests(build):
    """Those that start no program and are quick: here, time_t may have 32 bits and char no sign."""
    for name in ["util-text", "util-value", "config-*", "image-files", "image-scaler",
                 "mask-patterns", "show-playlist", "show-schedule", "show-timing", "display-modes"]:
        programs = [path for path in build.folder.glob(f"tests/test-{name}") if path.is_file()]
        assert programs, name
        for program in programs:
            call(*build.wrapper, program, cwd=build.folder)


def test_lumad_plays(build, tmp_path):
    slides = [solid(tmp_path / "1.png", RED), solid(tmp_path / "2.png", BLUE)]
    sign = Sign(tmp_path, *slides, "--hold", "forever", "--transition", "clock",
                build=build.programs, wrapper=build.wrapper)
    try:
        sign.wait_scene("1.png")
        assert sign.status()["simd"] == build.target.simd
        assert sign.color() == RED
        sign.do("next", "--wait")
        assert sign.color() == BLUE
    finally:
        sign.stop()


@pytest.mark.parametrize("build", ["armv6"], indirect=True)
def test_only_neon_files_need_more_than_armv6(build):
    """Emulation cannot show this, for want of ARMv6 libraries."""
    objects = [*build.folder.glob("src/**/*.o"), *build.folder.glob("luma*.p/*.o")]
    newer = {path.name for path in objects
             if "Tag_CPU_arch: v6\n" not in call("readelf", "-A", path)}
    assert newer == {path.name for path in objects if "neon" in path.name} != set()
