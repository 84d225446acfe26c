"""lumafx as a user runs it: stills, animations, exports, the gallery and bad input."""

import html.parser
import io
import os
import pty
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

LUMAFX = Path(os.environ["LUMAD_BUILD"]).resolve() / "lumafx"
WIDTH, HEIGHT = 97, 54
SIZE = ("--size", f"{WIDTH}x{HEIGHT}")
REQUIRED = """cut fade fade-black wipe-left wipe-right wipe-up wipe-down iris-open iris-close clock
    box barn-door blinds checker brush dissolve clouds diamonds pixel-dissolve curtain bubbles
    hearts stars spiral infect""".split()


def fx(*words, status=0, **options):
    done = subprocess.run([LUMAFX, *map(str, words)], capture_output=True, timeout=300, **options)
    done.stderr = done.stderr.decode()
    assert done.returncode == status, done.stderr
    return done


def pixels(path, mode="RGB"):
    return np.asarray(Image.open(path).convert(mode)).astype(int)


def still(progress, *words, pictures=("a.png", "b.png")):
    fx("render", *pictures, "-o", "out.png", "--progress", progress, *SIZE, *words)
    return pixels("out.png")


def frames(*words):
    fx("render", "a.png", "b.png", "-o", "f-%03d.png", *SIZE, *words)
    paths = sorted(Path().glob("f-*.png"))
    found = [pixels(path) for path in paths]
    for path in paths:
        path.unlink()
    return found


def animation(path):
    """Each frame's pixels, and each frame's milliseconds."""
    found = [(np.asarray(frame.convert("RGB")), frame.info["duration"])
             for frame in ImageSequence.Iterator(Image.open(path))]
    return [frame for frame, _ in found], [delay for _, delay in found]


def listed(*words):
    return [line.split()[0] for line in fx("list", *words).stdout.decode().splitlines()]


@pytest.fixture(autouse=True)
def two_pictures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(1)
    for name in "a.png", "b.png":
        Image.fromarray(random.integers(0, 256, (HEIGHT, WIDTH, 3), np.uint8)).save(name)


def test_list_names_the_built_ins_then_the_files():
    Path("x.ini").write_text("[transition mine]\n[transition fade]\n")
    assert set(REQUIRED) <= set(listed())
    assert listed("-c", "x.ini") == listed() + ["mine"]


def test_every_built_in_starts_and_ends_exactly():
    for name in listed():
        found = frames("--transition", name, "--fps", 5)
        assert np.array_equal(found[0], pixels("a.png")), name
        assert np.array_equal(found[-1], pixels("b.png")), name
        between = [frame for frame in found
                   if not any(np.array_equal(frame, end) for end in (found[0], found[-1]))]
        assert bool(between) == (name != "cut"), name


@pytest.mark.parametrize("edge", ["linear", "smooth"])
def test_a_mask_file_follows_the_formula(edge):
    mask = np.random.default_rng(2).integers(0, 65536, (HEIGHT, WIDTH), np.uint16)
    Image.fromarray(mask).save("m.png")
    weight = np.clip((0.4 * 1.3 - mask / 65535) / 0.3, 0, 1)[..., None]
    if edge == "smooth":
        weight = weight * weight * (3 - 2 * weight)
    expected = pixels("a.png") + (pixels("b.png") - pixels("a.png")) * weight
    words = ("--transition", "m.png", "--softness", "0,3", "--edge", edge)
    assert np.abs(still(0.4, *words) - expected).max() <= 2
    assert np.array_equal(still(0.4, *words), still(0.4, *words, "--simd", "none"))


def test_progress_is_time_and_goes_through_the_easing():
    grey = still(0.5, "--easing", "0:0, 0.5:0.2, 1:1", pictures=("black", "#fff"))
    assert np.abs(grey - 51).max() <= 1


@pytest.mark.parametrize("reveal, opens_at", [("backward", -1), ("forward", 0), ("wipe-left", -1)])
def test_a_curtain_closes_and_opens(reveal, opens_at):
    def ends(progress):
        row = still(progress, "--transition", "wipe-right", "--style", "curtain", "--color", "lime",
                    "--reveal", reveal, pictures=("red", "blue"))[0]
        return [tuple(row[0]), tuple(row[-1])]

    lime, opening = (0, 255, 0), [(0, 255, 0)] * 2
    opening[opens_at] = (0, 0, 255)
    assert [ends(0.25), ends(0.5), ends(0.75)] == [[lime, (255, 0, 0)], [lime, lime], opening]


def test_pictures_are_fitted_and_scenes_are_drawn():
    Image.new("RGB", (20, 20), "red").save("square.png")
    Path("x.ini").write_text("[scene s]\nimage = square.png\nbackground = blue\n")
    pictures = ("square.png", "s")
    assert tuple(still(0, "-c", "x.ini", pictures=pictures)[0, 0]) == (0, 0, 0)
    assert tuple(still(1, "-c", "x.ini", pictures=pictures)[0, 0]) == (0, 0, 255)
    assert tuple(still(1, "-c", "x.ini", "--fit", "cover", pictures=pictures)[0, 0]) == (255, 0, 0)


@pytest.mark.parametrize("depth", [16, 24])
@pytest.mark.parametrize("name", ["iris-close", "clouds", "hearts"])
def test_an_exported_mask_gives_the_same_frames(name, depth):
    Path("x.ini").write_text(f"[transition t]\nbase = {name}\nsoftness = 0.1\nduration = 1s\n"
                             "easing = linear\nhalo = none\nedge = smooth\n")
    fx("mask", "-o", "m.png", "--depth", depth, "-c", "x.ini", "--transition", "t", *SIZE)
    assert np.array_equal(frames("--fps", 8, "-c", "x.ini", "--transition", "t"),
                          frames("--fps", 8, "-c", "x.ini", "--transition", "t", "--mask", "m.png"))


def test_mask_depths_agree():
    fx("mask", "-o", "16.png", "--transition", "wipe-right", *SIZE)
    for depth in 8, 24:
        fx("mask", "-o", f"{depth}.png", "--depth", depth, "--transition", "wipe-right", *SIZE)
    full, packed = pixels("16.png", "I"), pixels("24.png")
    assert full.shape == (HEIGHT, WIDTH) and (np.diff(full) > 0).all() and full.max() > 60000
    assert np.array_equal(packed[..., 0] * 256 + packed[..., 1], full)
    assert np.abs(pixels("8.png", "L") - full / 257).max() <= 1


@pytest.mark.parametrize("depth, kind", [(16, ">u2"), (8, "u1")])
def test_a_pgm_holds_the_values_of_the_png(depth, kind):
    for name in "m.png", "m.pgm":
        fx("mask", "-o", name, "--depth", depth, "--transition", "clouds", *SIZE)
    *header, values = Path("m.pgm").read_bytes().split(b"\n", 3)
    assert header == [b"P5", b"%d %d" % (WIDTH, HEIGHT), b"%d" % (2 ** depth - 1)]
    assert np.array_equal(np.frombuffer(values, kind).reshape(HEIGHT, WIDTH), pixels("m.png", "I"))
    assert np.array_equal(still(0.4, "--mask", "m.pgm"), still(0.4, "--mask", "m.png"))


def test_a_mask_is_written_only_in_a_form_that_holds_it():
    words = ("mask", "--transition", "clouds", *SIZE)
    assert "24 needs a PNG" in fx(*words, "-o", "m.pgm", "--depth", 24, status=2).stderr
    assert "a PNG or a PGM, not a .jpg" in fx(*words, "-o", "m.jpg", status=2).stderr
    assert not list(Path().glob("m.*"))


def test_a_sheet_holds_the_weights_row_by_row():
    words = ("--transition", "iris-open", "--softness", 0.3)
    fx("sheet", "-o", "s.png", "--frames", 5, "--columns", 3, *SIZE, *words,
       "--easing", "ease-in", "--halo", "red")
    sheet = pixels("s.png", "RGBA")
    assert sheet.shape == (2 * HEIGHT, 3 * WIDTH, 4) and not sheet[..., :3].any()
    cells = [cell for row in np.vsplit(sheet[..., 3], 2) for cell in np.hsplit(row, 3)]
    for k in range(5):
        assert np.array_equal(cells[k], still(k / 4, *words, pictures=("black", "white"))[..., 0])
    assert not cells[5].any()


def test_webp_has_the_frames_and_their_times():
    words = ("--duration", "400ms", "--fps", 10, "--transition", "clock")
    fx("render", "a.png", "b.png", "-o", "x.webp", "--quality", 100, "--hold", "1s", *SIZE, *words)
    found, delays = animation("x.webp")
    assert np.array_equal(found, frames(*words))
    assert delays == [1100, 100, 100, 100, 1100]


def test_a_lossy_webp_leaves_nothing_behind_in_a_slow_fade():
    pictures = np.full((2, HEIGHT, WIDTH, 3), 100, np.uint8)
    pictures[1] = 140
    pictures[1, :8] = pictures[1, -8:] = 255
    for name, picture in zip(("a.png", "b.png"), pictures):
        Image.fromarray(picture).save(name)
    fx("render", "a.png", "b.png", "-o", "x.webp", *SIZE)
    assert np.abs(animation("x.webp")[0][-1] - pixels("b.png")).max() <= 12


def test_a_webp_that_drops_frames_keeps_their_changes():
    fx("render", "a.png", "b.png", "-o", "x.webp", "--quality", 100, "--fps", 500, *SIZE,
       "--transition", "wipe-right", "--duration", "200ms")
    found, delays = animation("x.webp")
    assert min(delays) > 10 and np.array_equal(found[-1], pixels("b.png"))


def test_y4m_on_standard_output():
    stream = fx("render", "red", "#2080c0", "-o", "-", "--duration", 1, "--fps", 4, *SIZE).stdout
    header, body = stream.split(b"\n", 1)
    assert header.startswith(f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F4:1 Ip A1:1 C444".encode())
    found = np.frombuffer(body, np.uint8).reshape(5, len("FRAME\n") + 3 * WIDTH * HEIGHT)
    assert all(bytes(frame[:6]) == b"FRAME\n" for frame in found)
    assert list(found[0, 6::WIDTH * HEIGHT]) == [81, 90, 240]
    assert list(found[-1, 6::WIDTH * HEIGHT]) == [108, 170, 81]


def test_a_progress_bar_only_on_a_terminal():
    words = ["render", "red", "blue", "-o", "x.y4m", *SIZE]
    assert fx(*words).stderr == ""
    master, terminal = pty.openpty()
    subprocess.run([LUMAFX, *words, "--fps", "5"], stderr=terminal, check=True, timeout=300)
    os.write(terminal, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(master, 4096)
    os.close(terminal)
    os.close(master)
    assert b"render [####" in shown and shown.endswith(b"\r\033[Kend")


def recording(*frames):
    return b"".join(b"P6\n# time_us=%d\n8 4\n255\n" % (5_000_000_000 + msec * 1000)
                    + bytes([grey]) * 96 for msec, grey in frames)


def test_encode_keeps_the_times_of_a_recording():
    # The frame at 2053 comes too soon for a browser, and is the one that stays on screen.
    stream = recording((0, 10), (2000, 60), (2017, 110), (2050, 160), (2053, 210), (3000, 250))
    fx("encode", "-", "-o", "x.webp", "--quality", 100, input=stream)
    found, delays = animation("x.webp")
    assert [frame[0, 0, 0] for frame in found] == [10, 60, 110, 210, 250]
    assert delays == [2000, 17, 33, 950, 1500]


def test_encode_reads_a_fifo_that_ends_in_mid_frame():
    os.mkfifo("fifo")
    Path("whole").write_bytes(recording((0, 0), (100, 100), (200, 200))[:-9])
    with subprocess.Popen(["cp", "whole", "fifo"]) as writer:
        try:
            assert "cut short" in fx("encode", "fifo", "-o", "x.webp").stderr
        finally:
            writer.kill()
    assert animation("x.webp")[1] == [100, 1500]


@pytest.mark.parametrize("stream, cause", [
    (b"", "no whole frame"),
    (b"P6\n8 4\n255\n" + bytes(96), "not a recording"),
    (b"P6\n# time_us=0\n99999 99999\n255\n", "sides must be"),
    (recording((0, 0)) + b"P6\n# time_us=0\n4 8\n255\n" + bytes(96), "change size"),
], ids=["empty", "plain", "huge", "resized"])
def test_encode_refuses(stream, cause):
    assert cause in fx("encode", "-", "-o", "x.webp", input=stream, status=1).stderr
    assert not Path("x.webp").exists()


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.elements = []
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes), io.StringIO()))

    def handle_data(self, data):
        if self.elements:
            self.elements[-1][2].write(data)

    def texts(self, wanted):
        return [text.getvalue().strip() for tag, _, text in self.elements if tag == wanted]

    def images(self):
        return [attributes for tag, attributes, _ in self.elements if tag == "img"]


def test_the_gallery_has_every_transition_and_names_stay_text():
    names = ['<script>x</script> & "y" z', "../../outside", "100%d é"]
    Path("x.ini").write_text("".join(f"[transition {name}]\nbase = box\n" for name in names))
    Path("deep").mkdir()
    fx("gallery", "-o", "deep/g", "-c", "x.ini", "--fps", 5, *SIZE)
    page = Page("deep/g/index.html")
    titles = listed() + names + ["pan-zoom", "zoom-in", "zoom-out", "pan"]
    assert page.texts("h2") == titles == [image["alt"] for image in page.images()]
    assert page.texts("script") == []
    assert page.texts("pre")[-5].startswith("[transition 100%d é]\nmask = box")
    assert "motion = pan" in page.texts("pre")[-1]
    sources = [f"deep/g/{image['src']}" for image in page.images()]
    assert all(Image.open(source).n_frames >= 2 for source in sources)
    assert len({Path(source).read_bytes() for source in sources[-4:]}) == 4
    assert {str(path) for path in Path().rglob("*") if path.is_file()} == {
        "a.png", "b.png", "x.ini", "deep/g/index.html", *sources}


def test_the_gallery_shrinks_previews_and_outlives_a_bad_transition():
    done = fx("gallery", "red", "blue", "-o", "g", "--transition", "gone.png, fade", "--fps", 2,
              "--size", "1281x90", "--quality", 100, status=1)
    assert "gone.png" in done.stderr and "1 of 2" in done.stderr
    [image] = Page("g/index.html").images()
    first = animation(f"g/{image['src']}")[0][0]
    assert first.shape == (30, 427, 3) and (first == (255, 0, 0)).all()


@pytest.mark.parametrize("words, status, message", [
    (["--softness", "1.5"], 2, "--softness: '1.5' is not a number from 0 to 1"),
    (["--mask", "iris", "--scale", "0, 1"], 2, "--scale: '0, 1' is singular"),
    (["--mask", "iris", "--shear", "1, 1"], 2, "--shear: '1, 1' is singular"),
    (["--transition", "herats"], 2, "--transition: there is no transition 'herats'; did you mean"),
    (["-c", "cycle.ini"], 1, "cycle.ini:2: base: a cycle"),
    (["--mask", "gone.png"], 1, "mask: "),
    (["--mask", "cycle.ini"], 1, "mask: "),
    (["--transition", "curtain", "--reveal", "gone.png"], 1, "reveal: "),
    (["--transition", "hearts", "--particle", "\U0010fffd"], 1, "particle: "),
    (["--progress", "2"], 2, "--progress: "),
    (["--size", "99999x1"], 2, "--size: "),
    (["--fit", "zoom"], 2, "--fit: "),
    (["--sofness", "1"], 2, "unknown option --sofness"),
    (["-o", "x.jpg"], 2, "writes a PNG"),
    (["-o", "no/x.png"], 1, "cannot write no/x.png: No such file"),
    (["-o", "/dev/full"], 1, "No space left"),
])
def test_bad_input_names_its_cause_and_harms_no_file(words, status, message):
    Path("cycle.ini").write_text("[transition a]\nbase = b\n[transition b]\nbase = a\n")
    Path("x.png").write_text("earlier")
    done = fx("render", "red", "blue", "-o", "x.png", "--progress", 0.5, *SIZE, *words,
              status=status)
    assert message in done.stderr
    assert Path("x.png").read_text() == "earlier"


@pytest.mark.parametrize("line, status, message", [
    ("", 2, "no command"),
    ("rendr", 2, "did you mean 'render'"),
    ("render red -o x.webp", 2, "usage: lumafx render"),
    ("mask", 2, "usage: lumafx mask"),
    ("render red blue -o x.png", 2, "--progress"),
    ("render red blue -o %s%n.png", 2, "--progress"),
    ("render red gone.jpg -o x.webp", 1, "gone.jpg: "),
    ("render red blue -o x.y4m --duration 9h", 1, "more than 100000 frames"),
    ("render red blue -o x.y4m --hold forever", 1, "more than 100000 frames"),
    ("mask -o x.png", 1, "fade has no mask"),
    ("sheet -o x.png --frames 4000", 1, "over the limit"),
    ("gallery -o x.d --softness 7", 2, "--softness"),
])
def test_bad_usage(line, status, message):
    assert message in fx(*line.split(), status=status).stderr
    assert not list(Path().glob("x.*"))


def test_an_idle_key_is_a_warning_and_changes_nothing():
    plain = still(0.5, "--transition", "iris-open")
    done = fx("render", "a.png", "b.png", "-o", "x.png", "--progress", 0.5, *SIZE,
              "--transition", "iris-open", "--grid", "4x4")
    assert "warning: --grid: has no effect" in done.stderr
    assert np.array_equal(pixels("x.png"), plain)


def test_help_and_version():
    assert "--softness" in fx("--help").stdout.decode()
    assert fx("--version").stdout.startswith(b"lumafx ")


def test_a_still_is_one_slide_inside_the_margin():
    Path("faulty.ini").write_text("[display]\nmargin = 8\nhlod = 1\n")
    Image.new("RGB", (80, 48), "red").save("red.png")
    with open("red.png", "rb") as picture:
        fx("still", "-", "-c", "faulty.ini", "--ignore-errors", "--size", "96x64", "--shrink", 2,
           "-o", "out.png", stdin=picture)
    shown = pixels("out.png")
    assert shown.shape == (32, 48, 3) and (shown[4:-4, 4:-4] == (255, 0, 0)).all()
    assert shown[:4].max() == 0
    fx("still", "--text", "Hello", "--background", "navy", *SIZE, "-o", "out.jpg")
    shown = pixels("out.jpg")
    assert abs(shown[0, 0] - (0, 0, 128)).max() < 8 and shown[..., 0].max() > 200
