"""The USB stick of docs/recipes.md, set up with that page's own commands and settings."""

import re
import textwrap

import pytest
from PIL import Image

from guest import SMALL, slide
from machine import until
from service import on
from signs import ROOT

pytestmark = [pytest.mark.package, on("host")]

ON_THE_STICK = slide(2, SMALL)


def read_recipe():
    """Its shell commands, for root, and its lines for lumad.ini."""
    recipe = (ROOT / "docs/recipes.md").read_text().split("## A USB stick\n")[1].split("\n## ")[0]
    commands = "".join(re.findall(r"^ {7}.*\n", recipe, re.MULTILINE))
    settings = re.search("```ini\n(.*?) *```", recipe, re.DOTALL)[1]
    return commands.replace("sudo ", ""), textwrap.dedent(settings)


def test_a_stick_plays_while_it_is_plugged_in(sign, tmp_path):
    def plug_in(name):
        sign.qmp("device_add", driver="usb-storage", id=name, drive="stick", removable=True)
        until(lambda: sign.shows(ON_THE_STICK), "the stick's slide")
        assert "ro" in sign.run("findmnt -no OPTIONS /media/slides").strip().split(",")

    def pull_out(name):
        sign.qmp("device_del", id=name)
        until(lambda: sign.attempt("findmnt /media/slides")[0] != 0, "the end of the mount")
        sign.await_slide(0)

    Image.fromarray(ON_THE_STICK).save(tmp_path / "offer.png")
    # QEMU presents the folder as a disk with one FAT partition.
    sign.qmp("blockdev-add", driver="vvfat", dir=str(tmp_path), label="SLIDES",
             **{"node-name": "stick", "read-only": True})
    commands, settings = read_recipe()
    sign.run(f"{commands}\nrm /srv/lumad/1.png")
    sign.write_ini(settings)
    sign.ask("reload")
    pid = sign.property("MainPID")
    plug_in("first")
    pull_out("first")
    plug_in("second")
    assert sign.property("MainPID") == pid

    sign.reboot()
    until(lambda: sign.shows(ON_THE_STICK), "the slide of a stick that was in at the start")
    pull_out("second")
    sign.run("rm /etc/udev/rules.d/90-slides.rules")
