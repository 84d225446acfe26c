"""What differs between processors and kernels: the decoders, and the sandbox around them."""

import io
import re
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from clips import H264, numbered_clip, numbered_frame, read_number
from guest import SMALL, matching
from kernel import call
from machine import until
from pdfs import fill, pdf
from pictures import FORMATS, decibels, save, scene
from service import PLATFORMS, SLIDES, field, on
from sounds import RATE, sounding_clip

pytestmark = pytest.mark.package

EVERYWHERE = on(*PLATFORMS)
ON_ARM = on("arm64", "armhf")

CLIP_SIZE = (128, 96)  # the screen's shape
# A file for each decoder, since each may make system calls of its own.
VIDEOS = {
    "h264.mp4": H264,
    "hevc.mov": ["-c:v", "libx265", "-x265-params", "log-level=none", "-pix_fmt", "yuv420p10le"],
    "vp9.webm": ["-c:v", "libvpx-vp9", "-pix_fmt", "yuv420p"],
    "av1.mkv": ["-c:v", "libaom-av1", "-cpu-used", "8", "-pix_fmt", "yuv420p"],
    "mpeg2.ts": ["-c:v", "mpeg2video", "-q:v", "2"],
}


def has_landlock(system):
    return "landlock" in system.run("cat /sys/kernel/security/lsm")


def slide_files():
    """A file of each format, with the picture that it must give. No two pictures are alike."""
    for number, kind in enumerate([*FORMATS, "raw"]):
        picture = Image.fromarray(np.roll(scene(SMALL), 55 * number, axis=1))
        if kind == "raw":
            data = b"FUJIFILMCCD-RAW " + save(picture, "jpeg") + b"sensor" * 16
        else:
            data = save(picture, kind)
        # A palette costs more than any other format loses.
        yield kind, data, Image.open(io.BytesIO(data)).convert("RGB") if kind == "gif" else picture
    picture = Image.new("RGB", SMALL, "#0080ff")
    picture.paste("#ff8000", (0, 0, SMALL[0] // 2, SMALL[1]))
    yield "svg", (b'<svg xmlns="http://www.w3.org/2000/svg" width="4" height="3">'
                  b'<rect width="4" height="3" fill="#0080ff"/>'
                  b'<rect width="2" height="3" fill="#ff8000"/></svg>'), picture


@ON_ARM
def test_the_package_is_for_its_platform(sign, deb, platform):
    wanted = PLATFORMS[platform]
    assert field(deb, "Version").endswith(f"~deb{wanted.release}")
    assert sign.run("cat /etc/debian_version").startswith(f"{wanted.release}.")
    assert sign.run("dpkg-query -W -f '${Architecture}' lumad") == wanted.architecture
    assert sign.run("uname -m") == "aarch64\n"
    assert sign.ask("status")["simd"] == "neon"
    assert sign.journal(f"_PID={sign.property('MainPID')} -p warning") == ""


@EVERYWHERE
def test_every_format_plays(sign):
    """The guest has only what the package asks for, so this finds a missing decoder plugin too."""
    folder = sign.share / "formats"
    folder.mkdir()
    slides = list(slide_files())
    for number, (kind, data, _) in enumerate(slides):
        (folder / f"{number}.{'raf' if kind == 'raw' else kind}").write_bytes(data)
    sign.run("rm /srv/lumad/*; install -m 644 formats/* /srv/lumad")
    sign.configure()
    for number, (kind, _, picture) in enumerate(slides, 1):
        sign.ask(f"goto {number} --wait")
        until(lambda: decibels(sign.screen("virtio").astype(int), picture) > 32, f"the {kind} file")
    assert sign.ask("status")["errors"] == []


@EVERYWHERE
def test_videos_and_animations_move(sign):
    folder = sign.share / "clips"
    clips = [numbered_clip(folder / name, 10, 5, tag, CLIP_SIZE, options)
             for tag, (name, options) in enumerate(VIDEOS.items(), 1)]
    for name in "animation.gif", "animation.webp":
        clips.append(folder / name)
        first, *rest = (Image.fromarray(numbered_frame(number, len(clips), CLIP_SIZE))
                        for number in range(10))
        first.save(clips[-1], save_all=True, append_images=rest, duration=200, loop=0)
    sign.run("install -m 644 -D -t /srv/clips clips/*")

    def has_moved(tag, numbers):
        frame = read_number(sign.screen("virtio"))
        if frame and frame[0] == tag:
            numbers.add(frame[1])
        return len(numbers) >= 4

    for tag, clip in enumerate(clips, 1):
        sign.ask(f"show /srv/clips/{clip.name} --hold forever --wait")
        until(partial(has_moved, tag, set()), f"four frames of {clip.name}")
    assert sign.ask("stats")["skipped"] == 0


@EVERYWHERE
def test_the_service_may_feed_a_sound_card(sign):
    """What the samples are is for test_vm_sound.py, which needs a listener built for the guest."""
    sounding_clip(sign.share / "tone.mov", rate=RATE, options=["-c:a", "pcm_s16le"])
    sign.run("modprobe snd-aloop; udevadm settle; install -m 644 tone.mov /srv")
    sign.configure("[display]\naudio-device = hw:Loopback\n")
    sign.ask("show /srv/tone.mov --sound --fit center --hold forever --wait")

    def card_has_played():
        status = sign.run("cat /proc/asound/Loopback/pcm0p/sub0/status")
        return re.search(r"hw_ptr *: [1-9]", status)

    until(card_has_played, "the card to play")
    assert [found for found in sign.ask("status")["problems"] if found["kind"] == "sound"] == []


@EVERYWHERE
def test_the_pages_of_a_pdf_play(sign):
    """The second page names a font that the file lacks, so poppler has to find a substitute."""
    words = "BT /F 30 Tf 10 10 Td (Menu) Tj ET"
    font = "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>"
    (sign.share / "menu.pdf").write_bytes(
        pdf(fill((0, 128, 255), (0, 0, 96, 72)), words, size=(96, 72), resources=font))
    sign.run("rm /srv/lumad/*; install -m 644 menu.pdf /srv/lumad")
    until(lambda: sign.shows(np.full((*SMALL[::-1], 3), (0, 128, 255))), "the first page")
    # On a busy machine the first page plays before the pages have been counted.
    until(lambda: sign.ask("list")["slides"][-1].endswith("#page=2"), "both pages to be listed")
    sign.ask("next --wait")

    def shows_words():
        screen = sign.screen("virtio")
        return (screen == 255).all(axis=2).mean() > 0.8 and (screen == 0).all(axis=2).mean() > 0.03

    until(shows_words, "the second page")
    assert sign.ask("status")["scene"].endswith("menu.pdf#page=2")


@EVERYWHERE
def test_text_has_its_font(sign):
    def white_share(words):
        sign.ask(f"text {words} --font 40 --wait --hold forever")
        return (sign.screen("virtio") == 255).all(axis=2).mean()

    # Without a font, every letter would be the same box.
    assert white_share("WWW") > 2 * white_share("...") > 0


@ON_ARM
def test_a_wipe_crosses_the_screen(sign):
    def is_half_way():
        new = sign.ask("status")["index"] % 2
        sign.ask("next --transition wipe-right --duration 3s --softness 0")
        while True:
            screen = sign.screen("virtio")
            before, after = matching(screen, SLIDES[1 - new]), matching(screen, SLIDES[new])
            assert (before | after).mean() > 0.9, "the screen shows neither slide"
            if min(before.mean(), after.mean()) > 0.2:
                return after[:, 0].all() and before[:, -1].all()
            if after.all():
                return False

    until(is_half_way, "the middle of a wipe")


@EVERYWHERE
def test_a_decoder_that_is_taken_over_opens_no_device(sign, platform):
    assert has_landlock(sign) == (platform == "host")
    call(PLATFORMS[platform].compiler, "-shared", "-fPIC", "-D_GNU_SOURCE",
         Path(__file__).with_name("decoder.c"), "-o", sign.share / "decoder.so")
    (sign.share / "bait.jpg").write_bytes(save(scene(SMALL), "jpeg"))
    numbered_clip(sign.share / "bait.mp4")
    sign.run("""
        install -m 644 decoder.so bait.jpg bait.mp4 /srv
        mkdir -p /run/systemd/system/lumad.service.d
        printf '[Service]\\nEnvironment=LD_PRELOAD=/srv/decoder.so\\n' \\
            >/run/systemd/system/lumad.service.d/decoder.conf
        systemctl daemon-reload; systemctl restart lumad""")
    try:
        answers = [sign.attempt(f"lumactl show /srv/bait.{kind} --wait")[1]
                   for kind in ("jpg", "mp4")]
    finally:
        sign.run("rm -r /run/systemd/system/lumad.service.d; systemctl daemon-reload")
    for answer in answers:
        status = re.search(r"ended with status (\d+)", answer)
        assert status, answer
        before, after = divmod(int(status[1]) - 64, 8)
        assert (before, after) == (0b111, 0), answer
