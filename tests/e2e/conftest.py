import contextlib

import pytest

pytest.register_assert_rewrite("pages", "pictures", "signs", "web_files", "webs")

from pictures import Screen  # noqa: E402
from signs import BLUE, GREEN, RED, Sign, solid  # noqa: E402
from webs import Web  # noqa: E402


@pytest.fixture
def start(tmp_path):
    """Starts a daemon in the test's folder, and stops it afterwards."""
    with contextlib.ExitStack() as stack:
        def start_sign(*args, **options):
            sign = Sign(tmp_path, *args, **options)
            stack.callback(sign.private.cleanup)
            stack.callback(lambda: print(sign.log))
            stack.callback(sign.stop)
            return sign
        yield start_sign


@pytest.fixture
def slides(tmp_path):
    """A folder with 1.png in red, 2.png in green and 3.png in blue."""
    for number, color in enumerate([RED, GREEN, BLUE], 1):
        solid(tmp_path / f"slides/{number}.png", color)
    return tmp_path / "slides"


@pytest.fixture
def sign(start, slides):
    """Rests on the first slide, and records its frames."""
    return start(slides, "--hold", "forever", "--duration", "100ms", record=True)


@pytest.fixture
def screen(tmp_path):
    """Shows one picture file through lumafx, with no daemon."""
    return Screen(tmp_path)


@pytest.fixture
def web(sign, slides):
    """lumad-web on `sign`, with a password and a token."""
    with Web(sign, slides) as server:
        yield server


@pytest.fixture
def bare_site(tmp_path):
    """A place for lumad-mqtt and its broker, which has yet to be opened."""
    with contextlib.ExitStack() as stack:
        yield pytest.importorskip("brokers").Site(tmp_path, stack)


@pytest.fixture
def site(bare_site):
    bare_site.open()
    return bare_site
