#!/usr/bin/python3
"""Play on while files change, the config reloads, loaders and decoders die, and clients visit.

Fails if the daemon's memory, descriptors or mappings grow, or if any presented frame has a black
pixel: nothing in this show is black.
"""
import argparse
import contextlib
import os
import random
import signal
import tempfile
import threading
import time
from pathlib import Path

import numpy
from PIL import Image

from clips import encode
from signs import PATIENCE, RELEASE, Connection, Sign, solid, until

INI = """
[daemon]
state-file = state
play-log = played
cache-file = dates
threads = 2
[display]
background = #406080
device = frames
[playlist main]
slide = slides
hold = 0
order = %s
transition = fade, iris-open, mask.png, shut, cut, hearts
[transition shut]
base = curtain
color = #408080
[overlay logo]
image = logo.png
size = 25%%
[overlay clock]
clock = %%S
size = 30%%
background = #406080
[overlay news]
text-file = news.txt
scroll = 200
size = 25%%
background = #608040
[button all]
area = 0, 0, 50%%, 50%%
command = next
"""
SLIDES_INI = ["", "[1.png]\nevery = 2\n[3.png]\nenabled = no\n",
              "[*]\norder = listed\n[2.png]\nfit = blur\n",
              "[4.png]\ncaption-from = name\noverlays = no\n", "[0.png]\nhlod = 1\n"]
COMMANDS = ["next", "prev", "goto 1", "next --now --transition diamonds --duration 20ms", "status",
            "list", "screenshot", "text Hello --hold 0", "show slides/0.png --hold 0 --wait",
            "show junk --transition shut", "next --after 5ms", "cues", "bogus", "subscribe",
            "show clip.mp4 --caption Moving", "tap 0.2 0.2", "overlay news off",
            "overlay news auto", "overlay news text Hello", "overlay news text", "brightness 60%",
            "brightness auto", "settings [display]"]


class Soak:
    def __init__(self, folder, build, size):
        self.folder, self.size = Path(folder), size
        self.dice = random.Random(1)
        self.frames = self.blank = self.decoders_killed = 0
        self.clients = []
        for number in range(3):
            self.write_slide(number)
        self.change_overlays()
        Image.radial_gradient("L").save(self.folder / "mask.png")
        shades = (numpy.full((30, 40, 3), 100 + 20 * n, numpy.uint8) for n in range(6))
        self.clip = encode(self.folder / "clip.mp4", shades, fps=100)
        os.mkfifo(self.folder / "frames")
        self.watcher = threading.Thread(target=self.watch, daemon=True)
        self.watcher.start()
        self.sign = Sign(folder, "--duration", "3ms", "--text-color", "white", ini=INI % "name",
                         build=build, mode="%dx%d@1000" % size)

    def watch(self):
        with open(self.folder / "frames", "rb") as frames:
            length = self.size[0] * self.size[1] * 3
            while all(frames.readline() for _ in range(4)):
                pixels = frames.read(length)
                if len(pixels) == length:
                    self.frames += 1
                    rgb = numpy.frombuffer(pixels, numpy.uint8).reshape(-1, 3)
                    self.blank += not rgb.any(axis=1).all()

    def write_slide(self, number):
        color = tuple(self.dice.randrange(64, 256) for _ in "rgb")
        solid(self.folder / f"slides/{number}.png", color, (40, 30))

    def change_files(self):
        number = self.dice.randrange(5)
        path = self.folder / f"slides/{number}.png"
        if number < 2 or self.dice.random() < 0.2:
            self.write_slide(number)
        elif self.dice.random() < 0.2:
            path.write_text("not a picture")
        else:
            path.unlink(missing_ok=True)

    def change_overlays(self):
        solid(self.folder / "logo.png", (200, 200, self.dice.randrange(256)), (8, 8))
        (self.folder / "news.txt").write_text("News " * self.dice.randrange(9))

    def change_slides_ini(self):
        (self.folder / "slides/slides.ini").write_text(self.dice.choice(SLIDES_INI))

    def change_video(self):
        """Mostly there is none, since a video takes as long as dozens of pictures."""
        path = self.folder / "slides/video.mp4"
        path.unlink(missing_ok=True)
        if self.dice.random() < 0.2:
            os.link(self.clip, path)

    def reload(self):
        order = self.dice.choice(["name", "shuffle", "newest", "taken", "a typo"])
        self.sign.ini.write_text(INI % order)
        assert self.sign.ask("reload")["ok"] == (order != "a typo")
        (self.folder / "played").unlink(missing_ok=True)

    def kill(self, program):
        """Returns whether there was such a child."""
        for pid in self.sign.loaders():
            # By a descriptor, and checked again: the number may be another process's by now.
            with contextlib.suppress(ProcessLookupError, FileNotFoundError):
                handle = os.pidfd_open(pid)
                try:
                    name = Path(f"/proc/{pid}/comm").read_text().strip()
                    if name == program and pid in self.sign.loaders():
                        signal.pidfd_send_signal(handle, signal.SIGKILL)
                        return True
                finally:
                    os.close(handle)
        return False

    def kill_child(self):
        self.kill(self.dice.choice(["lumad-loader", "lumad-loader", "lumad-files"]))

    def kill_decoder(self):
        killed = self.kill("lumad-media")
        self.decoders_killed += killed
        return killed

    def show_video_and_kill_it(self):
        """In a short run the random kills may never meet a decoder."""
        until(lambda: self.sign.ask("show", self.clip, "--hold", "forever", "--wait")["ok"]
              and self.kill_decoder(), "a decoder to kill")
        self.sign.do("clear")

    def visit(self):
        client = Connection(self.sign.socket)
        client.send(*self.dice.choice(COMMANDS).replace("show ", f"show {self.folder}/").split())
        self.clients.append(client)
        if len(self.clients) > 5:
            self.clients.pop(self.dice.randrange(6)).close()

    def blink(self):
        for words in self.dice.choice([[["power", "off"], ["power", "auto"]],
                                       [["release"], ["acquire"]], [["pause"], ["resume"]]]):
            self.sign.do(*words)

    def play_until(self, transitions):
        deeds = [self.change_files, self.reload, self.kill_child, self.visit, self.blink,
                 self.change_video, self.kill_decoder, self.change_overlays, self.change_slides_ini]
        count, moved = 0, time.monotonic()
        while count < transitions:
            self.dice.choices(deeds, [4, 0.5, 1, 12, 1, 2, 3, 0.3, 0.5])[0]()
            time.sleep(0.02)  # paces the disturbances
            before, count = count, self.sign.do("stats")["transitions"]
            moved = time.monotonic() if count > before else moved
            assert time.monotonic() - moved < PATIENCE, "the show has frozen"

    def measure(self):
        """Brings the daemon to the same state each time: kB of its own, descriptors, mappings."""
        while self.clients:
            self.clients.pop().close()
        self.sign.do("pause")
        (self.folder / "slides/video.mp4").unlink(missing_ok=True)
        (self.folder / "slides/slides.ini").unlink(missing_ok=True)
        self.sign.ini.write_text(INI.partition("[overlay")[0] % "name")
        self.sign.do("reload")
        self.sign.wait_status(lambda status: not status["queued"])
        for name in ["diamonds", "iris-open", "hearts", "shut", f"{self.folder}/mask.png"]:
            until(lambda: self.sign.ask("goto", 1, "--transition", name, "--wait")["ok"])
        until(lambda: not self.sign.loaders())
        proc = Path(f"/proc/{self.sign.process.pid}")
        status = dict(line.split(":") for line in (proc / "status").read_text().splitlines())
        figures = (sum(int(status[key].split()[0]) for key in ("RssAnon", "RssShmem")),
                   len(os.listdir(proc / "fd")), len((proc / "maps").read_text().splitlines()))
        self.sign.ini.write_text(INI % "name")
        self.sign.do("reload")
        self.sign.do("resume")
        return figures

    def close(self):
        for client in self.clients:
            client.close()
        self.sign.stop()
        self.sign.private.cleanup()
        self.watcher.join(PATIENCE)


def soak(transitions, build=RELEASE, size=(64, 36), flat=True, video=True):
    """Without `flat` growth is allowed, as a sanitizer's own memory would drown it.

    Without `video` the build need not have a decoder.
    """
    with tempfile.TemporaryDirectory() as folder:
        with contextlib.closing(Soak(folder, build, size)) as run:
            figures = []
            for tenth in range(1, 11) if transitions > 10000 else (3, 10):
                if video:
                    run.show_video_and_kill_it()
                run.play_until(transitions * tenth // 10)
                figures.append(run.measure())
                print("%7d transitions: %d kB, %d descriptors, %d mappings"
                      % (transitions * tenth // 10, *figures[-1]), flush=True)
        print(f"{run.frames} frames, {run.blank} of them with a black pixel;",
              f"{run.decoders_killed} decoders killed")
        assert run.frames >= transitions // 2, "too few frames were presented"
        assert not run.blank, "frames had black pixels"
        memory, descriptors, mappings = numpy.max(figures, axis=0) - figures[0]
        # A listing or a prepared slide may or may not be held at the moment of counting.
        assert not flat or (memory < 1000 and descriptors <= 4 and mappings <= 6), (
            f"grew by {memory} kB, {descriptors} descriptors and {mappings} mappings")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transitions", type=int, nargs="?", default=100000)
    soak(parser.parse_args().transitions)
