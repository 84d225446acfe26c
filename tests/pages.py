"""What the tests of lumad-web's page share."""
import contextlib

from signs import color_of, until

INI = "[playlist main]\nslide = slides\n"
# In the page's own file, where it can change them.
WEB_INI = "[playlist main]\nhold = forever\ntransition = cut\n"
YELLOW, BLACK = (200, 200, 0), (0, 0, 0)
FIT = "If its shape is not the screen’s"
LIVE = ".screen img"
MARKUP = "<img src=x onerror=alert(1)> & \"50%\" #1?"


@contextlib.contextmanager
def visiting(browser, size):
    browser.emulate(size)
    try:
        yield browser
        assert browser.errors() == []
    finally:
        browser.leave()
        browser.errors()


def last_frame(sign):
    return sign.frames()[-1][1]


def wait_color(sign, color):
    until(lambda: color_of(last_frame(sign)) == color, f"a frame in {color}")


def wait_pixel(sign, x, y, color):
    until(lambda: tuple(last_frame(sign)[y, x]) == color, f"{color} at {x},{y}")


def wait_slides(sign, *names):
    until(lambda: sign.slides() == list(names), f"the slides {names}")


def see_rows(browser, *names):
    browser.until(lambda: browser.texts(".slide strong") == list(names), f"the rows {names}")


def own_keys(web, name):
    listed = web.get("/api/slides?folder=").json["slides"]
    return next(slide["keys"] for slide in listed if slide["name"] == name)
