"""The page in Chromium, against the real daemon. The sign's frames are the proof."""
import pytest

from browsers import DESKTOP, PHONE, Browser
from pages import INI, WEB_INI, visiting


@pytest.fixture(scope="module")
def chromium():
    browser = Browser()
    yield browser
    browser.quit()


@pytest.fixture
def sign(start, slides, tmp_path):
    (tmp_path / "lumad-web.ini").write_text(WEB_INI)
    return start(ini=INI, record=True, socket_path=tmp_path / "socket")


@pytest.fixture
def phone(chromium, web):
    with visiting(chromium, PHONE) as browser:
        yield browser


@pytest.fixture
def desktop(chromium, web):
    with visiting(chromium, DESKTOP) as browser:
        yield browser
