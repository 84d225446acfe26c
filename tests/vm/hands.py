"""Presses keys and touches screens in the machine, and hears what the daemon makes of it."""

import json
import shutil
import struct

import uinput
from guest import LUMACTL
from machine import until

DRIVERS = ["virtio_gpu", "evdev", "virtio_input", "uinput", "button", "fuse"]
PROBE = "volumeup"  # the console makes no character of it, unlike volumedown


def set_keys(machine, keys, down):
    machine.qmp("input-send-event", events=[
        {"type": "key", "data": {"down": down, "key": {"type": "qcode", "data": key}}}
        for key in keys])


def press(machine, *chords):
    """Each is QEMU's name of a key, or several with dashes between."""
    for chord in chords:
        set_keys(machine, chord.split("-"), True)
        set_keys(machine, chord.split("-")[::-1], False)


def click(machine, button, x=0.5, y=0.5):
    """With QEMU's tablet, which is a pointer that says where it is."""
    machine.qmp("input-send-event", events=[
        {"type": "abs", "data": {"axis": axis, "value": int(value * 32767)}}
        for axis, value in (("x", x), ("y", y))])
    for down in True, False:
        machine.qmp("input-send-event",
                    events=[{"type": "btn", "data": {"down": down, "button": button}}])


def contact(down):
    return [(uinput.EV_ABS, uinput.ABS_MT_ID, 1 if down else -1),
            (uinput.EV_KEY, uinput.BTN_TOUCH, down)]


class Device:
    """One of uinput.py's kinds, plugged in until `process` is stopped."""

    def __init__(self, machine, kind):
        self.machine = machine
        self.fifo = f"/run/tmp/{kind}-{machine.jobs}"
        shutil.copy(uinput.__file__, machine.share)
        self.process = machine.spawn(f"/usr/bin/python3 -IS uinput.py {kind} {self.fifo}")
        output = until(lambda: self.process.output.endswith("\n") and self.process.output, kind)
        assert output.startswith("event"), output
        self.node = f"/dev/input/{output.strip()}"
        machine.run("udevadm settle")

    def send(self, *frames):
        """Each frame is a list of (type, code, value)."""
        (self.machine.share / "events").write_bytes(b"".join(
            struct.pack("16xHHi", *event) for frame in frames for event in [*frame, (0, 0, 0)]))
        self.machine.run(f"dd if=events of={self.fifo} bs=4096")

    def press(self, key):
        self.send([(uinput.EV_KEY, key, 1)], [(uinput.EV_KEY, key, 0)])

    def draw(self, *points, lift=True):
        """One finger, through these fractions of the device's width and height."""
        moves = [[(uinput.EV_ABS, uinput.ABS_MT_X, int(x * uinput.SIDE)),
                  (uinput.EV_ABS, uinput.ABS_MT_Y, int(y * uinput.SIDE))] for x, y in points]
        self.send(contact(True) + moves[0], *moves[1:], *[contact(False)] * lift)

    def lift(self):
        self.send(contact(False))


class Ear:
    """A subscriber."""

    def __init__(self, machine):
        self.machine = machine
        self.process = machine.spawn(f"{LUMACTL} --json events")
        until(lambda: self.process.output, "the subscription")
        self.taken = 0

    def events(self, name):
        lines = self.process.output.split("\n")[:-1]
        return [event for event in map(json.loads, lines) if event.get("event") == name]

    def probes(self):
        return sum(event["input"] == f"key-{PROBE}" for event in self.events("input"))

    def await_devices(self):
        """No key is heard until every device that was there has been opened."""
        before = self.probes()
        until(lambda: press(self.machine, PROBE) or self.probes() > before, "the keyboard")
        return self

    def presses(self):
        return [event for event in self.events("input") if event["input"] != f"key-{PROBE}"]

    def next(self):
        """The next `input` event."""
        self.taken += 1
        return until(lambda: self.presses()[self.taken - 1:], "an input event")[0]
