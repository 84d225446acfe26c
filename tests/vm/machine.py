"""A QEMU machine that runs the host's programs on a real kernel, and is watched from outside."""

import json
import shlex
import socket
import struct
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

TIMEOUT = 120  # seconds; only a failing test waits this long

# Seconds by which a guest's clock is ahead of the host's. Level with it, a slide that a test has
# just saved can look as if it is still being written, and lumad would bring it in a second time.
CLOCK_LEAD = 3600

# For each architecture of a kernel: the emulator with its board, and the serial console.
BOARDS = {
    "amd64": (["qemu-system-x86_64", "-cpu", "max", "-m", "768"], "ttyS0"),
    # The core and the memory of a Pi Zero 2.
    "arm64": (["qemu-system-aarch64", "-M", "virt", "-cpu", "cortex-a53", "-m", "512"], "ttyAMA0"),
}


def until(condition, what):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + TIMEOUT
    while True:
        began = time.monotonic()
        if value := condition():
            return value
        assert began < deadline, f"timed out waiting for {what}"
        # Asking takes the guest's one processor, and the loader yields to everything else.
        time.sleep(min(max(time.monotonic() - began, 0.05), 1))


def connect(path, timeout=TIMEOUT):
    channel = socket.socket(socket.AF_UNIX)
    channel.settimeout(timeout)
    until(lambda: channel.connect_ex(str(path)) == 0, path)
    with channel:
        return channel.makefile("rwb")


def send(channel, data):
    channel.write(data)
    channel.flush()


def escaped(path):
    return str(path).replace(",", ",,")


def virtfs(tag, path, readonly="on"):
    return ["-virtfs", f"local,path={escaped(path)},mount_tag={tag},multidevs=remap,"
            f"security_model=none,readonly={readonly}"]


class Qemu:
    """QEMU under software emulation, with its monitor. What it boots is the caller's choice."""

    def __init__(self):
        # Not pytest's tmp_path, which can be too long for a socket.
        self.scratch = tempfile.TemporaryDirectory(prefix="lumad-vm-")
        self.folder = Path(self.scratch.name)
        self.process = None

    def boot(self, emulator, arguments):
        folder = escaped(self.folder)
        with open(self.folder / "console", "w") as console:
            self.process = subprocess.Popen(
                ["setpriv", "--pdeathsig", "KILL", *emulator, "-accel", "tcg",
                 "-nodefaults", "-no-reboot", "-display", "none",
                 "-serial", "stdio", "-qmp", f"unix:{folder}/qmp,server=on", *arguments],
                stdin=subprocess.DEVNULL, stdout=console, stderr=console)
        until(lambda: (self.folder / "qmp").exists() or not self.running, "QEMU")
        assert self.running, self.console
        self.monitor = connect(self.folder / "qmp")
        self.qmp("qmp_capabilities")

    def close(self):
        if self.process:
            self.process.kill()
            self.process.wait()
        self.scratch.cleanup()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    @property
    def running(self):
        return self.process.poll() is None

    @property
    def console(self):
        """What QEMU and the guest's serial console have printed."""
        return (self.folder / "console").read_text(errors="replace")

    def qmp(self, command, **arguments):
        send(self.monitor, json.dumps({"execute": command, "arguments": arguments}).encode())
        while True:
            reply = json.loads(self.monitor.readline())
            assert "error" not in reply, reply
            if "return" in reply:
                return reply["return"]

    def screen(self, device, head=0):
        """The scan-out of the device with this id, as rows of RGB pixels."""
        path = self.folder / "screen.ppm"
        self.qmp("screendump", filename=str(path), device=device, head=head)
        _, size, _, pixels = path.read_bytes().split(b"\n", 3)
        width, height = map(int, size.split())
        # Not through Pillow: QEMU pads each row to four bytes, which PPM does not allow.
        rows = np.frombuffer(pixels, np.uint8).reshape(height, -1)
        return rows[:, :width * 3].reshape(height, width, 3)


class Process:
    """A program in the guest's background. Its output and its status land in the shared folder."""

    def __init__(self, machine, command):
        self.machine = machine
        stem = f"jobs/process-{machine.jobs}"
        self.stem = machine.share / stem
        self.stem.with_suffix(".sh").write_text(f"echo $$ >{stem}.pid\nexec {command}\n")
        watcher = f"sh {stem}.sh >{stem}.log 2>&1; echo $? >{stem}.status"
        machine.run(f"/usr/bin/setsid -f /run/busybox sh -c {shlex.quote(watcher)}")
        self.pid = int(until(lambda: self.read(".pid"), f"the start of {command}"))

    def read(self, suffix):
        path = self.stem.with_suffix(suffix)
        return path.read_text(errors="replace") if path.exists() else ""

    @property
    def output(self):
        return self.read(".log")

    @property
    def running(self):
        return not self.read(".status")

    def wait(self):
        """The exit status, as a shell gives it."""
        return int(until(lambda: self.read(".status"), f"the end of process {self.pid}"))

    def stop(self, signal="TERM"):
        if self.running:
            self.machine.run(f"kill -{signal} {self.pid} || true")
        return self.wait()


class Machine(Qemu):
    """
    Boots into the host's root, read-only, with udevd running and no display driver loaded. The
    guest has the programs in /run/build, and `share` as /run/share, where commands start. Its
    shell is busybox's, which prefers its own applets to a program that is named without a path.
    """

    init = "init.sh"
    timeout = TIMEOUT  # for a boot, and for a script
    modules = ["virtio_pci", "virtio_console", "9pnet_virtio", "9p"]

    def __init__(self, kernel, build):
        super().__init__()
        self.kernel, self.build = kernel, build
        self.share = self.folder / "share"
        (self.share / "jobs").mkdir(parents=True)
        self.share.chmod(0o777)
        self.jobs = 0
        self.processes = []

    def storage(self):
        """QEMU's arguments for what `init` mounts."""
        return [*virtfs("root", "/"), *virtfs("build", self.build),
                *virtfs("kernel", self.kernel.root)]

    def start(self, devices, command_line="", resizable=()):
        """`devices` are values for -device; `resizable` has the (id, head) pairs for plug()."""
        folder = escaped(self.folder)
        self.kernel.write_initramfs(self.folder / "initramfs", Path(__file__).with_name(self.init),
                                    self.modules)
        emulator, serial = BOARDS[self.kernel.architecture]
        clock = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(time.time() + CLOCK_LEAD))
        arguments = ["-kernel", self.kernel.image, "-initrd", self.folder / "initramfs", "-append",
                     f"console={serial} quiet panic=-1 mitigations=off nokaslr no_timer_check "
                     f"cryptomgr.notests init_on_alloc=0 norandmaps {command_line}",
                     "-rtc", f"base={clock}",
                     "-chardev", f"socket,id=shell,path={folder}/shell,server=on,wait=off",
                     "-device", "virtio-serial-pci", "-device", "virtserialport,chardev=shell",
                     *self.storage(), *virtfs("share", self.share, readonly="off")]
        for device in devices:
            arguments += ["-device", device]
        for device, head in resizable:
            name = f"{device}-{head}"
            arguments += ["-vnc", f"unix:{folder}/{name},id={name},display={device},head={head}"]
        self.boot(emulator, arguments)
        self.shell = connect(self.folder / "shell", self.timeout)
        assert self.answer() == "ready"

    def answer(self):
        try:
            line = self.shell.readline()
        except OSError:
            line = None
        if not line:
            self.process.kill()
            self.process.wait()
        assert line, f"the guest does not answer:\n{self.console}"
        return line.decode().strip()

    def attempt(self, script):
        """Runs shell commands as root, up to the first that fails. Returns status and output."""
        self.jobs += 1
        job = self.share / "jobs" / f"{self.jobs}.sh"
        job.write_text(script)
        send(self.shell, f"{self.jobs}\n".encode())
        return int(self.answer()), job.with_suffix(".out").read_text(errors="replace")

    def run(self, script):
        status, output = self.attempt(script)
        assert status == 0, f"{script}\nended with {status}:\n{output}"
        return output

    def spawn(self, command):
        self.processes.append(Process(self, command))
        return self.processes[-1]

    def stop_processes(self):
        while self.processes:
            self.processes.pop().stop("KILL")

    def modprobe(self, arguments):
        """Returns when udev has given the new nodes their permissions."""
        self.run(f"/sbin/modprobe -C /dev/null -d /run/kernel {arguments}")
        # On a busy host, udevd may drop the first question.
        self.run("udevadm settle || udevadm settle")

    def plug(self, device, head, size):
        """
        Connects a screen of this size to a head of virtio-gpu; (0, 0) pulls it out. The guest gets
        a true hotplug interrupt, about a second later. Only a viewer can ask QEMU for that, so this
        speaks just enough VNC to resize the desktop.
        """
        with connect(self.folder / f"{device}-{head}") as viewer:
            send(viewer, viewer.read(12))  # the version
            viewer.read(viewer.read(1)[0])
            send(viewer, b"\1")  # no authentication
            viewer.read(4)
            send(viewer, b"\1")  # a shared session
            viewer.read(struct.unpack(">20xI", viewer.read(24))[0])
            send(viewer, struct.pack(">BxHHBxIHHHHI", 251, *size, 1, 0, 0, 0, *size, 0))
            viewer.read(4)  # the start of the reply
