"""The page's list of slides: uploads, their order and their settings."""
import os
import urllib.parse

from PIL import Image
from selenium.webdriver.common.keys import Keys

import pdfs
from pages import (BLACK, FIT, INI, MARKUP, YELLOW, own_keys, see_rows, wait_color, wait_pixel,
                   wait_slides)
from signs import BLUE, GREEN, RED, WHITE, solid, until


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
    phone.pick_files("Add slides", (tmp_path / "Menu.docx").rename(tmp_path / "Photos.zip"))
    phone.see("Unpack it")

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


def test_two_people_untick_different_days(phone, web, sign):
    phone.open(web, "/slides")
    phone.press("2.png")
    phone.press("Monday")
    theirs = {"days": "sun-fri", "hold": "3600s"}
    assert web.post("/api/files/set", {"paths": ["2.png"], "set": theirs}).status == 200
    phone.until(lambda: phone.chosen("Show for") == "1 hour", "the other person's change")
    phone.finish("Save")
    assert own_keys(web, "2.png")["days"] == "tue,wed,thu,fri,sun"


def test_saving_mends_a_hand_written_mistake_that_keeps_a_slide_out(phone, web, sign, slides):
    (slides / "slides.ini").write_text(
        "[2.png]\n; ours\nexpires = 2020-01-01\nfit = cover\nDay = evry Friday\nenabled = nope\n")
    wait_slides(sign, "1.png", "3.png")
    phone.open(web, "/now")
    phone.see("Line 3 of the hand-written slide settings has a mistake")
    phone.press("Go to Slides")
    phone.press("2.png")
    phone.see("replaces “expires = 2020-01-01” and “days = evry Friday” and “enabled = nope”")
    phone.finish("Save")
    wait_slides(sign, "1.png", "2.png", "3.png")
    assert (slides / "slides.ini").read_text() == "[2.png]\n; ours\nfit = cover\n"


def test_a_folders_settings_show_the_dates_from_the_folder_above(phone, web, sign, slides):
    (slides / "slides.ini").write_text("[xmas]\ndates = 2020-12-01..2020-12-26\n")
    solid(slides / "xmas/4.png", WHITE)
    phone.open(web, "/slides/xmas")
    phone.press("Folder settings")
    assert phone.find("Last day").get_attribute("value") == "2020-12-26"
    phone.press("Only between certain dates")
    phone.finish("Save")
    until(lambda: sign.ask("goto", "4.png")["ok"], "the slide to be in its dates")
    wait_color(sign, WHITE)


def test_it_says_if_the_sign_plays_another_folder(phone, web, sign, tmp_path):
    phone.open(web, "/slides")
    see_rows(phone, "1.png", "2.png", "3.png")
    assert not any("somewhere else" in text for text in phone.texts(".view"))
    solid(tmp_path / "other/4.png", WHITE)
    sign.ini.write_text("[playlist main]\nslide = other\n")
    sign.do("reload")
    wait_color(sign, WHITE)
    phone.see("The sign plays its slides from somewhere else")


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
