"""`caption-from`. A caption is right if the frame equals one with those words as its `caption`."""
import subprocess

import numpy
import pytest
from PIL import Image

import heif_grid
import photos
from photos import DESCRIPTION, DIGITIZED, SAVED, TAKEN, WINDOWS_TITLE, XMP, jpeg, png, xmp
from signs import Sign, solid

SIZE = (320, 180)
WORDS = 'Café <b>&amp; "%s"'
DATE, ISO_DATE = "2019:05:12 14:03:00", "2019-05-12T14:03:00+02:00"
BOTH = WORDS + " · 12.05.2019"
TAGS = {DESCRIPTION: WORDS, TAKEN: DATE, SAVED: "2024:01:01 00:00:00"}


class Frame:
    def __init__(self, folder, **env):
        self.sign = Sign(folder, solid(folder / "first.png", (0, 0, 0)), "--hold", "forever",
                         mode="%dx%d@60" % SIZE, record=True,
                         env={"LANG": "", "LC_ALL": "", "LC_TIME": "", **env})
        self.count, self.typed = 0, {}

    def put(self, data, name="photo"):
        self.count += 1
        path = self.sign.folder / str(self.count) / name
        path.parent.mkdir(parents=True)
        path.write_bytes(data)
        return path

    def show(self, path, *options):
        self.sign.do("show", path, "--transition", "cut", "--fit", "cover", "--caption-position",
                     "bottom-right", "--hold", "forever", "--wait", *options)
        return self.sign.frames()[-1][1].astype(int)

    def check(self, path, words, parts="description, date"):
        """For a plain grey picture."""
        if words not in self.typed:
            self.typed[words] = self.show(self.put(png()), "--caption", words)
        assert abs(self.show(path, "--caption-from", parts) - self.typed[words]).max() <= 4


@pytest.fixture(scope="module")
def frame(tmp_path_factory):
    frame = Frame(tmp_path_factory.mktemp("captions"), LANG="de_DE.UTF-8", TZ="Asia/Tokyo")
    yield frame
    frame.sign.stop()


def heic():
    tile = heif_grid.code_tile(Image.new("RGB", (64, 64), photos.GREY), 90)
    return heif_grid.grid((64, 64), 64, [tile], gain_map=True, exif=photos.exif(TAGS))


@pytest.mark.parametrize("make, words", [
    (lambda: jpeg(TAGS), BOTH),
    (lambda: jpeg({**TAGS, DESCRIPTION: WORDS.encode("cp1252") + b" \r\n\0junk"}, order="<"), BOTH),
    (lambda: jpeg({DESCRIPTION: "old words"}, xmp=xmp(WORDS, ISO_DATE, german="Nein")), BOTH),
    (lambda: jpeg({DESCRIPTION: "SONY DSC"}, iptc=photos.iptc(WORDS.encode(), b"20190512")), BOTH),
    (lambda: jpeg({DESCRIPTION: " " * 31, WINDOWS_TITLE: (WORDS + "\0").encode("utf-16-le"),
                   TAKEN: "0000:00:00 00:00:00", DIGITIZED: DATE}), BOTH),
    (lambda: png(TAGS), BOTH),
    (lambda: png(text=[("XML:com.adobe.xmp", xmp(WORDS, ISO_DATE).decode())]), BOTH),
    (lambda: png({TAKEN: DATE}, text=[("Description", WORDS)]), BOTH),
    (lambda: photos.encode("WEBP", lossless=True, exif=photos.exif({TAKEN: DATE}), xmp=xmp(WORDS)),
     BOTH),
    (lambda: photos.encode("TIFF", tiffinfo={XMP: xmp(WORDS), SAVED: DATE}), BOTH),
    (heic, BOTH),
    (lambda: jpeg({DESCRIPTION: "OLYMPUS DIGITAL CAMERA         ", TAKEN: "0000:00:00 00:00:00"}),
     ""),
    (lambda: jpeg({TAKEN: "    :  :     :  :  ", DIGITIZED: "1970:01:01 00:00:00",
                   SAVED: "2019:02:30 10:00:00"}), ""),
    (lambda: jpeg(xmp=xmp(date="1965-03")), "März 1965"),
], ids="exif latin xmp iptc windows png png-xmp png-text webp tiff heic boilerplate no-date "
       "month".split())
def test_descriptions_and_dates(frame, make, words):
    frame.check(frame.put(make()), words)


def test_folder_and_name_come_in_the_order_given(frame):
    frame.check(frame.put(png(), "Rome 2019/At the fountain.png"), "At the fountain · Rome 2019",
                "name date folder")


def test_a_caption_wins(frame):
    path = frame.put(png(TAGS))
    typed = frame.show(path, "--caption", "typed")
    assert (frame.show(path, "--caption", "typed", "--caption-from", "date") == typed).all()
    refusal = frame.sign.refuse("show", path, "--caption-from", "date,descripton")
    assert "did you mean 'description'" in refusal


def test_a_panning_picture_and_a_video_have_captions(frame):
    path = frame.put(png(TAGS))
    assert (frame.show(path, "--motion", "zoom-in", "--caption-from", "description,date") ==
            frame.show(path, "--motion", "zoom-in", "--caption", BOTH)).all()
    video = path.with_name("clip.mp4")
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=gray:64x36:d=1:r=5",
                    "-metadata", "creation_time=2019-05-11T20:00:00Z", "-metadata",
                    f"description={WORDS}", video], check=True)
    made = frame.show(video, "--caption-from", "description,date")  # the 12th, in Tokyo
    assert (made == frame.show(video, "--caption", BOTH)).all() and made.max() > 200


@pytest.mark.parametrize("corner", ["top-left", "top-right", "bottom-left", "bottom-right"])
def test_a_corner_caption_stays_in_its_corner_and_reads_on_white(frame, corner):
    pixels = frame.show(frame.put(png(color=(255, 255, 255))), "--caption", "12 May 2019",
                        "--caption-position", corner)[:, :, 1]
    rows, columns = numpy.nonzero(pixels < 255)
    assert set(rows * 4 // SIZE[1]) == {0 if "top" in corner else 3}
    assert set(columns * 3 // SIZE[0]) == {0 if "left" in corner else 2}
    plate = pixels[rows.min() + 2:rows.max() - 1, columns.min() + 2:columns.max() - 1]
    assert numpy.median(plate) < 110 and plate.max() > 230


@pytest.mark.parametrize("env, words", [
    ({"LANG": "de_DE.UTF-8", "LC_TIME": "en_GB.UTF-8"}, "12/05/2019"),
    ({"LANG": "xx_XX.UTF-8"}, "12 May 2019"),
])
def test_the_date_follows_the_locale(tmp_path, env, words):
    frame = Frame(tmp_path, **env)
    try:
        frame.check(frame.put(png(TAGS)), words, "date")
    finally:
        frame.sign.stop()
