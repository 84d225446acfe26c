#!/usr/bin/python3
"""Run the benchmark's sections. docs/performance.md explains the tables.

A further section is a program BUILD/tests/bench/lumad-bench-NAME, or a script tests/bench/NAME/run*
that takes the build folder as its argument.
"""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent
FRAMES = 60
ROUNDS = 3


def sizes() -> list[tuple[int, int]]:
    """4K is left out on the boards that are too small for it, and cannot show it either."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return [(800, 480), (1920, 1080)] + [(3840, 2160)] * (memory > 1 << 30)


def frames(build: Path) -> None:
    program = build / "tests/bench/lumad-bench"
    if not program.exists():
        sys.exit(f"{program} is missing: it is built where pixman and libyuv are found")
    for width, height in sizes():
        subprocess.run([program, f"{width}x{height}"], check=True)
        print()


def cpu_ms(command: list[str]) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return 1000 * (usage.ru_utime + usage.ru_stime)

    start = used()
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(f"{command[0]} failed: {result.stderr}")
    return used() - start


def xfade(width: int, height: int, mixing: bool) -> list[str]:
    clip = f"s={width}x{height}:r={FRAMES}:d=1,format=gbrp"
    graph = f"color=red:{clip}[a];color=blue:{clip}[b];"
    graph += "[a][b]xfade=circleopen:duration=1" if mixing else "[a]null;[b]nullsink"
    return ["ffmpeg", "-v", "error", "-filter_complex_threads", "1", "-filter_complex", graph,
            "-frames:v", str(FRAMES), "-f", "null", "-"]


def luma(folder: Path, width: int, height: int, mixing: bool) -> list[str]:
    profile, mask = folder / "profile", folder / "wipe.pgm"
    # melt crashes on a profile with no description.
    profile.write_text(f"description=bench\nwidth={width}\nheight={height}\nprogressive=1\n"
                       f"frame_rate_num={FRAMES}\nframe_rate_den=1\n"
                       "sample_aspect_num=1\nsample_aspect_den=1\n"
                       f"display_aspect_num={width}\ndisplay_aspect_den={height}\n")
    row = b"".join((x * 65535 // width).to_bytes(2, "big") for x in range(width))
    mask.write_bytes(f"P5 {width} {height} 65535\n".encode() + row * height)
    last = f"out={FRAMES - 1}"
    mix = ["-track", "color:blue", last, "-transition", "luma", last, f"resource={mask}",
           "softness=0.1", "threads=1"]
    return ["melt", "-silent", "-profile", str(profile), "color:red", last, *mix * mixing,
            "-consumer", "null", "real_time=-1", "terminate_on_pause=1"]


def editors() -> None:
    print("milliseconds of CPU a frame, less those of the same run with no transition")
    print(f"{'':24}" + "".join(f"{f'{width}x{height}':>11}" for width, height in sizes()))
    with tempfile.TemporaryDirectory() as folder:
        peers: list[tuple[str, str, Callable[[int, int, bool], list[str]]]] = [
            ("ffmpeg xfade circleopen", "ffmpeg", xfade),
            ("MLT luma", "melt", partial(luma, Path(folder))),
        ]
        for label, program, command in peers:
            if not shutil.which(program):
                print(f"{label:24}{program} is not installed")
                continue
            costs = [statistics.median(cpu_ms(command(*size, True)) - cpu_ms(command(*size, False))
                                       for _ in range(ROUNDS)) / FRAMES for size in sizes()]
            print(f"{label:24}" + "".join(f"{cost:11.2f}" for cost in costs))


def run(*command: Path) -> None:
    subprocess.run(command, check=True)


def sections(build: Path) -> dict[str, Callable[[], None]]:
    found: dict[str, Callable[[], None]] = {
        "frames": partial(frames, build),
        "editors": editors,
        "neon": partial(run, HERE / "neon_model.py"),
    }
    for program in sorted(build.glob("tests/bench/lumad-bench-*")):
        if program.is_file():
            found[program.name.removeprefix("lumad-bench-")] = partial(run, program)
    for script in sorted(HERE.glob("*/run*")):
        if os.access(script, os.X_OK):
            found[script.parent.name] = partial(run, script, build)
    return found


def machine() -> str:
    """A Pi names its board under `Model`, and a PC its CPU under `model name`."""
    lines = [line.split(":", 1) for line in Path("/proc/cpuinfo").read_text().splitlines()]
    facts = {line[0].strip(): line[-1].strip() for line in lines}
    name = facts.get("Model", facts.get("model name", os.uname().machine))
    return f"{name}, {len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Run lumad's benchmark.")
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("section", nargs="*", help="the default is all of them")
    arguments = parser.parse_args()
    known = sections(arguments.build.resolve())
    for name in arguments.section:
        if name not in known:
            parser.error(f"no section {name}; there are {', '.join(known)}")
    print(machine())
    failed = []
    for name in arguments.section or known:
        print(f"\n== {name} ==")
        try:
            known[name]()
        except subprocess.CalledProcessError:
            failed.append(name)
    if failed:
        sys.exit(f"\nfailed: {', '.join(failed)}")


if __name__ == "__main__":
    sys.stdout = open(sys.stdout.fileno(), "w", buffering=1, closefd=False)
    main()
