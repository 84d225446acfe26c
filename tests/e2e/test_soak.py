"""Short runs of the soak: for growth, under ASan, and with the threads under ThreadSanitizer."""
import os
from pathlib import Path

from signs import BUILD, ROOT
from soak import soak

THREAD_BUILD = Path(os.environ.get("LUMAD_THREAD_BUILD", ROOT / "build/thread"))


def test_nothing_grows_and_no_frame_is_blank():
    soak(1500)


def test_no_memory_is_misused_or_leaked():
    soak(300, BUILD, flat=False)


def test_the_threads_do_not_race():
    soak(60, THREAD_BUILD, size=(640, 480), flat=False)  # large enough to be split among workers
