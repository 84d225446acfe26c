"""What lumad-web has lumafx draw: thumbnails, previews, and the checks of masks and logos."""
import io
import os

import numpy
import pytest
from PIL import Image, ImageSequence

import clips
import pdfs
from signs import BLUE, GREEN, RED, WHITE, solid, until
from web_files import decoded, open_shop, png

SVG = b"""<svg xmlns="http://www.w3.org/2000/svg" width="16" height="9"><script>alert(1)</script>
<rect width="16" height="9" fill="rgb(0,200,0)"/></svg>"""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    more = """background = navy\ntext-color = yellow\nhlod = a mistake
              [display]\nrotate = 90\nmargin = 5%
              [transition ours]\nmask = slides/.masks/ours.png\n"""
    with open_shop(tmp_path_factory.mktemp("shop"), more, mode="180x320@60") as shop:
        yield shop


@pytest.fixture
def shop(shared):
    return shared.reset()


def near(pixel, color):
    return abs(pixel - color).max() < 16


def test_thumbnails_of_each_kind(shop):
    (shop.slides / "a.svg").write_bytes(SVG)
    (shop.slides / "b.pdf").write_bytes(pdfs.colored(BLUE, RED))
    frames = [numpy.full((36, 64, 3), color, numpy.uint8) for color in [(0, 0, 0)] + [WHITE] * 7]
    clips.encode(shop.slides / "c.mp4", frames, fps=4)
    for name, kind, color in [("1.png", "picture", RED), ("a.svg", "picture", GREEN),
                              ("b.pdf", "pdf", BLUE), ("c.mp4", "video", WHITE)]:
        slide = shop.slide(name)
        reply = shop.web.get(slide["thumbnail"])
        picture = decoded(reply)
        assert (slide["kind"], picture.shape) == (kind,
                                                  (180, 320, 3)) and near(picture[90, 160], color)
        assert reply.headers["Content-Type"] == "image/jpeg" and "immutable" in reply.headers[
            "Cache-Control"]
    assert shop.web.get("/api/slides/a.svg").status == 405


def test_a_thumbnail_is_kept_until_its_file_changes(shop):

    def cached():
        return {path: path.stat().st_mtime_ns for path in shop.web.data.rglob("picture-*")}

    url = shop.slide("2.png")["thumbnail"]
    first, before = shop.web.get(url).body, cached()
    assert before and shop.web.get(url).body == first and cached() == before
    solid(shop.slides / "2.png", WHITE, (16, 9))
    assert shop.slide("2.png")["thumbnail"] != url
    reply = shop.web.get(url)
    assert near(decoded(reply)[90, 160], WHITE) and reply.headers["Cache-Control"] == "no-store"

    folder = next(iter(before)).parent
    for number in range(60):
        with open(folder / f"picture-{number}.jpg", "wb") as file:
            file.truncate(1 << 20)
        os.utime(file.name, (0, 0))
    shop.web.stop()
    shop.web.start()
    decoded(shop.web.get("/api/thumbnails/3.png"))
    assert sum(path.stat().st_size for path in cached()) <= 48 << 20 and set(before) < set(cached())


def test_a_file_that_cannot_play_says_why(shop):
    (shop.slides / "locked.pdf").write_bytes(pdfs.locked())
    reply = shop.web.get("/api/thumbnails/locked.pdf")
    assert reply.status == 422 and "password" in reply.json["error"]
    assert "password" in shop.slide("locked.pdf")["problem"]
    (shop.slides / "half.png").write_bytes(png(RED)[:60])
    until(lambda: "half.png" in shop.sign.slides())
    shop.sign.ask("goto", "half.png", "--wait")
    assert until(
        lambda: shop.slide("half.png")["problem"]) and shop.slide("1.png")["problem"] is None


def test_transitions_move_and_a_mask_is_checked(shop):

    def listed():
        return {item["name"]: item for item in shop.web.get("/api/transitions").json["transitions"]}

    before = listed()
    assert before == listed() and before["fade"]["builtin"] and not before["ours"]["builtin"]
    assert shop.web.get(before["ours"]["preview"]).status == 422
    assert shop.web.get("/api/transitions/..%2Fslides%2F1.png").status == 404
    assert shop.web.put("/api/masks/ours.png", b"no picture").status == 422
    assert shop.on_disk() == ["1.png", "2.png", "3.png"]

    mask = io.BytesIO()
    Image.linear_gradient("L").save(mask, "PNG")
    assert shop.web.put("/api/masks/ours.png", mask.getvalue()).json["path"] == ".masks/ours.png"
    ours = listed()["ours"]
    assert ours["preview"] != before["ours"]["preview"]
    reply = shop.web.get(ours["preview"])
    frames = [
        numpy.asarray(frame.convert("RGB")).astype(int)
        for frame in ImageSequence.Iterator(Image.open(io.BytesIO(reply.body)))
    ]
    assert len(frames) > 10 and len(reply.body) < 100000
    halfway = decoded(shop.web.get(ours["still"]))
    assert abs(halfway - frames[-1])[:20].mean() < 8 < abs(halfway - frames[0])[:20].mean()
    assert abs(halfway - frames[0])[-20:].mean() < 8 < abs(halfway - frames[-1])[-20:].mean()


def test_logos(shop):
    assert shop.web.get("/api/logos").json["files"] == []
    assert shop.web.put("/api/logos/a.png", png(RED)[:60]).status == 422
    assert shop.web.put("/api/logos/..%2Fa.svg", SVG).status == 400
    assert shop.web.put("/api/logos/a.svg", SVG).status == 201
    [logo] = shop.web.get("/api/logos").json["files"]
    assert logo["path"] == ".logos/a.svg" and near(
        decoded(shop.web.get(logo["thumbnail"]))[90, 160], GREEN)
    assert [shop.web.delete("/api/logos/a.svg").status for _ in "ab"] == [200, 404]


def test_a_preview_is_what_the_sign_then_draws(shop):
    text = '--Back at 2 ; "soon"\nThank you'
    preview = decoded(shop.web.post("/api/preview", {"text": text, "keys": {"text-align": "left"}}))
    shop.sign.do("text", "--alert", "--wait", "--text-align", "left", "--", text)
    shown = shop.sign.screenshot()
    shop.sign.do("clear", "--wait")
    assert preview.shape == shown.shape and abs(preview -
                                                shown)[..., 1].mean() < 4 < shown[..., 1].mean()
    assert "background" in shop.web.post("/api/preview", {
        "text": "a",
        "keys": {
            "background": "?"
        }
    }).json["error"]
    assert shop.web.post("/api/preview", {
        "text": "a",
        "keys": {
            "output": "/tmp/a.png"
        }
    }).status == 400
