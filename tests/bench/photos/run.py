#!/usr/bin/python3
"""
`order = taken` with 20,000 photos: the time to the first picture, and until all are in their order.

The peer is `order = name` on the same folder, which opens no file. The photos are small and in the
page cache, so the figures are those of lumad's own work, and not of a drive.
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path[:0] = [str(Path(__file__).resolve().parents[up]) for up in (1, 2)]

import photos  # noqa: E402
from running import running  # noqa: E402

COUNT = 20_000
ROUNDS = 3


def make_photos(folder: Path) -> list[str]:
    """Returns their paths, oldest first."""
    picture = photos.encode("JPEG", size=(64, 48))
    paths = [folder / f"{rank * 7919 % COUNT // 200}/{rank * 7919 % COUNT}.jpg"
             for rank in range(COUNT)]
    for rank, path in enumerate(paths):
        date = time.strftime("%Y:%m:%d %H:%M:%S", time.gmtime(10**9 + rank * 3600))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(photos.with_segments(picture, {photos.TAKEN: date}, photos.xmp("words")))
    return [str(path) for path in paths]


def measure(build: Path, scratch: Path, order: str, expected: list[str]) -> tuple[float, float]:
    began = time.monotonic()
    with running(build, scratch / "socket", scratch / "photos", "--order", order, "--hold",
                 "forever", "--cache-file", scratch / "cache") as daemon:
        asked = time.monotonic()
        while order == "taken" and daemon.ask("list")["slides"] != expected:
            time.sleep(0.05)
            asked = time.monotonic()
        return daemon.start_ms, (asked - began) * 1000


def main() -> None:
    build = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        expected = make_photos(scratch / "photos")
        os.sync()
        rows: dict[str, list[tuple[float, float]]] = {}
        for _ in range(ROUNDS):
            (scratch / "cache").unlink(missing_ok=True)
            for label, order in [("order = name", "name"), ("taken, cold", "taken"),
                                 ("taken, from the cache", "taken")]:
                rows.setdefault(label, []).append(measure(build, scratch, order, expected))
        print(f"{f'{COUNT:,} photos, milliseconds':28}{'first picture':>15}{'x name':>8}"
              f"{'all in order':>15}")
        peer = statistics.median(first for first, _ in rows["order = name"])
        for label, times in rows.items():
            first, whole = map(statistics.median, zip(*times))
            print(f"{label:28}{first:15.0f}{first / peer:8.1f}{whole:15.0f}")
        print(f"the cache file has {(scratch / 'cache').stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
