"""Alerts, `clear`, and messages that nobody can see."""
import datetime

import pytest

from signs import BLUE, GREEN, RED, WHITE, color_of, solid, until

TWO = """
[display left]
[display right]
[playlist main]
slide = slides
hold = forever
transition = cut
"""
LEFT, RIGHT = ("--display", "left"), ("--display", "right")


@pytest.fixture
def fire(tmp_path):
    return solid(tmp_path / "fire.png", WHITE)


def colors(sign, skip=0):
    return [color_of(pixels) for _, pixels in sign.frames()[skip:]]


def test_an_alert_wakes_the_screen_and_clear_darkens_it_again(sign, fire):
    sign.do("power", "off")
    sign.wait_status(lambda status: status["state"] == "off")
    before = len(sign.frames())
    assert sign.do("show", fire, "--alert") == {"ok": True}
    assert colors(sign, before) == [WHITE]
    status = sign.status()
    assert (status["state"], status["alert"], status["power"]) == ("showing", True, "off")
    assert "stays on" in sign.do("power", "off")["warnings"][0]
    assert sign.color() == WHITE
    sign.do("clear", "--wait")
    assert (sign.status()["state"], sign.status()["alert"]) == ("off", False)
    sign.do("power", "on")
    sign.wait_scene("1.png")
    assert colors(sign, before) == [WHITE, RED]


def test_an_alert_cuts_through_a_transition_and_a_full_queue(sign, fire):
    events, waiter = sign.events(), sign.connect()
    sign.do("next", "--duration", "1h")
    events.wait("transition-start")
    waiter.send("next", "--wait")
    sign.wait_status(lambda status: status["queued"] == 1)
    for _ in range(15):
        sign.do("next")
    sign.do("show", fire, "--alert")
    assert colors(sign)[-1] == WHITE and sign.status()["queued"] == 0
    assert "alert" in waiter.read()["error"]
    assert events.wait("state", alert=True)
    assert BLUE not in colors(sign)


def test_only_clear_or_another_alert_ends_an_alert(start, slides, fire):
    sign = start(slides, "--hold", "50ms", "--transition", "cut")
    sign.do("cover", "--wait")
    sign.do("show", fire, "--alert")
    assert sign.status()["remaining_ms"] is None
    for words in (["next", "--now"], ["prev"], ["goto", 1], ["play"], ["cover"], ["text", "Hi"],
                  ["show", slides / "1.png", "--hold", "forever"], ["release"]):
        assert "an alert is up" in sign.refuse(*words)
    sign.do("reload")
    assert sign.color() == WHITE
    sign.do("text", "Leave", "now", "--alert", "--background", "red")
    status = sign.status()
    assert (status["alert"], status["kind"], status["text"]) == (True, "text", "Leave now")
    sign.do("clear")
    sign.do("goto", 2, "--hold", "forever", "--wait")
    status = sign.status()
    assert (status["alert"], status["kind"], status["text"]) == (False, "picture", None)


def test_an_alert_with_a_hold_ends_even_while_paused(sign, fire):
    sign.do("pause")
    sign.do("show", fire, "--alert", "--hold", "300ms")
    sign.wait_scene("1.png")
    assert WHITE in colors(sign) and not sign.status()["alert"]


def test_an_alert_that_cannot_show_is_refused_and_changes_nothing(sign, fire, tmp_path):
    sign.do("release")
    assert "lent" in sign.refuse("show", fire, "--alert")
    sign.do("acquire")
    sign.wait_scene("1.png")
    sign.do("show", fire, "--alert")
    assert "gone.png" in sign.refuse("show", tmp_path / "gone.png", "--alert")
    assert sign.status()["alert"] and sign.color() == WHITE
    sign.do("clear", "--wait")
    sign.do("power", "off")
    assert "gone.png" in sign.refuse("show", tmp_path / "gone.png", "--alert")
    assert "gone.png" in sign.refuse("show", tmp_path / "gone.png", "--alert", "--after", "1h")
    assert sign.status()["state"] == "off" and not sign.do("cues")["cues"]


def test_an_alert_on_one_display_leaves_the_other_free(start, slides, fire):
    sign = start(ini=TWO)
    sign.do("show", fire, "--alert", *LEFT)
    assert "alert" in sign.refuse("next")
    sign.do("next", "--wait", *RIGHT)
    assert (sign.color(*LEFT), sign.color(*RIGHT)) == (WHITE, GREEN)
    sign.do("clear", "--wait")
    assert (sign.color(*LEFT), sign.color(*RIGHT)) == (RED, GREEN)


def test_clear_ends_a_message_and_is_harmless_without_one(sign, fire):
    sign.do("next", "--wait")
    sign.do("show", fire, "--hold", "forever", "--wait")
    for _ in range(2):
        sign.do("clear", "--wait")
        assert sign.color() == GREEN


@pytest.mark.parametrize("leave, back, cause", [(["power", "off"], ["power", "on"], "off"),
                                                (["release"], ["acquire"], "lent")])
def test_a_message_in_the_dark_says_so_and_lapses(sign, fire, leave, back, cause):
    assert "seen" not in sign.do("show", fire, "--hold", "2s", "--wait")
    sign.do(*leave)
    until(lambda: sign.scene() == "1.png")
    before = len(sign.frames())
    reply = sign.do("show", fire, "--hold", "200ms", "--wait")
    assert reply["seen"] is False and cause in reply["warnings"][0]
    until(lambda: sign.scene() == "1.png")
    sign.do(*back)
    sign.wait_scene("1.png")
    assert colors(sign, before) == [RED]


def test_status_says_why_this_is_on_the_screen_and_what_time_it_is(start, slides, fire):
    sign = start(slides, "--hold", "forever", "--transition", "cut", env={"TZ": "EAST-5:30"})
    assert (sign.status()["role"], sign.status()["chosen"]) == ("slide", None)
    sign.do("play", "command-line", "--wait")
    sign.do("show", fire, "--wait")
    assert (sign.status()["role"], sign.status()["chosen"]) == ("message", "command-line")

    before = datetime.datetime.now(datetime.timezone.utc).replace(microsecond=0)
    told = datetime.datetime.fromisoformat(sign.status()["local_time"] + "+05:30")
    assert before <= told <= datetime.datetime.now(datetime.timezone.utc)
