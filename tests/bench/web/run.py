#!/usr/bin/python3
"""lumad-web over HTTPS: its memory, the page's weight, an upload's delay, and missed frames."""

import io
import os
import re
import shutil
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy
from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from clips import ffmpeg  # noqa: E402
from signs import ROOT, Sign, until  # noqa: E402
from webs import Web  # noqa: E402

BROWSERS = 20
UPLOAD_BYTES = 2 << 30
PHOTOS = 7
FILES = 20000
WATCH_SECONDS = int(os.environ.get("WATCH_SECONDS", 20))
PAGE = ROOT / "src/lumad-web/page"


def row(what: str, figure: str) -> None:
    print(f"{what:66}{figure:>14}", flush=True)


def photo(seed: int, size: tuple[int, int]) -> bytes:
    """Smooth, with grain, so that it compresses about as a photo does."""
    random = numpy.random.default_rng(seed)
    coarse = Image.fromarray(random.integers(8, 240, (30, 40, 3), numpy.uint8))
    grain = random.integers(0, 12, (size[1], size[0], 1), numpy.uint8)
    file = io.BytesIO()
    Image.fromarray(numpy.asarray(coarse.resize(size, Image.BICUBIC)) +
                    grain).save(file, "JPEG", quality=92)
    return file.getvalue()


@contextmanager
def serving(build: Path, slides: Path) -> Iterator[tuple[Sign, Web]]:
    sign = Sign(slides.parent, ini=f"[playlist main]\nslide = {slides}\nhold = 2s\n",
                mode="1920x1080@60", build=build)
    web = Web(sign, slides, build=build, wrapper=["nice", "-n", "10"])  # as in the unit
    try:
        yield sign, web
    finally:
        for program in web, sign:
            program.stop()
            program.private.cleanup()


def peak(web: Web) -> str:
    kilobytes = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{web.process.pid}/status").read_text())[1]
    return f"{int(kilobytes) * 1024 / 1e6:.1f} MB"


def first_load(web: Web) -> None:
    """An upper bound: a browser fetches a view's files only when that is opened."""
    def weight(path: str) -> int:
        reply = web.get(path, headers={"Accept-Encoding": "gzip"}, tls=True)
        return len(reply.body) + len(str(reply.headers)) if reply.status == 200 else 0

    files = [size for path in PAGE.rglob("*") if (size := weight(f"/{path.relative_to(PAGE)}"))]
    row(f"first load: all {len(files)} files of the page, with their headers",
        f"{sum(files) / 1000:.0f} KB")
    row("and the live picture of a photo", f"{weight('/api/screenshot?width=960') / 1000:.0f} KB")


def upload_delay(sign: Sign, web: Web) -> None:
    picture, delays = photo(0, (4000, 3000)), []
    for number in range(PHOTOS):
        name, began = f"upload-{number}.jpg", time.monotonic()
        if (reply := web.put(f"/api/slides/{name}", picture, tls=True)).status != 201:
            sys.exit(f"{name}: {reply}")
        until(lambda: name in sign.slides(), "the upload")
        delays.append(time.monotonic() - began)
        time.sleep(0.5)
    row(f"a photo of {len(picture) / 1e6:.1f} MB, first byte to playlist: median, worst",
        f"{statistics.median(delays):.2f}, {max(delays):.2f} s")


def large_upload(web: Web) -> None:
    if shutil.disk_usage(web.slides).free < 2 * UPLOAD_BYTES:
        row("memory during a 2 GB upload", "no room")
        return
    piece = os.urandom(1 << 20)
    reply = web.put("/api/slides/large.mp4", (piece for _ in range(UPLOAD_BYTES // len(piece))),
                    headers={"Content-Length": UPLOAD_BYTES}, tls=True)
    if reply.status != 201:
        sys.exit(f"large.mp4: {reply}")
    (web.slides / "large.mp4").unlink()
    row("peak memory, after all that and an upload of 2 GB", peak(web))


def watch(web: Web, done: threading.Event, pictures: set[str]) -> None:
    """Asks for what the page's first screen does, on connections that stay open as a browser's."""
    web.events(tls=True)
    headers = {"Authorization": f"Bearer {web.token}"}
    screen, status = web.connect(tls=True), web.connect(tls=True)
    while not done.is_set():
        status.request("POST", "/api/command", "status", headers)
        status.getresponse().read()
        screen.request("GET", "/api/screenshot?width=960", headers=headers)
        reply = screen.getresponse()
        reply.read()
        pictures.add(reply.headers["ETag"])
        done.wait(1)


def misses(sign: Sign, web: Web, what: str) -> None:
    for count in 0, BROWSERS:
        done, pictures = threading.Event(), set()
        threads = [threading.Thread(target=watch, args=(web, done, pictures)) for _ in range(count)]
        before = sign.do("stats")
        for thread in threads:
            thread.start()
            time.sleep(0.05)
        time.sleep(WATCH_SECONDS)
        frames, missed, dropped = (sign.do("stats")[key] - before[key]
                                   for key in ("frames", "missed", "dropped"))
        done.set()
        for thread in threads:
            thread.join()
        if None in pictures:
            sys.exit("a screenshot has failed")
        row(f"{what}, {count} browsers, {len(pictures)} screenshots: frames missed",
            f"{missed + dropped} of {frames}")


def large_folder(web: Web) -> None:
    def timed(what: str, method: str, path: str, body: object = None) -> None:
        began = time.monotonic()
        if (reply := web.request(method, path, body, tls=True)).status != 200:
            sys.exit(f"{path}: {reply}")
        row(f"{FILES:,} files: {what}", f"{(time.monotonic() - began) * 1000:.0f} ms")

    first = web.slides / "IMG_20270101_000000.jpg"
    first.write_bytes(photo(0, (4000, 3000)))
    for number in range(1, FILES):
        os.link(first, web.slides / f"IMG_20270101_{number:06}.jpg")
    timed("a page of 100", "GET", "/api/slides?folder=&offset=10000")
    timed("all of them, for a script", "GET", "/api/slides")
    timed("a new thumbnail of a 12-megapixel photo", "GET", f"/api/thumbnails/{first.name}")
    timed("move the first to the end", "POST", "/api/files/order", {
        "path": first.name,
        "to": "last"
    })
    timed("then set its hold", "POST", "/api/files/set", {"path": first.name, "set": {"hold": 5}})
    timed("then a page of 100", "GET", "/api/slides?folder=&offset=10000")
    row(f"{FILES:,} files: peak memory", peak(web))


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    if not (build / "lumad-web").exists():
        print("it needs a build with the web feature")
        return
    # In the build folder, since /tmp may be in memory.
    with tempfile.TemporaryDirectory(dir=build) as name:
        photos, video = Path(name, "photos"), Path(name, "video")
        photos.mkdir()
        video.mkdir()
        for number in range(3):
            (photos / f"{number}.jpg").write_bytes(photo(number, (1920, 1080)))
        ffmpeg("-f", "lavfi", "-i", "testsrc2=s=1920x1080:r=30:d=10", "-preset", "ultrafast",
               "-pix_fmt", "yuv420p", video / "clip.mp4")
        with serving(build, video) as (sign, web):
            misses(sign, web, "1080p video")
        with serving(build, photos) as (sign, web):
            misses(sign, web, "photos with fades")
            row(f"peak memory, with {BROWSERS} browsers", peak(web))
            web.login()
            first_load(web)
            upload_delay(sign, web)
            large_upload(web)
            large_folder(web)


if __name__ == "__main__":
    main()
