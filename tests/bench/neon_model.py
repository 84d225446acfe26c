#!/usr/bin/python3
"""Model the NEON kernels' inner loops with llvm-mca. Arguments are extra compiler flags."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TILE_WIDTH = 16

# Bytes read and written for each pixel that a kernel draws.
KERNELS = {"copy": 8, "fade": 12, "hard": 14, "linear": 14, "smooth": 14, "halo": 14, "rgb565": 6,
           "rgb888": 7, "bgr888": 7, "xbgr8888": 8}

# The compiler with meson.build's flags, LLVM's name for the target, and the cores that LLVM models.
TARGETS = {
    "AArch64": (["aarch64-linux-gnu-gcc", "-mtune=cortex-a53"], "aarch64",
                ["cortex-a53", "cortex-a72"]),
    "ARMv7": (["arm-linux-gnueabihf-gcc", "-marm", "-march=armv7-a", "-mfpu=neon",
               "-mtune=cortex-a53"], "armv7", ["cortex-a72"]),
}

# The sampler's loops, which locate, gather and filter: an instruction of each, and its pixels.
TEXTURE_PASSES = {r"smin|vmin": 16, r"ldr\s+[wsr]\d+, \[\w+, [xwr]\d": 4, r"umull|vmull": 16}

# The pixels or samples that one round of each loop makes.
VIDEO_KERNELS = {"convert": 32, "lerp_rows": 32, "scale_samples": 32, "scale_pixels": 16}

# How much of each kernel one pixel of the screen takes. YUV has 1.5 samples a pixel, and rows are
# mixed at the source's width.
VIDEO_FRAMES = {
    "YUV, unscaled": {"convert": 1},
    "YUV from 720p": {"convert": 1, "lerp_rows": 1.5 * 1280 / 1920, "scale_samples": 1.5},
    "XRGB from 720p": {"lerp_rows": 4 * 1280 / 1920, "scale_pixels": 1},
    "pan and zoom": {"lerp_rows": 4 * 1.05, "scale_pixels": 1},
}

# What a track matte adds to a frame: the kernel, an instruction of its loop, and the pixels that
# one round makes. Only tiles that are grey are expanded, and then blended as a linear edge.
MATTE_KERNELS = {"matte, each tile": ("classify", r"v?u?qsub", 64),
                 "matte, grey tile": ("expand", r"v?u?qsub", 16),
                 "matte from RGB": ("brightness", r"v?u?mull", 16)}

# The ways through the overlays' loop: its products for a row of a tile, and whether it has to take
# pixels apart into channels, which it does where a picture is translucent.
OVER_PATHS = {"band or dimming": (8, False), "overlay": (6, True), "overlay on a band": (12, True),
              "ticker": (20, True)}


def output_of(command: list[str], text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def inner_loop(assembly: str, kernel: str, instruction: str) -> list[str]:
    """The shortest stretch with that instruction, from a label to a conditional branch to it."""
    text = assembly.split(f"\nkernel_{kernel}:\n")[1].split("\t.size")[0]
    body = [line.strip() for line in text.splitlines()]
    loops = []
    for end, line in enumerate(body):
        branch = re.fullmatch(r"b\.?\w\w\s+(\.L\w+)", line)
        if branch and f"{branch[1]}:" in body[:end]:
            start = body.index(f"{branch[1]}:")
            loop = [step for step in body[start:end + 1] if re.match(r"[a-z]", step)]
            if any(re.match(instruction, step) for step in loop):
                loops.append(loop)
    return min(loops, key=len)


def loop_rounds(assembly: str, kernel: str) -> Iterator[list[str]]:
    """The instructions of each way once round a loop, for a kernel whose loop has branches."""
    text = assembly.split(f"\nkernel_{kernel}:\n")[1].split("\t.size")[0]
    body = [line.strip() for line in text.splitlines()]

    def walk(at: int, path: list[int]) -> Iterator[list[str]]:
        while at < len(body) and at not in path and not re.match(r"ret|bx|pop.*pc", body[at]):
            path = [*path, at]
            branch = re.fullmatch(r"(b\.?\w{0,2}|[ct]bn?z)\s.*?(\.L\w+)", body[at])
            if branch:
                yield from walk(body.index(f"{branch[2]}:"), path)
                if branch[1] == "b":
                    return
            at += 1
        if at in path:
            yield [body[i] for i in path[path.index(at):] if re.match(r"[a-z]", body[i])]

    return walk(0, [])


def count(loop: list[str], instruction: str) -> int:
    return sum(bool(re.match(instruction, step)) for step in loop)


def cycles(loop: list[str], triple: str, core: str) -> float:
    rounds = 200
    report = output_of(["llvm-mca", f"-mtriple={triple}", f"-mcpu={core}", f"-iterations={rounds}"],
                       "\n".join(loop))
    return int(re.findall(r"Total Cycles:\s+(\d+)", report)[0]) / rounds


def assembly_of(compiler: list[str], source: str) -> str:
    return output_of([*compiler, "-std=c11", "-O2", "-fPIC", "-D_GNU_SOURCE",
                      f"-I{ROOT / 'include'}", *sys.argv[1:], "-S", "-o", "-",
                      str(ROOT / "src/pixel" / source)])


def costs(loop: list[str], triple: str, cores: list[str], made: int) -> list[float]:
    """The instructions, and then each core's cycles, for one of the things that a round makes."""
    return [len(loop) / made] + [cycles(loop, triple, core) / made for core in cores]


def print_row(label: str, traffic: str, figures: list[float]) -> None:
    print(f"{label:18}{traffic:>6}" + "".join(f"{figure:14.2f}" for figure in figures))


def main() -> None:
    for name, (compiler, triple, cores) in TARGETS.items():
        if not shutil.which(compiler[0]) or not shutil.which("llvm-mca"):
            print(f"{name}: not modelled; it needs {compiler[0]} and llvm-mca")
            continue
        print(f"{name} NEON, for each pixel; cycles are modelled, with all data in the cache")
        print(f"{'':18}{'bytes':>6}" + "".join(f"{head:>14}" for head in ["instructions", *cores]))
        assembly = assembly_of(compiler, "kernel_neon.c")
        for kernel, traffic in KERNELS.items():
            loop = inner_loop(assembly, kernel, r"prfm|pld")
            print_row(kernel, str(traffic), costs(loop, triple, cores, TILE_WIDTH))
        loop = inner_loop(assembly, "copy_tiles", r"prfm|pld")
        print_row("push sideways", "8", costs(loop, triple, cores, 4 * TILE_WIDTH))

        assembly = assembly_of(compiler, "kernel_texture_neon.c")
        passes = [costs(inner_loop(assembly, "texture_neon", instruction), triple, cores, made)
                  for instruction, made in TEXTURE_PASSES.items()]
        print_row("moving mask", "", [sum(figures) for figures in zip(*passes)])

        assembly = assembly_of(compiler, "kernel_video_neon.c")
        video = {kernel: costs(inner_loop(assembly, kernel, r"v?(umull|mull|s?qdmulh)"), triple,
                               cores, made) for kernel, made in VIDEO_KERNELS.items()}
        for label, shares in VIDEO_FRAMES.items():
            print_row(label, "", [sum(share * video[kernel][i] for kernel, share in shares.items())
                                  for i in range(1 + len(cores))])

        rounds = list(loop_rounds(assembly_of(compiler, "kernel_over_neon.c"), "over_neon"))
        for label, way in OVER_PATHS.items():
            loop = min((loop for loop in rounds
                        if (count(loop, r"[uv]mull"), count(loop, r"v?ld4") > 0) == way), key=len)
            print_row(label, "12" if way[1] else "8", costs(loop, triple, cores, TILE_WIDTH))

        assembly = assembly_of(compiler, "kernel_matte_neon.c")
        for label, (kernel, instruction, made) in MATTE_KERNELS.items():
            print_row(label, "", costs(inner_loop(assembly, kernel, instruction), triple, cores,
                                       made))


if __name__ == "__main__":
    main()
