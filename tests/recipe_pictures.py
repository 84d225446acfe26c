#!/usr/bin/python3
"""Makes the pictures of docs/recipes.md and docs/menus.md again, from the running daemon."""
import contextlib
import io
import re
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

import photos
from signs import BUILD, ROOT, Sign, until

EXAMPLES = ROOT / "conf/examples"
MODE = "1280x720@60"
TIMETABLE = """<!doctype html>
<body style="margin: 50px 110px; background: #0d1b2a; color: white; font: 50px sans-serif">
<h1 style="font-size: 70px">Next buses</h1><table width="100%" cellpadding="16">
<tr><td><b>12</b><td>Harbour<td align="right">2 min
<tr><td><b>7</b><td>Station<td align="right">6 min
<tr><td><b>12</b><td>Harbour<td align="right">14 min
<tr><td><b>31</b><td>Airport<td align="right">21 min"""
VISITOR = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 90">
<rect width="160" height="90" fill="#b9cfdc"/><rect y="52" width="160" height="38" fill="#7fa071"/>
<path d="M70 52h20l34 38H36z" fill="#cfc6b5"/>
<path d="M0 0h14v90H0zm146 0h14v90h-14z" fill="#8b5a44"/>
<g fill="#34424e"><circle cx="80" cy="34" r="12"/>
<path d="M54 90V68a26 19 0 0 1 52 0v22z"/></g></svg>"""


@contextlib.contextmanager
def running(folder, *args, **options):
    sign = Sign(folder, *args, mode=MODE, **options)
    try:
        yield sign
    finally:
        sign.stop()


def shot(sign, *command):
    if command:
        sign.do(command[0], "--transition", "cut", "--wait", *command[1:])
    return Image.fromarray(sign.screenshot())


def save(name, *pictures, width=480):
    height, gap = width * 9 // 16, 8
    sheet = Image.new("RGB", (len(pictures) * (width + gap) - gap, height), "white")
    for index, picture in enumerate(pictures):
        sheet.paste(picture.resize((width, height), Image.LANCZOS), (index * (width + gap), 0))
    sheet.save(ROOT / f"docs/images/{name}.webp", quality=85, method=6)


def landscape(folder, number):
    """One of the demo's pictures, with its title cut off."""
    small_title = "--font", "Sans 1", "--text-position", "top"
    with running(folder, "--demo", "--hold", "forever", *small_title) as sign:
        return shot(sign, "goto", number).crop((0, 80, 1280, 720))


def photo_frame(folder):
    (folder / "photos").mkdir()
    for number, words, left in (1, "The first morning", 500), (5, "On the way home", 300):
        file = io.BytesIO()
        landscape(folder, number).crop((left, 0, left + 480, 640)).save(file, "JPEG", quality=95)
        tags = {photos.TAKEN: f"2019:05:1{number} 10:00:00", photos.DESCRIPTION: words}
        (folder / f"photos/{number}.jpg").write_bytes(photos.with_segments(file.getvalue(), tags))
    ini = (EXAMPLES / "photo-frame.ini").read_text().partition("[schedule")[0]
    with running(folder, "--cache-file", "none", ini=ini) as sign:
        save("recipe-photo-frame", shot(sign), width=640)


def small_jobs(folder):
    landscape(folder, 2).save(folder / "view.png")
    (folder / "door.svg").write_text(VISITOR)
    (folder / "page.html").write_text(TIMETABLE)
    subprocess.run(["chromium", "--headless", "--no-sandbox", "--disable-background-networking",
                    "--disable-component-update", "--window-size=1280,720",
                    f"--user-data-dir={folder}/profile", f"--screenshot={folder}/page.png",
                    (folder / "page.html").as_uri()], check=True, capture_output=True)
    with running(folder, folder / "view.png", "--fit", "cover") as sign:
        save("recipe-usb-stick", shot(sign))
        save("recipe-web-page", shot(sign, "show", "page.png", "--folder", folder))
        save("recipe-doorbell",
             shot(sign, "show", folder / "door.svg", "--caption", "Someone is at the door"))
        save("recipe-alert", shot(sign, "text", "--alert", "--background", "darkred",
                                  "Please leave the building by the nearest exit"))


def main(folder):
    for name in "cafe", "museum-kiosk":
        (folder / name).symlink_to(EXAMPLES / name)
    with running(folder, ini=(EXAMPLES / "cafe.ini").read_text().replace("= 120", "= 240")) as sign:
        sign.do("pause")
        until(lambda: sign.screenshot()[-40:, :200].max() > 200, "the ticker")
        save("recipe-cafe", shot(sign, "goto", "coffee"), shot(sign, "goto", "menu"))
    with running(folder, ini=(EXAMPLES / "museum-kiosk.ini").read_text()) as sign:
        save("recipe-museum", shot(sign, "show", "menu"),
             shot(sign, "show", folder / "museum-kiosk/pages/fossils.svg"))
    menu = re.search("```ini\n(.*?)```", (ROOT / "docs/menus.md").read_text(), re.S)[1]
    with running(folder, ini=menu) as sign:
        save("menu", shot(sign, "show", "cafe"), width=800)
    photo_frame(folder)
    small_jobs(folder)


if __name__ == "__main__":
    assert (BUILD / "lumad").exists(), "set LUMAD_BUILD to a folder with the programs"
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
