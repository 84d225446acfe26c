"""One machine serves every test that a process runs; each test says which drivers it needs."""

import os
from pathlib import Path

import pytest

from kernel import fetch_kernel
from machine import Machine
from guest import build_faults, unload_drivers

DEVICES = [
    "virtio-gpu-pci,id=virtio,max_outputs=2,xres=1366,yres=768",
    "cirrus-vga,id=cirrus",
    "virtio-keyboard-pci",
    "virtio-tablet-pci",
]
POST_MORTEM = """
    dmesg | tail
    cd /sys/kernel/debug/dri
    grep -h . */clients
    grep -hE '^(crtc|conn)|allocated|active=|mode:' */state"""


@pytest.fixture(scope="session")
def kernel():
    return fetch_kernel()


@pytest.fixture(scope="session")
def guest_build():
    """A build without sanitizers, which are too slow under emulation."""
    default = Path(__file__).parents[2] / "build/release"
    folder = Path(os.environ.get("LUMAD_RELEASE_BUILD", default)).resolve()
    assert (folder / "lumad").exists(), f"no lumad in {folder}: set LUMAD_RELEASE_BUILD"
    return folder


class Garage:
    """Keeps the shared machine, and which drivers it has, between tests."""

    def __init__(self, kernel, build):
        self.kernel, self.build = kernel, build
        self.machine = None
        self.drivers = None

    def take(self, drivers):
        if not self.machine:
            self.machine = Machine(self.kernel, self.build)
            self.machine.start(DEVICES, resizable=[("virtio", 0), ("virtio", 1)])
            build_faults(self.machine)
        if self.drivers != drivers:
            unload_drivers(self.machine)
            for driver in drivers:
                self.machine.modprobe(driver)
        self.drivers = drivers
        return self.machine

    def scrap(self):
        if self.machine:
            self.machine.close()
        self.machine = self.drivers = None


@pytest.fixture(scope="session")
def garage(kernel, guest_build):
    garage = Garage(kernel, guest_build)
    yield garage
    garage.scrap()


def pytest_configure(config):
    config.addinivalue_line("markers", "drivers(*modules, changes=False): what `vm` has loaded")


@pytest.fixture
def vm(request, garage):
    """
    The shared machine, with the modules of the test's `drivers` mark, or else with virtio_gpu.
    A test that loads or unloads some itself says changes=True. A failure gets a new machine.
    """
    mark = request.node.get_closest_marker("drivers") or pytest.mark.drivers("virtio_gpu")
    failures = request.session.testsfailed
    try:
        machine = garage.take(mark.args)
    except BaseException:
        garage.scrap()
        raise
    yield machine
    for process in machine.processes:
        print(process.output)
    if request.session.testsfailed > failures or not machine.running:
        print(machine.console)
        if machine.running:
            print(machine.attempt(POST_MORTEM)[1])
        garage.scrap()
        return
    machine.stop_processes()
    if mark.kwargs.get("changes"):
        garage.drivers = None
