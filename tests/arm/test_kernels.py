"""The blender's checks on emulated CPUs: NEON on both ARM targets, and the run-time dispatch."""

import platform
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FLAGS = ["-std=c11", "-O2", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-D_GNU_SOURCE",
         "-D_FILE_OFFSET_BITS=64", f"-I{ROOT / 'include'}"]

# The compiler, the flags of every file, and what each kernel file gets on top, as in meson.build.
TARGETS = {
    "aarch64": ("aarch64-linux-gnu-gcc", [], {"neon": ["-mtune=cortex-a53"]}),
    "arm": ("arm-linux-gnueabihf-gcc", ["-march=armv6", "-mfpu=vfp", "-marm"],
            {"neon": ["-march=armv7-a", "-mfpu=neon", "-mtune=cortex-a53"]}),
    "x86_64": ("x86_64-linux-gnu-gcc", [], {"sse2": ["-msse2"], "avx2": ["-mavx2"]}),
}

# Without SIMD there is only the dispatch to prove, and these reach every kernel in the table.
QUICK = ["check_kernels_on_any_layout", "check_skipping_skips", "check_video_kernels",
         "check_overlays"]


def need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


def compile_harness(target, folder):
    compiler, base, kernels = TARGETS[target]
    need(compiler)
    command = [compiler, *FLAGS, *base]
    objects = []
    for simd, flags in kernels.items():
        for source in ROOT.glob(f"src/pixel/kernel_*{simd}.c"):
            objects.append(folder / f"{source.stem}.o")
            subprocess.run([*command, *flags, "-c", source, "-o", objects[-1]], check=True)
    portable = [path for path in ROOT.glob("src/pixel/*.c") if not path.match("kernel_*.c")]
    portable += [path for path in ROOT.glob("tests/unit/pixel/*.c") if not path.match("test_*.c")]
    portable += [ROOT / "src" / name
                 for name in ("pixel/kernel_c.c", "pixel/kernel_video_c.c", "spec/curve.c",
                              "pixel/kernel_texture_c.c", "spec/key_frames.c",
                              "util/base.c", "util/log.c", "util/text.c", "util/thread.c",
                              "pixel/kernel_matte_c.c", "pixel/kernel_over_c.c")]
    subprocess.run([*command, *portable, *objects, "-static", "-pthread", "-lm",
                    "-o", folder / "harness"], check=True)
    return folder / "harness"


def run_on(target, cpu, harness, simd, checks=()):
    result = subprocess.run([f"qemu-{target}", "-cpu", cpu, harness, *checks],
                            capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, f"{cpu}: {result.stdout}{result.stderr}"
    chosen, *lines = result.stdout.splitlines()
    assert chosen == f"simd {simd}"
    assert {f"{check}: ok" for check in QUICK} <= set(lines)


def test_aarch64_neon(tmp_path):
    need("qemu-aarch64")
    run_on("aarch64", "cortex-a53", compile_harness("aarch64", tmp_path), "neon")


def test_one_32_bit_binary_runs_with_and_without_neon(tmp_path):
    need("qemu-arm")
    harness = compile_harness("arm", tmp_path)
    run_on("arm", "cortex-a7", harness, "neon")
    # Debian's libc needs ARMv7, so an ARMv7 core with no NEON stands in for the Pi 1's ARMv6.
    run_on("arm", "cortex-r5f", harness, "none", QUICK)


if platform.machine() == "x86_64":
    def test_x86_binary_runs_without_avx2(tmp_path):
        need("qemu-x86_64")
        run_on("x86_64", "qemu64", compile_harness("x86_64", tmp_path), "sse2", QUICK)
