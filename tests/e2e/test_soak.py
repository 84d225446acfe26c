"""Short runs of the soak: for growth, under ASan, and with the threads under ThreadSanitizer."""
import subprocess

from signs import BUILD, ROOT
from soak import soak


def test_nothing_grows_and_no_frame_is_blank():
    soak(1500)


def test_no_memory_is_misused_or_leaked():
    soak(300, BUILD, flat=False)


def test_the_threads_do_not_race():
    build = ROOT / "build/thread"
    if not (build / "build.ninja").exists():
        # Without the features that bring in GLib, whose locks the sanitizer cannot see.
        subprocess.run(["meson", "setup", build, ROOT, "-Db_sanitize=thread",
                        "-Dauto_features=disabled", "-Doptimization=1"], check=True)
    subprocess.run(["ninja", "-C", build, "-j2", "lumad", "lumad-loader"], check=True)
    # The frames are large enough to be split among the workers.
    soak(60, build, size=(640, 480), flat=False, video=False)
