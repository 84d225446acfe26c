"""The page as a whole: getting in, the remote control, messages, and lost connections."""
import pytest
from selenium.webdriver.common.keys import Keys

from browsers import DESKTOP, PHONE
from pages import INI, LIVE, MARKUP, last_frame, visiting, wait_color, wait_pixel
from signs import GREEN, RED, WHITE, color_of, solid, until
from webs import PASSWORD, Web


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
    code = [entry["name"] for entry in own if "/style/" not in entry["name"]]
    assert any("views/now" in name for name in code)
    assert not any("views/slides" in name for name in code)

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
