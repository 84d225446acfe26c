"""One machine serves every test that a process runs; each test says which drivers it needs."""

import contextlib
import os
from pathlib import Path

import pytest

from kernel import fetch_kernel
from machine import Machine
from guest import build_faults, unload_drivers
from service import PLATFORMS, Service, build_deb, fetch_host_disk, needs_of, web_needs
from system import fetch_arm_kernel, fetch_foreign_disk

DEVICES = [
    "virtio-gpu-pci,id=virtio,max_outputs=2,xres=1360,yres=768",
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
        if self.machine and self.drivers != drivers:
            try:
                unload_drivers(self.machine)
            except AssertionError:  # Linux 6.12 can hang as a used display driver is unloaded
                self.scrap()
        if not self.machine:
            self.machine = Machine(self.kernel, self.build)
            self.machine.start(DEVICES, resizable=[("virtio", 0), ("virtio", 1)])
            build_faults(self.machine)
            unload_drivers(self.machine)
        if self.drivers != drivers:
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


def pytest_collection_modifyitems(items):
    """The host's package tests take the longest, and one process runs them all: they go first."""
    def is_for_the_host(item):
        return any(mark.args == ("host",) for mark in item.iter_markers("xdist_group"))

    items.sort(key=lambda item: not is_for_the_host(item))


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


class Fleet(contextlib.ExitStack):
    """Each platform's package and guest, which are made when a test first asks for them."""

    def __init__(self):
        super().__init__()
        self.debs, self.guests = {}, {}

    def deb(self, name):
        if name not in self.debs:
            self.debs[name] = build_deb(PLATFORMS[name])
        return self.debs[name]

    def guest(self, name):
        """Its disk has what the package's fields ask for, so a dependency they lack is missed."""
        if name in self.guests:
            assert self.guests[name], "the guest failed in an earlier test"
            return self.guests[name]
        self.guests[name] = None
        platform, deb = PLATFORMS[name], self.deb(name)
        if name == "host":
            guest = self.enter_context(Service(fetch_kernel(), fetch_host_disk(deb)))
            guest.set_up(deb)
        else:
            disk = fetch_foreign_disk(needs_of(deb, "Depends") + web_needs(deb), platform.suite,
                                      platform.architecture)
            guest = self.enter_context(Service(fetch_arm_kernel(), disk))
            guest.set_up(deb, "lsm=capability,yama")
        self.guests[name] = guest
        return guest


@pytest.fixture(scope="session")
def fleet():
    with Fleet() as fleet:
        yield fleet


@pytest.fixture
def deb(fleet, platform):
    """The package. A test names its platforms with service.on()."""
    return fleet.deb(platform)


@pytest.fixture
def system(request, fleet, platform):
    """The guest in which the package is installed. Each test leaves the service running."""
    guest = fleet.guest(platform)
    failures = request.session.testsfailed
    yield guest
    if request.session.testsfailed > failures:
        print(guest.journal("-u lumad-console -n 60 -o short-monotonic"), guest.console)


@pytest.fixture
def sign(system):
    """Rests on the first of two slides in /srv/lumad."""
    system.as_member("rm -rf /srv/lumad/*; cp 0.png 1.png /srv/lumad")
    system.configure()
    system.await_slide(0)
    return system
