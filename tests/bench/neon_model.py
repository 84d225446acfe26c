#!/usr/bin/python3
"""Model the NEON kernels' inner loops with llvm-mca. Arguments are extra compiler flags."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TILE_WIDTH = 16

# Bytes read and written for each pixel that a kernel draws.
KERNELS = {"copy": 8, "fade": 12, "hard": 14, "linear": 14, "smooth": 14, "halo": 14, "rgb565": 6}

# The compiler with meson.build's flags, LLVM's name for the target, and the cores that LLVM models.
TARGETS = {
    "AArch64": (["aarch64-linux-gnu-gcc", "-mtune=cortex-a53"], "aarch64",
                ["cortex-a53", "cortex-a72"]),
    "ARMv7": (["arm-linux-gnueabihf-gcc", "-marm", "-march=armv7-a", "-mfpu=neon",
               "-mtune=cortex-a53"], "armv7", ["cortex-a72"]),
}


def output_of(command: list[str], text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def inner_loop(assembly: str, kernel: str) -> list[str]:
    """The shortest stretch that prefetches, from a label to a conditional branch back to it."""
    text = assembly.split(f"\nkernel_{kernel}:\n")[1].split("\t.size")[0]
    body = [line.strip() for line in text.splitlines()]
    loops = []
    for end, line in enumerate(body):
        branch = re.fullmatch(r"b\.?\w\w\s+(\.L\w+)", line)
        if branch and f"{branch[1]}:" in body[:end]:
            start = body.index(f"{branch[1]}:")
            loop = [step for step in body[start:end + 1] if re.match(r"[a-z]", step)]
            if any(re.match(r"prfm|pld", step) for step in loop):
                loops.append(loop)
    return min(loops, key=len)


def cycles(loop: list[str], triple: str, core: str) -> float:
    rounds = 200
    report = output_of(["llvm-mca", f"-mtriple={triple}", f"-mcpu={core}", f"-iterations={rounds}"],
                       "\n".join(loop))
    return int(re.findall(r"Total Cycles:\s+(\d+)", report)[0]) / rounds


def main() -> None:
    for name, (compiler, triple, cores) in TARGETS.items():
        if not shutil.which(compiler[0]) or not shutil.which("llvm-mca"):
            print(f"{name}: not modelled; it needs {compiler[0]} and llvm-mca")
            continue
        assembly = output_of([*compiler, "-std=c11", "-O2", "-fPIC", "-D_GNU_SOURCE",
                              f"-I{ROOT / 'include'}", *sys.argv[1:], "-S", "-o", "-",
                              str(ROOT / "src/pixel/kernel_neon.c")])
        print(f"{name} NEON, for each pixel; cycles are modelled, with all data in the cache")
        print(f"{'':8}{'bytes':>6}{'instructions':>14}" + "".join(f"{core:>12}" for core in cores))
        for kernel, traffic in KERNELS.items():
            loop = inner_loop(assembly, kernel)
            print(f"{kernel:8}{traffic:6}{len(loop) / TILE_WIDTH:14.2f}" + "".join(
                f"{cycles(loop, triple, core) / TILE_WIDTH:12.2f}" for core in cores))


if __name__ == "__main__":
    main()
