"""A sign and its lumad-web that the tests of one file share, with a fresh slide folder for each."""
import contextlib
import io
import shutil
from urllib.parse import quote

import numpy
from PIL import Image

from signs import BLUE, GREEN, RED, SIZE, Sign, solid, until
from webs import Web


def png(color, size=SIZE):
    data = io.BytesIO()
    Image.new("RGB", size, color).save(data, "PNG")
    return data.getvalue()


def decoded(reply):
    assert reply.status == 200, reply
    return numpy.asarray(Image.open(io.BytesIO(reply.body)).convert("RGB")).astype(int)


class Shop:

    def __init__(self, sign, web):
        self.sign, self.web, self.slides = sign, web, web.slides
        self.ini = self.slides / "slides.ini"

    def reset(self):
        """Leaves 1.png in red, 2.png in green and 3.png in blue."""
        for entry in self.slides.iterdir():
            shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
        for number, color in enumerate([RED, GREEN, BLUE], 1):
            solid(self.slides / f"{number}.png", color)
        self.expect_playing("1.png", "2.png", "3.png")
        return self

    def do(self, action, status=200, **body):
        reply = self.web.post(f"/api/files/{action}", body)
        assert reply.status == status, reply
        return reply.json

    def page(self, folder="", query=""):
        reply = self.web.get(f"/api/slides?folder={quote(folder)}{query}")
        assert reply.status == 200, reply
        return reply.json

    def names(self, folder=""):
        return [slide["name"] for slide in self.page(folder)["slides"]]

    def slide(self, path):
        return next(slide for slide in self.page(path.rpartition("/")[0])["slides"]
                    if slide["path"] == path)

    def delete(self, path):
        reply = self.web.delete(f"/api/slides/{quote(path)}")
        assert reply.status == 200, reply
        return reply.json["undo"]

    def expect_playing(self, *names):
        until(lambda: self.sign.slides() == list(names), f"a playlist of {names}")

    def on_disk(self):
        return sorted(str(path.relative_to(self.slides)) for path in self.slides.rglob("*"))


@contextlib.contextmanager
def open_shop(folder, ini="", **options):
    solid(folder / "slides/1.png", RED)
    sign = Sign(folder, ini="[playlist]\nslide = slides\nhold = forever\ntransition = cut\n" + ini,
                **options)
    with contextlib.ExitStack() as stack:
        stack.callback(sign.private.cleanup)
        stack.callback(sign.stop)
        # The umask must not decide who can read an upload.
        web = stack.enter_context(
            Web(sign, folder / "slides", wrapper=["sh", "-c", 'umask 77; exec "$@"', "-"]))
        yield Shop(sign, web)
