"""lumad-mqtt's entities for Home Assistant, with their templates run through Jinja."""
import io
import json
import shutil

import numpy
import pytest
from PIL import Image

from signs import BLUE, BUILD, GREEN, RED, WHITE, solid

brokers = pytest.importorskip("brokers")
sandbox = pytest.importorskip("jinja2.sandbox")
pytestmark = pytest.mark.skipif(not brokers.MOSQUITTO or not (BUILD / "lumad-mqtt").exists(),
                                reason="needs mosquitto, and a build with the mqtt feature")

INI = "[playlist main]\nslide = slides\nhold = forever\ntransition = cut\n"


@pytest.fixture
def sign(start, slides):
    return start(ini=INI)


def render(template, **variables):
    return sandbox.ImmutableSandboxedEnvironment().from_string(template).render(**variables).strip()


# From Home Assistant's pages on each kind of MQTT entity: required, and optional.
COMMON = {"component", "name", "unique_id", "device", "origin", "availability_topic", "icon"}
FIELDS = {
    "button": ({"command_topic"}, {"payload_press"}),
    "switch": ({"command_topic"}, {"state_topic", "value_template", "payload_on", "payload_off"}),
    "select": ({"command_topic", "options"}, {"state_topic", "value_template", "command_template"}),
    "number": ({"command_topic"}, {"state_topic", "value_template", "command_template",
                                   "unit_of_measurement"}),
    "sensor": ({"state_topic"}, {"value_template"}),
    "notify": ({"command_topic"}, {"command_template"}),
    "binary_sensor": ({"state_topic"}, {"value_template", "device_class", "json_attributes_topic",
                                        "json_attributes_template"}),
}


def test_home_assistant(site, start, slides, tmp_path):
    odd, endless = '--é "a" {{ 7 * 7 }} \\ +/#x', "p" * 256
    deep = solid(tmp_path / ("d" * 200) / ("f" * 200 + ".png"), WHITE)
    sign = start(ini=f"{INI}[playlist {odd}]\nslide = {deep}\ntransition = cut\n"
                     f"[playlist {endless}]\nslide = slides\n")
    bridge = site.join(sign, name='Café "{{ 1 }}"')
    entities = site.client.entities()
    assert len(entities) == brokers.ENTITIES
    assert len({entity["unique_id"] for entity in entities.values()}) == len(entities)
    for entity in entities.values():
        required, optional = FIELDS[entity["component"]]
        assert required <= entity.keys() <= required | optional | COMMON
        assert entity["availability_topic"] == bridge.topic("availability")
        assert entity["device"] == entities["next"]["device"]
        assert entity["device"]["name"] == bridge.name and entity["device"]["identifiers"]

    def send(key, payload):
        site.client.seen.clear()
        site.client.send(entities[key]["command_topic"], payload)
        assert site.client.take(bridge.topic("reply"))["ok"]

    def shows(key, state):
        entity = entities[key]
        site.client.take(entity["state_topic"],
                         lambda now: render(entity["value_template"], value_json=now) == state)

    for key, slide in ("next", "2.png"), ("previous", "1.png"):
        send(key, entities[key]["payload_press"])
        shows("scene", str(slides / slide))
    for key, field, on in [("pause", "paused", True), ("pause", "paused", False),
                           ("power", "power", False), ("power", "power", True)]:
        payload = entities[key]["payload_on" if on else "payload_off"]
        send(key, payload)
        shows(key, payload)
        assert (sign.status()[field] in (True, "on")) == on
    send("power-auto", entities["power-auto"]["payload_press"])
    assert sign.status()["power"] == "auto"
    send("brightness", render(entities["brightness"]["command_template"], value=30.0))
    shows("brightness", "30")
    send("brightness-auto", entities["brightness-auto"]["payload_press"])
    shows("brightness", "100")

    for key, state in ("message", "OFF"), ("alert", "ON"):
        send(key, render(entities[key]["command_template"], value=odd))
        sign.wait_status(lambda now: now["text"] == odd)
        shows("alerting", state)
    send("clear", entities["clear"]["payload_press"])
    shows("alerting", "OFF")

    select = entities["playlist"]
    assert select["options"] == ["main", odd]
    for key, state in ("playlist", odd), ("scene", str(deep)[-255:]):
        send("playlist", render(select["command_template"], value=odd))
        shows(key, state)
        send("playlist-auto", entities["playlist-auto"]["payload_press"])
        shows("scene", str(slides / "1.png"))
    assert render(select["value_template"], value_json={"playlist": endless}) == "None"
    assert render(entities["scene"]["value_template"], value_json={"scene": None}) == "None"


def test_the_problem_sensor(site, sign, slides):
    bridge = site.join(sign)
    sensor = site.client.entities()["problem"]
    assert sensor["device_class"] == "problem"
    assert sensor["state_topic"] == sensor["json_attributes_topic"] == bridge.topic("status")
    assert render(sensor["value_template"], value_json=site.status(bridge, health="ok")) == "OFF"
    shutil.rmtree(slides)
    status = site.status(bridge, health="failing")
    assert render(sensor["value_template"], value_json=status) == "ON"
    attributes = json.loads(render(sensor["json_attributes_template"], value_json=status))
    assert attributes["health"] == "failing" and attributes["problems"] == status["problems"] != []


def test_the_picture_is_published_only_while_it_is_allowed(site, start, slides):
    halves = numpy.zeros((720, 1280, 3), numpy.uint8)
    halves[:, :640], halves[:, 640:] = RED, BLUE
    Image.fromarray(halves).save(slides / "1.png")
    sign = start(ini=INI + "fit = cover\n", mode="1280x720@60")
    bridge = site.join(sign, "--screenshot", "--screenshot-interval", "1s")
    entity = site.client.entities()["screen"]
    assert entity["component"] == "image" and entity["content_type"] == "image/jpeg"

    def picture(left, right):
        def matches(jpeg):
            pixels = numpy.asarray(Image.open(io.BytesIO(jpeg), formats=["JPEG"])).astype(int)
            return abs(pixels[:, 0] - left).max() < 4 and abs(pixels[:, -1] - right).max() < 4
        return Image.open(io.BytesIO(site.client.take(entity["image_topic"], matches)))

    assert picture(RED, BLUE).size == (640, 360)
    sign.do("next")
    picture(GREEN, GREEN)
    assert "restricted" in site.ask(bridge, "screenshot")["error"]
    sign.do("power", "off")
    picture(0, 0)
    sign.do("power", "auto")
    picture(GREEN, GREEN)
    assert site.broker.client("lumad/#").take(entity["image_topic"])

    bridge.stop()
    site.client.seen.clear()
    site.wait(bridge, "offline")
    assert site.ask(site.join(sign), "next --wait")["ok"]
    late = site.broker.client("lumad/#", "homeassistant/#")
    assert "screen" not in late.entities()
    assert entity["image_topic"] not in [message.topic for message in late.seen]


def test_discovery_is_repeated_when_it_matters(site, sign):
    bridge = site.join(sign)
    first = site.client.entities()
    site.client.send("homeassistant/status", "offline")
    assert site.ask(bridge, "next --wait")["ok"]
    assert site.client.entities() == {}
    site.client.send("homeassistant/status", "online")
    site.wait(bridge, "online")
    assert site.client.entities() == first
    sign.ini.write_text(INI + "[playlist more]\nslide = slides\n")
    sign.do("reload")
    site.status(bridge, playlists=["main", "more"])
    assert site.client.entities()["playlist"]["options"] == ["main", "more"]

    site.join(sign, "--discovery=no", name="quiet")
    assert site.client.entities() == {}
