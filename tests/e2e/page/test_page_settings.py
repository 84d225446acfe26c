"""The views that edit lumad-web.ini: the schedule, transitions, overlays and settings."""
import datetime
import os

from PIL import Image
from selenium.webdriver.common.keys import Keys

from pages import (FIT, INI, YELLOW, last_frame, own_keys, see_rows, wait_color, wait_pixel,
                   wait_slides)
from signs import BLUE, GREEN, RED, SIZE, WHITE, color_of, solid, until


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
    desktop.press("Add words")
    desktop.type("Words", "Welcome")
    desktop.finish("Add")
    desktop.see("Welcome · Top")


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
