#!/usr/bin/python3
"""Build the libFuzzer targets with clang, and run each from its seeds.

Without --seconds the run is short and repeatable. Inputs that fail are left in build/fuzz.
"""

import argparse
import os
import re
import struct
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
import heif_grid  # noqa: E402
import photos  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build/fuzz"
SHORT_RUNS = {"slides_ini": 10000,
              "values": 20000, "config": 3000, "request": 20000, "picture": 30000,
              "metadata": 20000, "edit": 20000,
              "web": 20000}


def picture_seeds() -> list[bytes]:
    turns = [heif_grid.box(b"irot", b"\1"), heif_grid.box(b"clap", b"\0\0\0\1" * 8)]
    tiles = [(heif_grid.box(b"hvcC"), b"tile")] * 2
    bitmaps = [b"BM" + struct.pack("<4I2i2HI20x", 0, 0, 66, 40, 2, 2, 1, depth, method) +
               b"\1\2" * 20 for depth, method in [(8, 1), (4, 2), (1, 0), (16, 3), (24, 0)]]
    return [b"P5\n# note\n2 2\n255\nabcd", b"P5 2 1 65535\nabcd", b"P2 2 1 9\n0 9\n",
            b"P6 1 1 255\nabc", *bitmaps, heif_grid.grid((9, 5), 8, tiles, turns, gain_map=True),
            b"II*\0\x08\0\0\0\1\0\x12\xc6\1\0\4\0\0\0\1\4\0\0\xff\xd8\xff\xc0\0\x11\x08"]


def metadata_seeds() -> list[bytes]:
    tags = {photos.DESCRIPTION: b"caf\xe9", photos.TAKEN: "2019:05:12 14:03:00",
            photos.WINDOWS_TITLE: b"a\0b\0c\0"}
    xmp = photos.xmp("words", "2019-05", german="Worte")
    return [photos.jpeg(tags, iptc=photos.iptc(b"words", b"20190512")), photos.jpeg(xmp=xmp),
            photos.png(tags, [("Description", "words")]), photos.exif({photos.XMP: xmp}, "<"),
            photos.encode("WEBP", exif=photos.exif(tags)), photos.iphone_index("2019", "words"),
            heif_grid.grid((9, 5), 8, [(heif_grid.box(b"hvcC"), b"tile")], exif=photos.exif(tags)),
            b"\x1a\x45\xdf\xa3\x44\x61\x88\1\2\3\4\5\6\7\0"]


def seeds(target: str) -> list[bytes]:
    if target == "metadata":
        return metadata_seeds()
    if target == "picture":
        return picture_seeds()
    if target == "edit":
        ini = b"; top\r\n[playlist]\r\nhold = '5' ; why\r\n\r\n# b\n[scene b] ; too\n[input]"
        return [bytes([operation, 0, 2]) + b"a/b ; 'c'\1" + ini for operation in range(6)]
    if target == "slides_ini":
        texts = re.findall(r"```ini\n(.*?)```", (ROOT / "docs/slides-ini.md").read_text(), re.S)
        texts += ['["a\\x41\\"]\ncaption = \u201cb\u201d', "hold=1s\ntransition=fade,cut\n",
                  "\ufeff\u00a0a.png\u00a0\nb.png] ; c\r[w/a.pdf#page=2]\n[a.png, b.png]\nhold=1"]
        return [text.encode(encoding) for text in texts for encoding in ("utf-8", "utf-16")]
    if target == "config":
        pages = "".join(page.read_text() for page in sorted(ROOT.glob("docs/*.md")))
        texts = re.findall(r"```ini\n(.*?)```", pages, re.S)
        for ini in sorted(ROOT.glob("conf/**/*.ini")):
            texts.append(ini.read_text().replace("\n;", "\n"))
        return [re.sub(".*include.*", "", text).encode() for text in texts]
    return {
        "web": [b"sign.local:8443", b"[::1]:80", b"192.0.2.7:1", b"LOCALHOST.", b":8443",
                b"https://sign:8443"],
        "values": [b"1m30s", b"1,5 s", b"#fa0", b"1920x1080", b"6:30 pm", b"mon-fri, sun", b"1/16",
                   b"2027-01-01..2027-03-31", b"yes", b"../a//b"],
        "request": [b"next --transition hearts --grid 8x8 --now", b'["show","a b","--hold","5"]',
                    b"text hi --font Sans --at 2027-03-28T6:00", b"goto 3 --easing=0:0,1:1",
                    b"cover --easing cubic-bezier(0,0,1,1) --reveal forward", b"play demo"],
    }[target]


def dictionary() -> str:
    """Every short word in quotes in the parsers, which takes in all keys and keywords."""
    sources = [file for name in ("config", "util", "control")
               for file in ROOT.glob(f"src/{name}/*")]
    words = {word for source in sources
             for word in re.findall(r'"([a-z][a-z0-9-]{1,20})"', source.read_text())}
    return "".join(f'"{word}"\n' for word in sorted(words))


def build() -> None:
    if not (BUILD / "build.ninja").exists():
        subprocess.run(["meson", "setup", BUILD, ROOT, "-Db_sanitize=address,undefined",
                        "-Db_lundef=false", "-Dc_args=-fsanitize=fuzzer-no-link"],
                       env={**os.environ, "CC": "clang"}, stdout=subprocess.DEVNULL, check=True)
    subprocess.run(["ninja", "--quiet", "-C", BUILD,
                    *(f"tests/fuzz/fuzz-{target}" for target in SHORT_RUNS)], check=True)


def fuzz(seconds: int | None, target: str) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        corpus, words = Path(scratch, "corpus"), Path(scratch, "words")
        corpus.mkdir()
        words.write_text(dictionary())
        for number, seed in enumerate(seeds(target)):
            (corpus / str(number)).write_bytes(seed)
        length = [f"-max_total_time={seconds}"] if seconds else [f"-runs={SHORT_RUNS[target]}",
                                                                 "-seed=1"]
        run = subprocess.run(
            [BUILD / f"tests/fuzz/fuzz-{target}", corpus, f"-dict={words}", "-timeout=60",
             "-max_len=5000", f"-artifact_prefix={BUILD}/{target}-", *length],
            env={**os.environ, "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1"},
            stderr=subprocess.PIPE, text=True, errors="replace")
    lines = run.stderr.splitlines()
    print(f"{target}:", "\n".join(lines[-60:] if run.returncode else lines[-1:]), flush=True)
    return run.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, help="search for this long with each target")
    parser.add_argument("target", nargs="*", help=f"of {', '.join(SHORT_RUNS)}; by default all")
    arguments = parser.parse_args()
    if not set(arguments.target) <= set(SHORT_RUNS):
        parser.error("no such target")
    build()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(partial(fuzz, arguments.seconds), arguments.target or SHORT_RUNS))
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
