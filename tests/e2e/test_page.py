"""lumad-web's page in Chromium, against the real daemon. The sign's frames are the proof."""
import contextlib
import datetime
import os
import urllib.parse

import pytest
from PIL import Image
from selenium.webdriver.common.keys import Keys

import pdfs
from browsers import DESKTOP, PHONE, Browser
from signs import BLUE, GREEN, RED, SIZE, WHITE, color_of, solid, until
from webs import PASSWORD, Web

INI = "[playlist main]\nslide = slides\n"
# In the page's own file, where it can change them.
WEB_INI = "[playlist main]\nhold = forever\ntransition = cut\n"
YELLOW, BLACK = (200, 200, 0), (0, 0, 0)
FIT = "If its shape is not the screen’s"
LIVE = ".screen img"
MARKUP = "<img src=x onerror=alert(1)> & \"50%\" #1?"


@pytest.fixture(scope="module")
def chromium():
    browser = Browser()
    yield browser
    browser.quit()


@pytest.fixture
def sign(start, slides, tmp_path):
    (tmp_path / "lumad-web.ini").write_text(WEB_INI)
    return start(ini=INI, record=True, socket_path=tmp_path / "socket")


@contextlib.contextmanager
def visiting(browser, size):
    browser.emulate(size)
    try:
        yield browser
        assert browser.errors() == []
    finally:
        browser.leave()
        browser.errors()


@pytest.fixture
def phone(chromium, web):
    with visiting(chromium, PHONE) as browser:
        yield browser


@pytest.fixture
def desktop(chromium, web):
    with visiting(chromium, DESKTOP) as browser:
        yield browser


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


def test_setting_up_signing_out_and_signing_in(chromium, sign, slides):
    with Web(sign, slides, password=None) as web, visiting(chromium, PHONE) as phone:
        code = web.code.replace(" ", "")
        phone.open(web, f"code={code}", signed_in=False)
        assert phone.find("Code on the sign’s screen").get_attribute("value") == code
        assert code not in phone.driver.current_url
        phone.type("New password", "short" + Keys.ENTER)
        phone.see("needs at least 8")
        phone.type("Code on the sign’s screen", "1")
        phone.type("New password", PASSWORD + Keys.ENTER)
        phone.see("not the code")
        phone.type("Code on the sign’s screen", web.code + Keys.ENTER)
        phone.see_color(LIVE, RED)

        phone.press("More")
        phone.press("Settings")
        phone.press("Sign out this device")
        phone.type("Password", "a wrong guess" + Keys.ENTER)
        phone.see("not the password")
        phone.keys(Keys.ESCAPE, Keys.ESCAPE)
        phone.type("Password", PASSWORD + Keys.ENTER)
        phone.see("This device")


def test_now_is_a_remote_control_with_a_live_picture(phone, web, sign):
    phone.open(web)
    phone.see_color(LIVE, RED)
    own = [entry for entry in phone.fetched() if "/api/screenshot" not in entry["name"]]
    assert 0 < sum(entry["decodedBodySize"] for entry in own) < 150_000
    assert not any("views/slides" in entry["name"] for entry in own)

    phone.press("Next slide")
    wait_color(sign, GREEN)
    phone.see_color(LIVE, GREEN)
    phone.see("2 of 3")
    phone.press("Previous slide")
    wait_color(sign, RED)
    phone.press("Pause")
    sign.wait_status(lambda status: status["paused"])
    sign.do("resume")
    phone.find("Pause")

    phone.put("Brightness", 50)
    until(lambda: 0 < last_frame(sign)[0, 0, 0] < RED[0] - 20, "a dimmer frame")
    phone.press("Off")
    phone.see("The screen is off")
    assert sign.status()["state"] == "off"
    phone.press("Always on")
    sign.wait_scene("1.png")


def test_a_hidden_tab_fetches_nothing(phone, web, sign):
    phone.open(web)
    phone.see_color(LIVE, RED)
    phone.run("""
        window.requests = [];
        const fetchIt = fetch;
        window.fetch = (url, options) => requests.push(url) && fetchIt(url, options);
        window.hide = (hidden) => {
          Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
          document.dispatchEvent(new Event("visibilitychange"));
        };
        hide(true);
        requests.length = 0;""")
    sign.do("next", "--wait")
    # Longer than the pause between two pictures.
    phone.driver.execute_async_script("setTimeout(arguments[0], 1500)")
    assert phone.run("return requests") == []
    phone.run("hide(false)")
    phone.see_color(LIVE, GREEN)


def test_uploads_play_and_replace_nothing_unasked(phone, web, sign, slides, tmp_path):
    phone.open(web, "/slides")
    camera = solid(tmp_path / "phone/image.jpg", YELLOW)
    phone.pick_files("Add slides", camera, solid(tmp_path / f"phone/{MARKUP}.png", WHITE))
    phone.see("2 files added")
    phone.pick_files("Take a photo", solid(camera, BLACK))
    until(lambda: len(sign.slides()) == 6, "three more slides")
    assert {"image.jpg", "image 2.jpg", f"{MARKUP}.png"} < set(sign.slides())
    phone.see(MARKUP)
    phone.press(f"{MARKUP}.png")
    phone.finish("Show now")
    wait_color(sign, WHITE)
    sign.do("goto", "1.png", "--wait")

    (tmp_path / "Menu.docx").write_bytes(b"PK")
    phone.pick_files("Add slides", tmp_path / "Menu.docx")
    phone.see("Save it as a PDF")
    assert not (slides / "Menu.docx").exists()

    clash = solid(tmp_path / "phone/1.png", YELLOW)
    phone.pick_files("Add slides", clash)
    phone.press("Keep both")
    until(lambda: "1 2.png" in sign.slides(), "the second file")
    assert Image.open(slides / "1.png").getpixel((0, 0)) == RED
    phone.pick_files("Add slides", clash)
    phone.press("Replace")
    wait_color(sign, YELLOW)
    phone.see_color("[data-path='1.png'] img", YELLOW)


def test_a_drop_adds_files_and_a_full_disk_is_explained(desktop, web, sign, slides, tmp_path):
    desktop.open(web, "/slides")
    see_rows(desktop, "1.png", "2.png", "3.png")

    def drop(*paths):
        data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        for step in "dragEnter", "dragOver", "drop":
            desktop.cdp("Input.dispatchDragEvent", type=step, x=700, y=600, data=data)

    drop(solid(tmp_path / "album/5.png", WHITE).parent, solid(tmp_path / "4.png", YELLOW))
    wait_slides(sign, "1.png", "2.png", "3.png", "4.png", "5.png")
    desktop.find("album")

    # A file with no blocks, larger than the room that is left.
    with open(tmp_path / "film.mp4", "wb") as film:
        film.truncate(web.get("/api/slides?folder=").json["free"] + 10**9)
    drop(tmp_path / "film.mp4")
    desktop.see("storage is full")
    assert not list(slides.glob("*film*"))


def test_a_deletion_that_cannot_be_undone_is_asked_for_first(phone, web, slides):
    (slides / ".deleted").touch()
    phone.open(web, "/slides")
    phone.find("2.png").click()
    phone.find("Delete").click()
    phone.see("There is no undo")
    assert (slides / "2.png").exists()
    phone.find("Delete for good").click()
    see_rows(phone, "1.png", "3.png")
    assert not (slides / "2.png").exists()


def test_reordering_switching_off_and_deleting_by_keyboard(desktop, web, sign):
    desktop.open(web, "/slides")
    desktop.find("Reorder").send_keys(Keys.ENTER)
    desktop.find("Move 1.png later").send_keys(Keys.ENTER)
    see_rows(desktop, "2.png", "1.png", "3.png")
    assert desktop.focused == "Move 1.png later"
    desktop.keys(Keys.ENTER)
    desktop.see("1.png is now number 3")
    wait_slides(sign, "2.png", "3.png", "1.png")
    desktop.find("Done").send_keys(Keys.ENTER)
    assert desktop.focused == "Reorder"

    desktop.find("Play 1.png").send_keys(Keys.SPACE)
    wait_color(sign, GREEN)
    desktop.see("Switched off")
    assert desktop.focused == "Play 1.png"

    desktop.find("2.png").send_keys(Keys.ENTER)
    desktop.find("Delete").send_keys(Keys.ENTER)
    wait_color(sign, BLUE)
    desktop.find("Undo").send_keys(Keys.ENTER)
    see_rows(desktop, "2.png", "3.png", "1.png")
    wait_slides(sign, "2.png", "3.png")


def test_dragging_selecting_moving_and_renaming(desktop, web, sign, slides):
    solid(slides / "old/4.png", WHITE)
    desktop.open(web, "/slides")
    desktop.press("Reorder")
    see_rows(desktop, "1.png", "2.png", "3.png")
    desktop.run("""const rows = document.querySelectorAll(".slide");
        rows[2].dispatchEvent(new DragEvent("dragstart", {bubbles: true}));
        rows[0].dispatchEvent(new DragEvent("drop", {bubbles: true}));""")
    wait_slides(sign, "3.png", "1.png", "2.png", "4.png")
    desktop.choose("Order", "Shuffled")
    desktop.see("Moving one ends the shuffling")
    desktop.press("Move 1.png later")
    desktop.see("now play in your own order")
    desktop.choose("Order", "By name")
    wait_slides(sign, "1.png", "2.png", "3.png", "4.png")
    desktop.press("Done")

    assert web.post("/api/files/set", {"paths": ["1.png"], "set": {"fit": "cover"}}).status == 200
    desktop.press("Select")
    desktop.press("1.png")
    desktop.press("2.png")
    desktop.press("Settings of the selected slides")
    desktop.until(lambda: desktop.chosen(FIT) == "Different for each", "mixed values")
    desktop.choose("Show for", "1 hour")
    desktop.finish("Save")
    assert own_keys(web, "1.png") == {"fit": "cover", "hold": "3600s"}
    assert own_keys(web, "2.png") == {"hold": "3600s"}
    desktop.press("Move")
    desktop.find("To the folder")
    desktop.finish("Move")
    wait_slides(sign, "3.png", "1.png", "2.png", "4.png")
    desktop.press("Done")

    desktop.press("old")
    see_rows(desktop, "1.png", "2.png", "4.png")
    desktop.press("4.png")
    desktop.press("Rename")
    desktop.type("Name", "0" + Keys.ENTER)
    see_rows(desktop, "0.png", "1.png", "2.png")
    desktop.press("Folder settings")
    desktop.press("Rename this folder")
    desktop.type("Name", "new" + Keys.ENTER)
    desktop.until(lambda: desktop.texts("h1") == ["new"], "new name")
    see_rows(desktop, "0.png", "1.png", "2.png")
    desktop.press("Folder settings")
    desktop.press("Delete")
    desktop.see("Everything in it")
    desktop.finish("Delete")
    wait_slides(sign, "3.png")
    wait_color(sign, BLUE)
    desktop.press("Undo")
    wait_slides(sign, "3.png", "0.png", "1.png", "2.png")


def test_two_people_edit_one_slide_and_lose_nothing(phone, web, sign, slides):
    solid(slides / "1.png", RED, (54, 54))
    wait_pixel(sign, 0, 0, BLACK)
    phone.open(web, "/slides")
    phone.press("1.png")
    phone.choose(FIT, "Fill the screen, and crop")
    theirs = {"hold": "3600s", "fit": "blur", "volume": "50%"}
    assert web.post("/api/files/set", {"paths": ["1.png"], "set": theirs}).status == 200
    phone.until(lambda: phone.chosen("Show for") == "1 hour", "the other person's change")
    phone.finish("Save")
    wait_color(sign, RED)
    assert own_keys(web, "1.png") == {**theirs, "fit": "cover"}

    phone.press("1.png")
    phone.press("Sunday")
    phone.press("Only between certain dates")
    phone.put("First day", "2021-02-01")
    phone.put("Last day", "2021-01-31")
    phone.press("Save")
    phone.see("last day is before the first")
    phone.put("First day", "2021-01-31")
    phone.press("Save")
    phone.see("None of the chosen days")
    phone.put("First day", "2021-01-01")
    phone.finish("Save")
    wait_color(sign, GREEN)
    phone.see("Its last day has passed")
    assert own_keys(web, "1.png")["days"] == "mon,tue,wed,thu,fri,sat"
    (slides / "slides.ini").write_text(
        "[1.png]\ndates = 2091-01-01..\n[2.png]\ndates = 2091-01-01\ndays = sun\n")
    phone.see("Not now · From 1 Jan 2091")
    phone.see("Never plays")


def test_a_file_that_cannot_play_says_why(phone, web, sign, slides):
    pdfs.put(slides / "1b.pdf", pdfs.locked())
    pdfs.put(slides / "1c.pptx", b"PK\3\4" + bytes(26) + b"ppt/slides" + bytes(range(256)))
    phone.open(web, "/slides")
    phone.see("locked with a password")
    phone.see("Save it as a PDF")
    sign.ini.write_text(INI + "exclude = 3.png\n")
    sign.do("reload")
    phone.see("Whoever installed the sign has left it out.")
    until(lambda: sign.do("next", "--wait") and sign.status()["problems"], "a problem")
    phone.press("Now")
    phone.see("does not play properly")
    phone.press("Find it")
    phone.press("1b.pdf")
    phone.finish("Delete")
    until(lambda: not (slides / "1b.pdf").exists(), "the file to go")


def test_a_folder_is_a_playlist_with_times(phone, web, sign, tmp_path):
    phone.open(web, "/slides")
    phone.press("New folder")
    phone.type("Name", "Café [lunch]" + Keys.ENTER)
    phone.see("No slides yet")
    phone.pick_files("Add slides", solid(tmp_path / "soup.png", YELLOW))
    see_rows(phone, "soup.png")
    assert sign.slides() == ["1.png", "2.png", "3.png"]
    phone.press("Play now")
    wait_color(sign, YELLOW)
    phone.press("Schedule")
    phone.press("Follow the schedule")
    wait_color(sign, RED)

    # These hours wrap past midnight, and leave out only an hour on the far side of the clock.
    now = datetime.datetime.fromisoformat(sign.status()["local_time"])
    start, end = (f"{(now.hour + hours) % 24:02}:00" for hours in (13, 12))
    phone.press("Add playing times")
    phone.choose("Folder", "Café [lunch]")
    phone.put("From", start)
    phone.put("Until", end)
    phone.finish("Add")
    wait_color(sign, YELLOW)
    today = phone.run("return document.querySelector('.today .bar').ariaLabel")
    assert f"Main slides, {int(end[:2])}:00 to {int(start[:2])}:00" in today

    phone.press("Add off times")
    phone.put("From", end)
    phone.put("Until", start)
    phone.finish("Add")
    phone.see(f"Every day · {int(end[:2])}:00 to {int(start[:2])}:00")

    # The later entry wins, so one that is brought back has to return to its place.
    phone.press("Play Café [lunch]")
    phone.finish("Delete")
    wait_color(sign, RED)
    phone.press("Undo")
    phone.until(lambda: phone.texts(".rows strong") == ["Play Café [lunch]", "Screen off"], "undo")

    phone.go("/slides/Café [lunch]")
    phone.press("Folder settings")
    phone.press("Delete")
    phone.see("Everything in it")
    phone.finish("Delete")
    wait_color(sign, RED)
    phone.press("Undo")
    phone.see("Brought back")
    wait_slides(sign, "soup.png")
    wait_color(sign, YELLOW)


def test_new_times_take_the_place_that_an_owner_expects(phone, web, sign, slides):
    solid(slides / "lunch/soup.png", YELLOW)
    (slides / "later").mkdir()
    today = datetime.datetime.fromisoformat(sign.status()["local_time"])
    closed = (today + datetime.timedelta(days=3)).strftime("%A")
    edit = {"kind": "schedule", "name": "shut", "create": True,
            "set": {"power": "off", "days": closed}}
    assert web.post("/api/settings", {"edits": [edit]}).status == 200

    def see_day(offset, text):
        script = "return document.querySelectorAll('.week .bar')[arguments[0]].ariaLabel"
        phone.until(lambda: text in phone.run(script, offset), text)

    phone.open(web, "/schedule")
    phone.press("Add playing times")
    phone.choose("Folder", "lunch")
    phone.finish("Add")
    phone.see("Gives way to “Screen off”")
    see_day(3, "Screen off, all day")
    see_day(2, "lunch, 9:00 to 12:00")
    phone.press("Play lunch")
    phone.press("Let these times win where others overlap")
    phone.finish("Save")
    see_day(3, "lunch, 9:00 to 12:00")

    # An all-day entry would hide the shorter ones if it went last.
    phone.press("Add playing times")
    phone.choose("Folder", "later")
    phone.press("Only at certain times")
    phone.finish("Add")
    phone.see("This folder has no slides yet")
    assert phone.texts(".rows strong") == ["Play later", "Screen off", "Play lunch"]
    see_day(2, "Main slides, 0:00 to 9:00; lunch")


def test_a_transition_is_picked_and_a_mask_uploaded(desktop, web, sign, tmp_path):
    desktop.open(web, "/transitions")
    desktop.until(lambda: desktop.color(".choice img"), "a preview")
    mask = Image.linear_gradient("L").resize(SIZE)
    mask.save(tmp_path / "Fade.png")
    desktop.pick_files("Add a pattern", tmp_path / "Fade.png")
    desktop.press("Fade 2")
    desktop.see("now use “Fade 2”")
    before = len(sign.frames())
    desktop.press("Try it on the sign")
    wait_color(sign, GREEN)
    # The top is dark in the mask, so it changes first.
    assert any(tuple(pixels[0, 0]) == GREEN and tuple(pixels[-1, 0]) == RED
               for _, pixels in sign.frames()[before:])

    desktop.press("Slides")
    desktop.press("1.png")
    desktop.press("Transition")
    desktop.finish("Fade 2")
    desktop.finish("Save")
    assert own_keys(web, "1.png") == {"transition": "fade-2"}

    desktop.press("Transitions")
    desktop.press("Remove Fade 2")
    desktop.finish("Remove")
    desktop.see_gone("Fade 2")
    assert own_keys(web, "1.png") == {}


def test_a_message_and_an_alert_are_previewed_shown_and_ended(phone, web, sign):
    phone.open(web, "/message")
    phone.type("Words", f"--hold {MARKUP}")
    phone.press("Blue")
    phone.see_color(LIVE, (0x17, 0x3f, 0x7a), 0, 0)
    assert color_of(last_frame(sign)) == RED
    phone.press("Show message")
    wait_pixel(sign, 0, 0, (0x17, 0x3f, 0x7a))
    assert sign.status()["text"] == f"--hold {MARKUP}"
    phone.see(MARKUP)
    phone.press("End message")
    wait_color(sign, RED)

    sign.do("power", "off")
    phone.press("Urgent alert")
    phone.press("Please leave the building")
    phone.press("Show alert now")
    wait_pixel(sign, 0, 0, (0xc4, 0x20, 0x1b))
    phone.press("Slides")
    phone.press("2.png")
    phone.press("Show now")
    phone.see("An alert is on the screen. End it first.")
    phone.finish("Cancel")
    phone.press("End alert")
    sign.wait_status(lambda status: status["state"] == "off")


def test_overlays_are_added_moved_and_hidden(desktop, web, sign, slides, tmp_path):
    def wait_logos(*names):
        until(lambda: os.listdir(slides / ".logos") == list(names), f"the logos {names}")

    desktop.open(web, "/overlays")
    desktop.press("Add a logo")
    desktop.pick_files("Choose a picture", solid(tmp_path / "wrong.png", BLUE, (40, 40)))
    desktop.see_color(".logo img", BLUE)
    desktop.pick_files("Choose a picture", solid(tmp_path / "logo.png", WHITE, (40, 40)))
    desktop.see_color(".logo img", WHITE)
    desktop.put("Height", 40)
    desktop.finish("Add")
    wait_pixel(sign, 85, 10, WHITE)
    desktop.press("Logo")
    desktop.press("Bottom left")
    desktop.finish("Save")
    wait_pixel(sign, 10, 44, WHITE)
    desktop.press("Show logo: logo.png · Bottom left")
    wait_color(sign, RED)
    wait_logos("logo.png")
    desktop.press("Logo")
    desktop.finish("Delete")
    desktop.press("Undo")
    desktop.press("Logo")
    desktop.finish("Delete")
    desktop.press("Dismiss")
    wait_logos()

    desktop.press("Add a ticker")
    desktop.type("Words", "Soup; #1 today")
    desktop.choose("Colours", "White on blue")
    desktop.put("Height", 25)
    desktop.finish("Add")
    wait_pixel(sign, 0, 53, (0x17, 0x3f, 0x7a))
    desktop.see("Soup; #1 today")
    desktop.press("Add a clock")
    desktop.finish("Add")
    until(lambda: color_of(last_frame(sign)[:12, :30]) is None, "the clock")


def test_settings_act_at_once_and_fixed_ones_say_so(phone, web, sign, slides, tmp_path):
    sign.ini.write_text(INI + "fit = stretch\n[schedule closed]\npower = off\ndates = 2021-01-01\n")
    phone.open(web, "/settings")
    phone.find("Margin")
    sign.do("reload")
    phone.see("Fixed by whoever installed the sign")
    assert not phone.find(FIT).is_enabled()
    phone.choose("Colour beside the slides", "White")
    phone.put("Margin", 10)
    wait_pixel(sign, 0, 0, WHITE)
    phone.choose("Turn the picture", "A quarter to the right")
    sign.wait_status(lambda status: status["display"]["rotate"] == 90)
    phone.choose("Show each for", "Another time…")
    phone.type("Seconds", "0.3" + Keys.TAB)
    wait_pixel(sign, 48, 27, BLUE)
    assert "motion" not in (tmp_path / "lumad-web.ini").read_text()

    phone.press("Schedule")
    phone.see("Fixed by whoever installed the sign")
    assert phone.texts("button.row") == []

    phone.press("Slides")
    phone.find("1.png")
    assert "somewhere else" not in phone.text
    sign.ini.write_text(f"[playlist main]\nslide = {solid(tmp_path / 'stick/a.png', RED).parent}\n")
    sign.do("reload")
    phone.see("plays its slides from somewhere else")


def test_passwords_devices_and_tokens(desktop, web):
    other = {"headers": {"Cookie": web.login()}, "token": False}
    desktop.open(web, "/settings")
    desktop.press("Sign out Unknown device")
    until(lambda: web.get("/api/sessions", **other).status == 401, "that session to end")

    desktop.press("New token")
    desktop.type("What is it for?", "till" + Keys.ENTER)
    token = desktop.find("Token").get_attribute("value")
    assert web.get("/metrics", token=token).status == 200
    desktop.finish("Done")
    desktop.press("Remove till")
    desktop.finish("Remove")
    assert web.get("/metrics", token=token).status == 401

    desktop.press("Change the password")
    desktop.type("Present password", PASSWORD)
    desktop.type("New password", "another horse")
    desktop.finish("Change password")
    assert web.login("another horse")


def test_typed_words_outlast_a_lost_server_daemon_and_session(phone, web, sign, start):
    phone.open(web, "/message")
    phone.type("Words", "Back soon")
    web.stop()
    phone.see("Cannot reach the sign")
    phone.press("Show message")
    phone.see("The sign did not answer")
    sign.stop()
    web.start()
    phone.see("player is not running")
    again = start(ini=INI, record=True, socket_path=sign.socket)
    phone.see("Playing")

    web.admin("--set-password", input="another horse")
    phone.type("Password", "another horse" + Keys.ENTER)
    phone.press("Show message")
    wait_pixel(again, 0, 0, (0x0c, 0x6b, 0x5e))
    assert again.status()["text"] == "Back soon"


def test_only_one_page_of_a_huge_folder_is_fetched(phone, web, sign, slides, tmp_path):
    many = tmp_path / "many"
    many.mkdir()
    for number in range(20_000):
        os.link(slides / "2.png", many / f"{number}.png")
    many.rename(slides / "many")
    phone.open(web, "/slides/many")
    phone.see("20,000 files")
    phone.see_color(".slide img", GREEN)
    assert len(phone.texts(".slide")) == 60
    urls = [urllib.parse.urlsplit(entry["name"]).path for entry in phone.fetched()]
    assert sum(url.startswith("/api/thumbnails") for url in urls) < 20
    phone.put("Page", 334)
    phone.see("19999.png")
    phone.type("Find a slide", "12345")
    see_rows(phone, "12345.png")


@pytest.mark.parametrize("size", [(320, 568), DESKTOP], ids=["small phone", "desktop"])
def test_every_view_fits_and_every_control_has_a_name(chromium, web, slides, size):
    solid(slides / f"{'long' * 40}.png", WHITE)
    with visiting(chromium, size) as browser:
        browser.open(web)
        for view, opener in [("now", "Next slide"), ("slides", "1.png"), ("message", "Blue"),
                             ("schedule", "Add off times"), ("transitions", "Fade"),
                             ("overlays", "Add a clock"), ("settings", "Change the password")]:
            browser.go(f"/{view}")
            browser.find(opener)
            assert browser.faults() == [], view
            browser.press(opener)
            assert browser.faults() == [], opener
