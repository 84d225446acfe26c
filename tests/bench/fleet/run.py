#!/usr/bin/python3
"""
Fifty small headless signs on one broker: a group command's delay, and the skew of `sync`.

With two slides a sign keeps both. With three it starts a loader at each change, and here all fifty
do that on the same few cores.
"""

import random
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from brokers import MOSQUITTO, Bridge, Broker  # noqa: E402
from signs import BLUE, GREEN, RED, Sign, color_of, solid, until  # noqa: E402

SIGNS = 50
ROUNDS = 15
COLORS = [RED, GREEN, BLUE]
SIZE = (160, 90)
FRAME_MS = 1000 / 60
GROUP = "lumad/group/all/command"


def now_ms() -> float:
    """The clock of the recordings."""
    return time.monotonic() * 1000


def start_sign(stack: ExitStack, build: Path, folder: Path, slides: int, keys: str) -> Sign:
    lines = "".join(f"slide = {number}.png\n" for number in range(slides))
    sign = Sign(folder, ini=f"[playlist main]\n{lines}{keys}", build=build,
                mode="%dx%d@60" % SIZE, record=True)
    stack.callback(sign.private.cleanup)
    stack.callback(sign.stop)
    return sign


def departures(sign: Sign) -> list[tuple[float, tuple[int, ...]]]:
    """When the first frame that differs from a whole slide was shown, and that slide's colour."""
    frames = [(shown, color_of(pixels)) for shown, pixels in sign.frames()]
    return [(shown, before) for (_, before), (shown, color) in zip(frames, frames[1:])
            if before in COLORS and color != before]


def report(what: str, times: list[float]) -> None:
    print(f"{what:60}{statistics.median(times):8.1f}{max(times):8.1f}", flush=True)


def group_command(build: Path, folder: Path, slides: int) -> None:
    with ExitStack() as stack:
        broker = Broker(folder)
        stack.callback(broker.stop)
        client = broker.client("lumad/sign/+/availability", "lumad/sign/+/reply")
        signs, bridges = [], []
        for number in range(SIGNS):
            signs.append(start_sign(stack, build, folder, slides, "hold = forever\n"))
            bridges.append(Bridge(folder, signs[-1].socket, f"sign-{number}", "--port", broker.port,
                                  "--groups", "all", build=build))
            stack.callback(bridges[-1].stop)
            client.take(bridges[-1].topic("availability"), "online".__eq__)

        sent = []
        for _ in range(ROUNDS):
            until(lambda: not any(sign.loaders() for sign in signs), "the next slides")
            time.sleep(random.uniform(0.2, 0.3))
            sent.append(now_ms())
            client.send(GROUP, "next --duration 200ms --wait")
            for bridge in bridges:
                if not (reply := client.take(bridge.topic("reply")))["ok"]:
                    sys.exit(f"{bridge.name}: {reply['error']}")

        rounds = list(zip(*([shown for shown, _ in departures(sign)] for sign in signs)))
        if len(rounds) != ROUNDS:
            sys.exit(f"a sign changed {len(rounds)} times for {ROUNDS} commands")
        report(f"group command to the last first frame, {SIGNS} signs, {slides} slides",
               [max(shown) - began for began, shown in zip(sent, rounds)])


def sync_skew(build: Path, folder: Path, count: int, slides: int) -> None:
    slot_ms = 1000
    playlist = "sync = yes\nhold = 1s\ntransition = cut\n"
    with ExitStack() as stack:
        signs = []
        for _ in range(count):
            signs.append(start_sign(stack, build, folder, slides, playlist))
            time.sleep(random.uniform(0, 5 / count))
        # The last to start is in step from its next change.
        began = now_ms() + 2 * slot_ms
        time.sleep((ROUNDS + 4) * slot_ms / 1000)
        changes = [departures(sign) for sign in signs]
    skews = []
    for moment, color in [change for change in changes[0] if change[0] > began][:ROUNDS]:
        # A sign that was on another slide counts with its whole distance.
        shown = [min((when for when, left in own if left == color), key=lambda t: abs(t - moment))
                 for own in changes]
        skews.append(max(shown) - min(shown))
    report(f"sync, first sign to last, {count} signs, {slides} slides", skews)


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    title = f"milliseconds over {ROUNDS} changes; a frame is {FRAME_MS:.1f}"
    print(f"{title:60}{'median':>8}{'worst':>8}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number, color in enumerate(COLORS):
            solid(folder / f"{number}.png", color, SIZE)
        if MOSQUITTO and (build / "lumad-mqtt").exists():
            for slides in 2, 3:
                group_command(build, folder, slides)
        else:
            print("no group command: it needs mosquitto, and a build with the mqtt feature")
        for count, slides in (SIGNS, 2), (SIGNS, 3), (4, 3):
            sync_skew(build, folder, count, slides)


if __name__ == "__main__":
    main()
