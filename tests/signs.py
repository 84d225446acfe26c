"""Runs the real daemon on the headless back end, and talks to it as a script would."""
import base64
import io
import json
import os
import re
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import numpy
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("LUMAD_BUILD", ROOT / "build/test")).resolve()
RELEASE = Path(os.environ.get("LUMAD_RELEASE_BUILD", ROOT / "build/release")).resolve()
PATIENCE = 60
SIZE = (96, 54)
RED, GREEN, BLUE, WHITE = (200, 0, 0), (0, 200, 0), (0, 0, 200), (255, 255, 255)


def solid(path, color, size=SIZE):
    """Writes a picture whole, as an upload by rename does."""
    path = Path(os.fsdecode(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    hidden = path.with_name(".writing")
    Image.new("RGB", size, color).save(hidden, "PNG")
    hidden.rename(path)
    return path


def until(condition, what="the condition"):
    """For states that no event announces. Returns the condition's value."""
    end = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < end, f"gave up waiting for {what}"
        time.sleep(0.01)
    return value


def color_of(pixels):
    """The colour of a plain picture, else None."""
    return tuple(int(v) for v in pixels[0, 0]) if (pixels == pixels[0, 0]).all() else None


class Connection:
    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        try:
            self.socket.connect(str(path))
        except OSError:
            self.socket.close()
            raise
        self.socket.settimeout(PATIENCE)
        self.file = self.socket.makefile("rb")

    def send(self, *words):
        self.socket.sendall(json.dumps([str(word) for word in words]).encode() + b"\n")

    def read(self):
        line = self.file.readline()
        return json.loads(line) if line else None

    def ask(self, *words):
        self.send(*words)
        return self.read()

    def wait(self, name, **fields):
        """The next event of this name whose fields end in these values."""
        end = time.monotonic() + PATIENCE
        while time.monotonic() < end:
            event = self.read()
            assert event, "the daemon closed the connection"
            if event.get("event") == name and all(
                    str(event.get(key)).endswith(str(value)) for key, value in fields.items()):
                return event
        raise AssertionError(f"no {name} event with {fields}")

    def close(self):
        self.file.close()
        self.socket.close()


class Sign:
    """With `record`, every presented frame is kept for frames()."""

    def __init__(self, folder, *args, ini=None, mode="%dx%d@60" % SIZE, record=False, env=None,
                 build=BUILD, wrapper=(), socket_path=None, ready=True):
        self.folder = Path(folder)
        self.build = build
        # A short path, since a socket's has to fit in 108 bytes.
        self.private = tempfile.TemporaryDirectory(prefix="lumad-")
        self.socket = Path(socket_path or f"{self.private.name}/socket")
        self.recording = Path(self.private.name, "frames.ppm")
        self.log_path = Path(self.private.name, "log")
        self.ini = self.folder / "lumad.ini"
        self.connections = []
        command = [*wrapper, build / "lumad", "--backend", "headless", "--socket", self.socket]
        command += ["--mode", mode] if mode else []
        command += ["--device", self.recording] if record else []
        if ini is not None:
            self.ini.write_text(ini)
            command += ["-c", self.ini]
        # Without this, the cache of photos' dates would go into the user's home folder.
        env = {**os.environ, "CACHE_DIRECTORY": self.private.name, **(env or {})}
        with open(self.log_path, "wb") as log:
            self.process = subprocess.Popen([*command, *map(str, args)], stderr=log, cwd=folder,
                                            env=env)
        try:
            self.control = until(self.try_connect, "the socket")
            if ready:
                self.wait_status(lambda status: status["state"] in ("showing", "transition"))
        except BaseException:
            self.process.kill()
            self.process.wait()
            print(self.log)
            raise

    def try_connect(self):
        assert self.process.poll() is None, self.log
        try:
            return self.connect()
        except (FileNotFoundError, ConnectionRefusedError):
            return None

    def connect(self):
        self.connections.append(Connection(self.socket))
        return self.connections[-1]

    @property
    def log(self):
        return self.log_path.read_text(errors="replace")

    def ask(self, *words):
        return self.control.ask(*words)

    def do(self, *words):
        reply = self.ask(*words)
        assert reply["ok"], reply
        return reply

    def refuse(self, *words):
        reply = self.ask(*words)
        assert not reply["ok"], reply
        return reply["error"]

    def ctl(self, *words, **options):
        return subprocess.run([self.build / "lumactl", "--socket", self.socket, *words],
                              capture_output=True, timeout=PATIENCE, **options)

    def events(self):
        connection = self.connect()
        assert connection.ask("subscribe") == {"ok": True}
        return connection

    def status(self, *options):
        return self.do("status", *options)

    def scene(self, *options):
        return Path(self.status(*options)["scene"]).name

    def slides(self):
        return [Path(slide).name for slide in self.do("list")["slides"]]

    def wait_status(self, condition, *options):
        return until(lambda: condition(status := self.status(*options)) and status, "a status")

    def wait_scene(self, name, *options):
        return self.wait_status(lambda status: status["state"] == "showing"
                                and Path(status["scene"]).name == name, *options)

    def screenshot(self, *options):
        png = base64.b64decode(self.do("screenshot", *options)["png"])
        return numpy.asarray(Image.open(io.BytesIO(png)).convert("RGB"))

    def color(self, *options):
        return color_of(self.screenshot(*options))

    def frames(self):
        return read_recording(self.recording)

    def loaders(self):
        pid = self.process.pid
        return [int(n) for n in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]

    def decoders(self):
        def name(pid):
            try:
                return Path(f"/proc/{pid}/comm").read_text().strip()
            except OSError:
                return ""
        return [pid for pid in self.loaders() if name(pid) == "lumad-media"]

    def stop(self):
        """Also fails the test for whatever a sanitizer found."""
        for connection in self.connections:
            connection.close()
        if self.process.returncode is None:
            self.process.send_signal(signal.SIGCONT)
            self.process.terminate()
            try:
                assert self.process.wait(PATIENCE) == 0, self.log
            finally:
                self.process.kill()
        assert not re.search("Sanitizer|runtime error", self.log), self.log


def read_recording(path):
    """(time in ms, pixels) of each whole frame."""
    data, at, frames = Path(path).read_bytes(), 0, []
    header = re.compile(rb"P6\n# time_us=(\d+)\n(\d+) (\d+)\n255\n")
    while match := header.match(data, at):
        shown, width, height = map(int, match.groups())
        at = match.end() + width * height * 3
        if at <= len(data):
            pixels = numpy.frombuffer(data, numpy.uint8, width * height * 3, match.end())
            frames.append((shown / 1000, pixels.reshape(height, width, 3)))
    return frames
