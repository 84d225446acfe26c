#!/usr/bin/python3
"""What a slides.ini costs in a large folder. The peer is the same folder without one."""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from running import running  # noqa: E402

COUNTS = 5000, 20000
RUNS = 5


def name(number: int) -> str:
    return f"IMG_{number:05}.jpg"


def cases(count: int) -> dict[str, str]:
    listed = "[*]\norder = listed\n"
    return {
        "no slides.ini": "",
        "a section each, reordered":
            listed + "".join(f"[{name(n)}]\n" for n in reversed(range(count))),
        "a caption and a hold each":
            "".join(f"[{name(n)}]\ncaption = Photo {n}\nhold = {60 + n}s\n" for n in range(count)),
        "1,000 globs, dates, every":
            "[*]\ndates = 2000-01-01..\n[IMG_00007.jpg]\nevery = 3\n" +
            "".join(f"[*_{n:04}?.*]\nfit = cover\n" for n in range(999)),
    }


def measure(build: Path, slides: Path, *options: str) -> tuple[float, float]:
    """Milliseconds to the first picture, and of the daemon's own CPU for one `next`."""
    starts, steps = [], []
    for _ in range(RUNS):
        with running(build, slides.parent / "socket", slides, "--mode", "320x180@60", "--hold",
                     "1h", "--transition", "cut", *options) as daemon:
            starts.append(daemon.start_ms)
            daemon.settle()
            before = daemon.cpu_seconds()
            daemon.ask("next --wait")
            daemon.settle()
            steps.append((daemon.cpu_seconds() - before) * 1000)
    return statistics.median(starts), statistics.median(steps)


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    print(f"{'':28}{'files':>7}{'start, ms':>11}{'x peer':>8}{'next, ms':>10}{'with sync':>11}")
    for count in COUNTS:
        with tempfile.TemporaryDirectory() as scratch:
            slides = Path(scratch, "slides")
            slides.mkdir()
            Image.new("RGB", (320, 180), "teal").save(slides / name(0))
            for number in range(1, count):
                os.link(slides / name(0), slides / name(number))
            time.sleep(0.1)  # A scan waits for files that have only just been written.
            peer = 0.0
            for title, text in cases(count).items():
                if text:
                    (slides / "slides.ini").write_text(text)
                start, step = measure(build, slides)
                _, synced = measure(build, slides, "--sync", "--shuffle")
                peer = peer or start
                print(f"{title:28}{count:7}{start:11.0f}{start / peer:8.2f}{step:10.1f}"
                      f"{synced:11.1f}", flush=True)


if __name__ == "__main__":
    main()
