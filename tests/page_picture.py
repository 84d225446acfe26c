#!/usr/bin/python3
"""Makes docs/images/web.png: three views of the page on a phone, against a real sign.

    ./run build && LUMAD_BUILD=build/release tests/page_picture.py
"""
import contextlib
import datetime
import struct
import subprocess
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageDraw

from browsers import Browser
from signs import BUILD, ROOT, Sign
from webs import Web

PHONE, SCALE, GAP = (390, 740), 0.8, 20
NAMES = ["Welcome", "Autumn menu", "New coffee", "Happy hour", "Live music", "Our story"]
HOURS = {"Breakfast": ("mon-fri", "7:00", "11:00"), "Brunch": ("sat,sun", "9:00", "15:00")}


def make_slides(folder):
    """The demo's pictures, with their own words too small to see, and a cafe's on top."""
    slides = folder / "slides"
    slides.mkdir()
    demo = Sign(folder, "--demo", "--hold", "forever", mode="960x540")
    try:
        for path in [*NAMES, *(f"{name}/Menu" for name in HOURS)]:
            demo.do("next", "--transition", "cut", "--font", "Sans 1px", "--wait")
            (slides / path).parent.mkdir(exist_ok=True)
            Image.fromarray(demo.screenshot()).save(folder / "art.png")
            subprocess.run([BUILD / "lumafx", "still", folder / "art.png", "--size", "960x540",
                            "--text", path, "--font", "Serif Bold 72px",
                            "-o", slides / f"{path}.jpg"], check=True)
    finally:
        demo.stop()
    (slides / "slides.ini").write_text(
        "[*]\norder = listed\n[Welcome.jpg]\nhold = 1h\n[Autumn menu.jpg]\nhold = 30s\n"
        "[New coffee.jpg]\n"
        "[Happy hour.jpg]\nfrom = 16:00\nuntil = 18:00\n[Live music.jpg]\nenabled = no\n")
    return slides


def evening(folder):
    """The environment of a sign whose clock is trusted, and says that it is Wednesday evening."""
    library, shift = folder / "wall_clock.so", folder / "shift"
    subprocess.run(["cc", "-shared", "-fPIC", ROOT / "tests/e2e/wall_clock.c", "-o", library],
                   check=True)
    goal = datetime.datetime.fromisoformat("2027-10-06T20:40+00:00").timestamp()
    shift.write_bytes(struct.pack("q", round(goal - time.time())))
    return {"LD_PRELOAD": str(library), "WALL_SHIFT": str(shift), "WALL_SYNCHRONIZED": "1",
            "TZ": "UTC", "ASAN_OPTIONS": "verify_asan_link_order=0"}


@contextlib.contextmanager
def cafe():
    """A sign with slides and a schedule, its lumad-web, and a browser."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        slides = make_slides(folder)
        (folder / "lumad-web.ini").write_text("".join(
            f"[playlist {name}]\nslide = slides/{name}\n"
            f"[schedule {name}]\nplaylist = {name}\ndays = {days}\nfrom = {start}\nuntil = {end}\n"
            for name, (days, start, end) in HOURS.items()
        ) + "[schedule night]\npower = off\nfrom = 22:00\nuntil = 7:00\n")
        sign = Sign(folder, ini="[playlist main]\nslide = slides\n", mode="960x540",
                    env=evening(folder))
        stack.callback(sign.stop)
        web = stack.enter_context(Web(sign, slides))
        browser = Browser()
        stack.callback(browser.quit)
        yield sign, web, browser


def main():
    shots = []
    with cafe() as (_, web, browser):
        browser.emulate(PHONE, scale=2)
        browser.open(web)

        def shoot(address, ready):
            browser.go(address)
            browser.until(ready, address)
            # The name of this machine has no place in the picture.
            browser.run("document.querySelector('.brand span').textContent = 'corner-cafe'")
            shots.append(browser.screenshot())

        shoot("/now", lambda: browser.color(".screen img"))
        shoot("/slides", lambda: len(browser.texts(".slide img")) >= 5)
        browser.emulate(PHONE, dark=True, scale=2)
        shoot("/schedule", lambda: "Brunch" in browser.text)

    width, height = (round(side * SCALE) for side in PHONE)
    sheet = Image.new("RGB", (3 * width + 4 * GAP, height + 2 * GAP), "#0c6b5e")
    corners = Image.new("L", shots[0].size)
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, *corners.size), 44, fill=255)
    for number, shot in enumerate(shots):
        sheet.paste(shot.resize((width, height), Image.LANCZOS),
                    (GAP + number * (width + GAP), GAP),
                    corners.resize((width, height), Image.LANCZOS))
    sheet.quantize(256, Image.MEDIANCUT, kmeans=2).save(ROOT / "docs/images/web.png", optimize=True)


if __name__ == "__main__":
    main()
