"""lumad-web and the slide folder: listing, uploads, the bin, folders and links."""
import os
import subprocess
from pathlib import Path
from urllib.parse import quote

import pytest

from signs import GREEN, RED, WHITE, solid, until
from web_files import open_shop, png
from webs import Reply, Web

START = ["1.png", "2.png", "3.png"]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with open_shop(tmp_path_factory.mktemp("shop"), "exclude = *.bmp\nexclude = drafts\n") as shop:
        yield shop


@pytest.fixture
def shop(shared):
    return shared.reset()


def open_files(web):
    links = []
    for fd in Path(f"/proc/{web.process.pid}/fd").iterdir():
        try:
            links.append(os.readlink(fd))
        except FileNotFoundError:
            pass
    return [link for link in links if link.startswith(f"{web.slides}/")]


def start_upload(web, path, data):
    """Sends all but the last byte."""
    before = len(open_files(web))
    connection = web.send("PUT", f"/api/slides/{path}", data[:-1], {"Content-Length": len(data)})
    until(lambda: len(open_files(web)) > before, "the upload to start")
    return connection


def test_the_listing_has_what_the_daemon_plays(shop):
    for name in [
            "10.png", "Émile.png", "écu.png", "a b#%.png", ".hidden.png", "x.part", "notes.txt",
            "@eaDir/a.png", b"caf\xe9.png"
    ]:
        solid(os.fsencode(shop.slides) + b"/" + os.fsencode(name), RED)
    until(lambda: len(shop.sign.slides()) == 8)
    assert shop.names() == shop.sign.slides()
    assert [slide["path"]
            for slide in shop.web.get("/api/slides").json["slides"]] == shop.sign.slides()
    page = shop.page(query="&offset=2&limit=2")
    assert (page["total"], [slide["name"] for slide in page["slides"]]) == (8, ["3.png", "10.png"])
    [found] = shop.page(query="&find=%C3%A9M")["slides"]
    assert (found["name"], found["position"]) == ("Émile.png", 7)
    for slide in shop.page()["slides"][3:]:
        assert shop.web.delete("/api/slides/" + slide["url"]).status == 200
    shop.expect_playing(*START)


def test_files_that_the_playlist_passes_over_say_why(shop):
    for name in "a.BMP", "drafts/old/b.png", "IMG_1.jpg", "IMG_1.mov":
        solid(shop.slides / name, RED)
    shop.expect_playing(*START, "IMG_1.jpg")
    assert [slide["name"] for slide in shop.page()["slides"]
            if slide["problem"]] == ["a.BMP", "IMG_1.mov"]
    assert "exclude" in shop.slide("drafts/old/b.png")["problem"]


def test_an_upload_plays_and_others_can_read_it(shop):
    reply = shop.web.put("/api/slides/new/deep/white%20one.png", png(WHITE))
    assert (reply.status, reply.json["path"]) == (201, "new/deep/white one.png")
    shop.expect_playing(*START, "white one.png")
    shop.sign.do("goto", "white one.png", "--wait")
    assert shop.sign.color() == WHITE
    assert (shop.slides / "new/deep/white one.png").stat().st_mode & 0o777 == 0o664
    assert (shop.slides / "new").stat().st_mode & 0o777 == 0o775
    assert shop.web.put("/api/slides/chunks.png", iter([png(RED)[:9], png(RED)[9:]])).status == 201
    assert (shop.slides / "chunks.png").read_bytes() == png(RED)


def test_an_upload_replaces_only_when_asked(shop):
    reply = shop.web.put("/api/slides/1.png", png(WHITE))
    assert (reply.status, reply.json["exists"]) == (409, True)
    shop.do("check", 409, path="1.png", size=5)
    shop.do("check", 507, path="new.png", size=1 << 55)
    assert shop.web.put("/api/slides/1.png?replace=0", png(WHITE)).status == 409
    assert [shop.web.put("/api/slides/1.png?rename=1", png(WHITE)).json["name"]
            for _ in "ab"] == ["1 2.png", "1 3.png"]
    assert (shop.slides / "1.png").read_bytes() == png(RED)
    assert shop.web.put("/api/slides/1.png?replace=1", png(WHITE)).status == 200
    assert (shop.slides / "1.png").read_bytes() == png(WHITE)


def test_an_upload_is_the_whole_file_as_it_is(shop):
    for status, name, value in [(400, "Content-Range", "bytes 10-191/192"),
                                (415, "Content-Type", "Multipart/form-data; boundary=x"),
                                (415, "Content-Encoding", "gzip")]:
        reply = shop.web.put("/api/slides/1.png?replace=1", png(WHITE), headers={name: value})
        assert reply.status == status, reply
    reply = shop.web.post("/api/slides/1.png", png(WHITE))
    assert (reply.status, reply.headers["Allow"]) == (405, "PUT, DELETE")
    assert (shop.slides / "1.png").read_bytes() == png(RED)
    assert len(shop.web.get("/api/slides/").json["slides"]) == 3


def test_of_two_uploads_of_one_name_the_later_is_refused(shop):
    slow = start_upload(shop.web, "same.png", png(GREEN))
    assert shop.web.put("/api/slides/same.png", png(WHITE)).status == 201
    slow.send(png(GREEN)[-1:])
    assert Reply(slow.getresponse()).status == 409
    slow.close()
    assert (shop.slides / "same.png").read_bytes() == png(WHITE)
    assert shop.on_disk() == [*START, "same.png"]


def test_a_broken_upload_leaves_nothing(shop):
    for path in "new/half.png", "1.png?replace=1":
        start_upload(shop.web, path, png(WHITE)).close()
        until(lambda: not open_files(shop.web), "the upload to end")
    connection = start_upload(shop.web, "half.png", png(WHITE))
    shop.web.process.kill()
    shop.web.process.wait()
    shop.web.process.stdout.close()
    connection.close()
    shop.web.start()
    assert shop.on_disk() == START and (shop.slides / "1.png").read_bytes() == png(RED)


@pytest.mark.parametrize("path", [
    "slides.ini", "SLIDES.INI", "slides.ini. ", "slides.ini::$DATA", "slides.ini/a.png",
    "a/slides.ini", ".a.png", ".masks/a.png", "a.txt", "a.png.part", "../a.png", "a/../../a.png",
    "/tmp/a.png", "a//b.png", "a/", "", "a\n.png", "a\n/b.png", "a\\b.png", b"\xff.png", "x" * 256,
    "a/" * 16 + "a.png"
])
def test_names_that_are_refused(shared, path):
    before = shared.on_disk()
    assert shared.web.put("/api/slides/" + quote(path, safe=""), png(RED)).status == 400
    assert shared.on_disk() == before


def test_no_link_is_followed(shop, tmp_path):
    solid(tmp_path / "private.png", WHITE)
    (tmp_path / "other.ini").write_text("[*]\ncaption = private\n")
    (shop.slides / "out").symlink_to(tmp_path)
    (shop.slides / "link.png").symlink_to(tmp_path / "private.png")
    (shop.slides / ".deleted").symlink_to(tmp_path)
    shop.ini.symlink_to(tmp_path / "other.ini")
    web = shop.web
    for reply in [
            web.put("/api/slides/out/new.png", png(RED)),
            web.delete("/api/slides/out/private.png"),
            web.get("/api/slides?folder=out"),
            web.get("/api/thumbnails/link.png"),
            web.get("/api/thumbnails/out/private.png"),
            web.put("/api/folders/out/new", b""),
            web.post("/api/preview", {"path": "link.png"}),
            web.post("/api/files/show", {"path": "link.png"})
    ]:
        assert reply.status == 403, reply
    shop.do("set", 409, path="1.png", set={"hold": "5s"})
    assert b"private" not in web.get("/api/slides").body + web.get("/api/slides?folder=").body
    shop.ini.unlink()
    shop.do("move", 403, path="1.png", to="out/1.png")
    assert web.put("/api/slides/link.png?replace=1", png(RED)).status == 200
    assert shop.delete("2.png") is None
    assert sorted(os.listdir(tmp_path)) == ["other.ini", "private.png"]
    assert (tmp_path / "private.png").read_bytes() == png(WHITE)


def test_undo_brings_back_the_file_its_settings_and_its_place(shop):
    text = "[*]\norder = listed\n\n[3.png]\n; our best\n[1.png]\nhold = 30s ; long\n\n[2.png]\n"
    shop.ini.write_text(text)
    undo = shop.delete("1.png")
    shop.expect_playing("3.png", "2.png")
    assert "1.png" not in shop.ini.read_text() and "; our best\n; long\n" in shop.ini.read_text()
    assert shop.do("undo", id=undo)["path"] == "1.png"
    assert shop.ini.read_text() == text
    shop.do("undo", 404, id=undo)

    first, second = shop.delete("3.png"), shop.delete("1.png")
    shop.do("set", path="2.png", set={"fit": "cover"})
    shop.do("undo", id=first)
    shop.web.put("/api/slides/1.png", png(WHITE))
    assert shop.do("undo", id=second)["path"] == "1 2.png"
    shop.expect_playing("3.png", "1 2.png", "2.png", "1.png")
    assert [slide["keys"] for slide in shop.page()["slides"]] == [{}, {
        "hold": "30s"
    }, {
        "fit": "cover"
    }, {}]
    assert (shop.slides / "1 2.png").read_bytes() == png(RED)


def test_the_bin_is_bounded(shop):
    kept = shop.delete("1.png")
    now = int(kept[:14], 16)
    old, large, recent = (f"{now - seconds * 10**6:014x}-{size:013x}"
                          for seconds, size in [(8 * 86400, 1), (3600, 1 << 30), (60, 1 << 30)])
    for name in old, large, recent:
        (shop.slides / ".deleted" / name).mkdir()
    newest = shop.delete("2.png")
    assert sorted(os.listdir(shop.slides / ".deleted")) == [recent, kept, newest]
    for number in range(1000):
        (shop.slides / f".deleted/{now - 2 - number:014x}-{0:013x}").mkdir()
    shop.delete("3.png")
    assert len(os.listdir(shop.slides / ".deleted")) == 1000
    shop.do("undo", id=kept)


def test_folders(shop):
    web = shop.web
    assert [web.put("/api/folders/lunch", b"").status for _ in "ab"] == [201, 409]
    shop.do("set", path="1.png", set={"enabled": "no"})
    shop.do("move", path="1.png", to="lunch/soup.png")
    shop.do("move", path="2.png", to="lunch/tea.png")
    shop.do("move", 409, path="3.png", to="lunch/tea.png")
    shop.do("move", 400, path="3.png", to="slides.ini")
    shop.do("move", 400, path="lunch", to="lunch/inner")
    shop.expect_playing("3.png", "tea.png")
    assert shop.ini.read_text() == "" and shop.slide("lunch/soup.png")["keys"] == {"enabled": "no"}

    shop.ini.write_text("[lunch]\nhold = 5\n[lunch/t*.png]\nfit = crop\n")
    shop.do("move", path="lunch", to="dinner")
    assert shop.slide("dinner/tea.png")["inherited"] == {"hold": "5s", "fit": "cover"}
    assert [(folder["path"], folder["files"])
            for folder in web.get("/api/folders").json["folders"]] == [("dinner", 2)]
    assert web.delete("/api/folders/dinner").json["files"] == 2
    undo = web.delete("/api/folders/dinner?contents=1").json["undo"]
    shop.expect_playing("3.png")
    shop.do("undo", id=undo)
    shop.expect_playing("3.png", "tea.png")


@pytest.mark.parametrize("meanwhile", [False, True])
def test_a_folders_schedule_comes_back_with_it(shop, meanwhile):

    def schedules(*edits):
        reply = shop.web.post("/api/settings",
                              {"edits": edits}) if edits else shop.web.get("/api/settings")
        assert reply.status == 200, reply
        return [
            section["name"] for section in reply.json["sections"] if section["kind"] == "schedule"
        ]

    def schedule(name, **keys):
        return {
            "kind": "schedule",
            "name": name,
            "create": True,
            "set": {
                "dates": "2001-01-01",
                **keys
            }
        }

    solid(shop.slides / "bar/wine.png", RED)
    schedules({
        "kind": "playlist",
        "name": "bar",
        "set": {
            "slide": "bar"
        }
    }, schedule("evening", playlist="bar"), schedule("night", power="off"))
    undo = shop.web.delete("/api/folders/bar?contents=1").json["undo"]
    assert schedules() == ["night"]
    if meanwhile:
        schedules({"kind": "schedule", "name": "night", "set": {"from": "23:00"}})
    shop.do("undo", id=undo)
    assert schedules() == ["evening", "night"]
    shop.expect_playing(*START)
    shop.web.delete("/api/folders/bar?contents=1")
    schedules({"kind": "schedule", "name": "night", "remove": True})


def test_a_folder_stays_if_its_playlist_cannot_follow(start, tmp_path):
    slides = tmp_path / "slides"
    for name in "shop/fixed/a.png", "free/a.png", ".masks/a.png":
        solid(slides / name, RED)
    (tmp_path / "link").symlink_to(slides)
    sign = start(ini="[playlist]\nslide = slides/shop/fixed\n")

    def move(path):
        return web.post("/api/files/move", {"path": path, "to": f"{path}2"}).status

    with Web(sign, f"{tmp_path}/link/") as web:
        assert (move("shop"), move("shop/fixed"), move("free")) == (409, 409, 200)
        assert "lumad.ini" in web.delete("/api/folders/shop?contents=1").json["error"]
        sign.stop()
        assert (move("free2"), move("free2/a.png")) == (503, 200)
        assert web.delete("/api/folders/free2?contents=1").status == 503
        assert web.delete("/api/masks/a.png").status == 503
    assert sorted(str(path.relative_to(slides)) for path in slides.rglob("a.*")) == [
        ".masks/a.png", "free2/a.png2", "shop/fixed/a.png"
    ]


def test_a_full_drive(shared, tmp_path):
    mount = [
        "unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=4m none "$0" && exec "$@"', tmp_path
    ]
    if subprocess.run([*mount, "true"], capture_output=True).returncode:
        pytest.skip("this user cannot mount a tmpfs")
    with Web(shared.sign, tmp_path, wrapper=mount) as web:
        drive = Path(f"/proc/{web.process.pid}/root{tmp_path}")
        megabyte = bytes(1 << 20)
        assert web.put("/api/slides/a.mp4", megabyte * 4).status == 507
        assert web.put("/api/slides/a.mp4", iter([megabyte] * 4)).status == 507
        assert os.listdir(drive) == []
        free = web.get("/api/slides?folder=").json["free"]
        assert web.put("/api/slides/a.mp4", bytes(free - 4096)).status == 201
        assert os.statvfs(drive).f_bavail * os.statvfs(drive).f_frsize > 200000
        # The bin gives way to an upload, but not to one that cannot fit.
        undo = web.delete("/api/slides/a.mp4").json["undo"]
        assert web.put("/api/slides/b.mp4", megabyte * 4).status == 507
        assert os.listdir(drive / ".deleted") == [undo]
        assert web.put("/api/slides/b.mp4", megabyte * 3).status == 201
        # Someone else takes the last byte.
        (drive / "slides.ini").write_text("[b.mp4]\nhold = 5s\n")
        with pytest.raises(OSError):
            (drive / "other").write_bytes(megabyte * 2)
        assert web.post("/api/files/set", {"path": "b.mp4", "set": {"hold": "6s"}}).status == 507
        assert (drive / "slides.ini").read_text() == "[b.mp4]\nhold = 5s\n"
        reply = web.delete("/api/slides/b.mp4?undoable=1")
        assert (reply.status, reply.json["undoable"]) == (409, False)
        assert (drive / "b.mp4").exists() and "b.mp4" in (drive / "slides.ini").read_text()
        assert web.delete("/api/slides/b.mp4").json == {"ok": True, "undo": None}
        assert sorted(os.listdir(drive)) == [".deleted", "other", "slides.ini"]
