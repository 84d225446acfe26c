#!/usr/bin/python3
"""Usage: run.py [--overlays] BUILD [OTHER_BUILD]...

What a 1080p frame costs the running daemon at 60 Hz, event loop included, against a memcpy of one
frame at the same pace. Both sleep between frames, so their caches are as cold as on a real sign.
Further builds take turns with the first, to compare two commits' stills.
With --overlays, only overlays and dimming are measured."""

import ctypes
import os
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from PIL import Image, ImageDraw

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from running import Daemon, running  # noqa: E402

SIZE = (1920, 1080)
FRAME_BYTES = SIZE[0] * SIZE[1] * 4
RATE = 60
ROUNDS = 7
TRANSITIONS = {"wipe": "wipe-right", "iris": "iris-open", "diamonds": "diamonds", "fade": "fade",
               "dissolve": "dissolve"}
# These are measured in the first build alone.
MOVING = {"push": "push-left", "push up": "push-up", "star 180": "star --rotation 0->180"}

# Each row's clips, and the transition between them.
VIDEOS = {"video": ([SIZE], None), "720p video": ([(1280, 720)], None),
          "video wipe": ([SIZE, SIZE], "wipe-right")}

# Each row's picture size, and the transition between two such pictures.
PANS = {"pan-zoom": (SIZE, None), "pan fade": (SIZE, "fade"), "panorama": ((5400, 1080), None)}

# Each matte's size, and the ffmpeg filter that makes it of a black and a white clip of one second.
MATTES = {"matte iris": (SIZE, "xfade=circleopen:duration=1"),
          "720p matte": ((1280, 720), "xfade=circleopen:duration=1"),
          "grey matte": (SIZE, "xfade=fade:duration=1")}

LOGO = "[overlay logo]\nimage = logo.png\nposition = top-right\nsize = 12%\nopacity = 80%\n"
CLOCK = "[overlay clock]\nclock = %H:%M\n"
NEWS = "Fresh soup, jugs of juice and quick bagels every day from eight. " * 12
TICKER = ("[overlay news]\ntext = %s\nscroll = {speed}\nsize = 12.5%%\nbackground = #000000a0\n"
          % NEWS)
TICKER_LIMIT = 0.3

# Each row's rotation, and its pixels a second. At 200 two frames in three lie between pixels.
TICKERS = {"ticker": (0, 200), "portrait": (90, 200), "whole px": (0, 240)}


class Copier:
    """Copies one slide into two buffers in turn, as a page flip would."""

    def __init__(self) -> None:
        self.frames = [ctypes.create_string_buffer(os.urandom(FRAME_BYTES)) for _ in range(3)]

    def seconds_a_frame(self) -> float:
        began, used = time.monotonic(), 0.0
        for frame in range(RATE):
            time.sleep(max(0, began + (frame + 1) / RATE - time.monotonic()))
            before = time.thread_time()
            ctypes.memmove(self.frames[1 + frame % 2], self.frames[0], FRAME_BYTES)
            used += time.thread_time() - before
        return used / RATE


def seconds_a_frame(daemon: Daemon, transition: str) -> float:
    softness = "" if transition.startswith(("fade", "push")) else "--softness 0.1"
    frames, used = daemon.ask("stats")["frames"], daemon.cpu_seconds()
    daemon.ask(f"next --transition {transition} {softness} --duration 1s --easing linear --wait")
    return (daemon.cpu_seconds() - used) / (daemon.ask("stats")["frames"] - frames)


def print_row(label: str, copies: list[float], ratios: list[list[float]], note: str = "") -> None:
    cells = (f"{statistics.median(own):8.2f} ({min(own):.2f} to {max(own):.2f})" for own in ratios)
    print(f"{label:10}{statistics.median(copies) * 1000:10.2f}", *cells, note, flush=True)


def compare(daemons: list[Daemon], copier: Copier, label: str, transition: str) -> None:
    for daemon in daemons:
        seconds_a_frame(daemon, transition)  # builds the mask
    copies, ratios = [], [list[float]() for _ in daemons]
    for _ in range(ROUNDS):
        copies.append(copier.seconds_a_frame())
        for daemon, own in zip(daemons, ratios):
            own.append(seconds_a_frame(daemon, transition) / copies[-1])
    print_row(label, copies, ratios)


def make_clip(path: Path, size: tuple[int, int]) -> Path:
    """It has a new frame for each refresh, and is quick to decode."""
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-f", "lavfi",
                    "-i", "testsrc2=s=%dx%d:r=%d:d=3" % (*size, RATE), "-c:v", "libx264",
                    "-preset", "ultrafast", "-pix_fmt", "yuv420p", path], check=True)
    return path


def seconds_a_video_frame(daemon: Daemon) -> float:
    frames, used = daemon.ask("stats")["frames"], daemon.cpu_seconds()
    time.sleep(1)
    return (daemon.cpu_seconds() - used) / (daemon.ask("stats")["frames"] - frames)


def measure_video(build: Path, folder: Path, copier: Copier, label: str) -> None:
    """The decoders are processes of their own, and are not counted."""
    sizes, transition = VIDEOS[label]
    clips = [make_clip(folder / f"{number}.mp4", size) for number, size in enumerate(sizes)]
    copies, ratios, dropped = [], [], 0
    for _ in range(ROUNDS):
        copies.append(copier.seconds_a_frame())
        with running(build, folder / "socket", *clips, "--threads", "1",
                     "--transition", "wipe-right", "--softness", "0.1") as daemon:
            time.sleep(0.7)  # for the next clip and the mask to load
            dropped -= daemon.ask("stats")["dropped"]
            used = (seconds_a_frame(daemon, transition) if transition
                    else seconds_a_video_frame(daemon))
            dropped += daemon.ask("stats")["dropped"]
        ratios.append(used / copies[-1])
    # A late decoder leaves less to convert, which would flatter a wipe.
    print_row(label, copies, [ratios], f" {dropped} frames dropped")


def measure_pan(build: Path, folder: Path, copier: Copier, label: str) -> None:
    size, transition = PANS[label]
    slides = [folder / "pan0.ppm", folder / "pan1.ppm"]
    for slide in slides:
        Image.frombytes("RGB", size, os.urandom(size[0] * size[1] * 3)).save(slide)
    copies, ratios = [], []
    with running(build, folder / "pan-socket", *slides, "--threads", "1", "--motion", "pan-zoom",
                 "--hold", "30s") as daemon:
        for _ in range(ROUNDS):
            daemon.ask("pause")
            daemon.settle()
            copies.append(copier.seconds_a_frame())
            daemon.ask("resume")
            used = (seconds_a_frame(daemon, transition) if transition
                    else seconds_a_video_frame(daemon))
            ratios.append(used / copies[-1])
        print_row(label, copies, [ratios], f" peak {daemon.peak_mb():.0f} MB")


def make_matte(path: Path, size: tuple[int, int], mix: str) -> Path:
    """It has a new frame for each refresh, and is quick to decode."""
    sides = ";".join("color=%s:s=%dx%d:r=%d:d=1[%s]" % (color, *size, RATE, color)
                     for color in ("black", "white"))
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-filter_complex",
                    f"{sides};[black][white]{mix}", "-c:v", "libx264", "-preset", "ultrafast",
                    "-pix_fmt", "yuv420p", path], check=True)
    return path


def measure_matte(daemon: Daemon, copier: Copier, label: str, transition: str) -> None:
    """Its decoder is not counted. A late one ends in a fade, which the row then says."""
    copies, ratios, faded = [], [], 0
    for _ in range(ROUNDS):
        copies.append(copier.seconds_a_frame())
        ratios.append(seconds_a_frame(daemon, transition) / copies[-1])
        daemon.socket.sendall(b"health\n")  # ask() would end the run where there is a problem
        faded += transition in str(daemon.read())
    print_row(label, copies, [ratios], f" {faded} rounds ended as a fade" if faded else "")


@contextmanager
def overlaid(build: Path, folder: Path, ini: str, *arguments: str | Path) -> Iterator[Daemon]:
    (folder / "overlays.ini").write_text(ini)
    with running(build, folder / "overlay-socket", "-c", folder / "overlays.ini", *arguments,
                 "--hold", "forever", "--threads", "1") as daemon:
        time.sleep(1)  # for the overlays to be drawn; settle() would wait for a clip's decoder
        status = daemon.ask("status")
        if status["errors"] or not all(one["visible"] for one in status["overlays"]):
            sys.exit(f"an overlay is not showing: {status}")
        yield daemon


def compare_running(daemon: Daemon, copier: Copier, label: str, transition: str | None) -> float:
    """For a daemon that never rests, and so is stopped for the copies. Returns the median."""
    copies, ratios, dropped = [], [], 0
    for _ in range(ROUNDS):
        daemon.process.send_signal(signal.SIGSTOP)
        try:
            copies.append(copier.seconds_a_frame())
        finally:
            daemon.process.send_signal(signal.SIGCONT)
        time.sleep(0.5)  # for a decoder to catch up
        dropped -= daemon.ask("stats")["dropped"]
        used = seconds_a_frame(daemon, transition) if transition else seconds_a_video_frame(daemon)
        dropped += daemon.ask("stats")["dropped"]
        ratios.append(used / copies[-1])
    print_row(label, copies, [ratios], f" {dropped} frames dropped" if dropped else "")
    return statistics.median(ratios)


def count_wakes(daemon: Daemon, label: str, seconds: int) -> None:
    daemon.settle()
    frames = daemon.ask("stats")["frames"]
    time.sleep(1.5)  # health is checked once more after the last command
    wakes = daemon.wakes()
    time.sleep(seconds)
    wakes = daemon.wakes() - wakes
    print(f"{label:10}{wakes:10} wake-ups and {daemon.ask('stats')['frames'] - frames} frames "
          f"in {seconds} s", flush=True)


def measure_overlays(build: Path, folder: Path, slides: list[Path], copier: Copier) -> list[str]:
    """Returns the rows that are over their limit."""
    logo = Image.new("RGBA", (600, 300))
    ImageDraw.Draw(logo).ellipse((0, 0, 599, 299), fill="crimson")
    logo.save(folder / "logo.png")
    over = []
    for label, (rotate, speed) in TICKERS.items():
        with overlaid(build, folder, TICKER.format(speed=speed), slides[0], "--rotate",
                      str(rotate)) as daemon:
            time.sleep(SIZE[0] / speed)  # for the words to fill the band
            if compare_running(daemon, copier, label, None) > TICKER_LIMIT:
                over.append(label)

    everything = LOGO + CLOCK + TICKER.format(speed=200)
    rows: dict[str, tuple[list[Path], str | None]] = {"wipe under": (slides, "wipe-right")}
    if shutil.which("ffmpeg"):
        rows["clip under"] = ([make_clip(folder / "under.mp4", SIZE)], None)
    for label, (files, transition) in rows.items():
        with overlaid(build, folder, everything, *files) as daemon:
            time.sleep(SIZE[0] / 200)
            compare_running(daemon, copier, label, transition)

    with overlaid(build, folder, "", *slides) as daemon:
        daemon.ask("brightness 30%")
        compare([daemon], copier, "dim wipe", "wipe-right")
        count_wakes(daemon, "dim still", 5)
    for label, ini, seconds in ("logo", LOGO, 5), ("clock", CLOCK, 60):
        with overlaid(build, folder, ini, slides[0]) as daemon:
            count_wakes(daemon, label, seconds)
    return over


def measure_slides(builds: list[Path], folder: Path, slides: list[Path], copier: Copier) -> None:
    with ExitStack() as stack:
        daemons = [stack.enter_context(running(build, folder / f"socket{number}", *slides,
                                               "--hold", "forever", "--threads", "1"))
                   for number, build in enumerate(builds)]
        for label, transition in TRANSITIONS.items():
            compare(daemons, copier, label, transition)
        for label, transition in MOVING.items():
            compare(daemons[:1], copier, label, transition)
        for label in PANS:
            measure_pan(builds[0], folder, copier, label)
        if not shutil.which("ffmpeg"):
            print("video is not measured; it needs ffmpeg")
            return
        for label in VIDEOS:
            measure_video(builds[0], folder, copier, label)
        for number, (label, (size, mix)) in enumerate(MATTES.items()):
            matte = make_matte(folder / f"matte{number}.mp4", size, mix)
            measure_matte(daemons[0], copier, label, str(matte))


def main() -> None:
    builds = [Path(word) for word in sys.argv[1:] if word != "--overlays"]
    if not builds:
        sys.exit(__doc__)
    print(f"CPU time a frame at 1080p and {RATE} Hz on one thread, median and range of {ROUNDS}")
    print(f"{'':10} memcpy ms  x memcpy")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        slides = [folder / "0.ppm", folder / "1.ppm"]
        for slide in slides:
            Image.frombytes("RGB", SIZE, os.urandom(FRAME_BYTES)).save(slide)
        copier = Copier()
        if "--overlays" not in sys.argv:
            measure_slides(builds, folder, slides, copier)
        if over := measure_overlays(builds[0], folder, slides, copier):
            sys.exit(f"over the limit of {TICKER_LIMIT}: {', '.join(over)}")


if __name__ == "__main__":
    main()
