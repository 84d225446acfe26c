"""lumad-web before it has a password: the code on the fallback screen, and the way to the page."""
import contextlib
import io
import json
import shutil
import subprocess

import pytest
from PIL import Image

from signs import BUILD, PATIENCE, RED, color_of, solid, until
from webs import PASSWORD, Web

pytestmark = pytest.mark.skipif(not shutil.which("zbarimg"), reason="needs zbar-tools")

INI = ("[daemon]\nstate-file = state\nplay-log = plays\n"
       "[playlist main]\nslide = slides\ntransition = cut\n")


@pytest.fixture
def blank(start, tmp_path):
    """Starts a sign that has no slides."""
    (tmp_path / "slides").mkdir()
    return lambda mode="480x270@5", **options: start(ini=INI, mode=mode, record=True, **options)


def link_on(sign):
    """What a camera reads from the last frame that was presented."""
    picture = sign.folder / "frame.png"
    Image.fromarray(sign.frames()[-1][1]).save(picture)
    return subprocess.run(["zbarimg", "-q", "--raw", "--nodbus", picture], capture_output=True,
                          text=True).stdout.strip()


def await_link(sign, link):
    checked = None

    def shown():
        nonlocal checked
        size, before = sign.recording.stat().st_size, checked
        checked = size
        return size != before and link_on(sign) == link

    until(shown, f"the QR code of {link!r}")


def link_of(web, url=None):
    return f"{url or web.url}/#code={web.code.replace(' ', '')}"


def test_only_the_code_on_the_screen_sets_the_password(blank, tmp_path):
    sign = blank()
    events = sign.events()
    with Web(sign, tmp_path / "slides", password=None) as web:

        def set_up(code, password=PASSWORD):
            return web.post("/api/setup", {"code": code, "password": password}, token=False)

        await_link(sign, link_of(web))
        assert web.get("/api/session", token=False).json["needs_setup"]
        assert web.post("/api/login", {"password": ""}, token=False).status == 409
        for wrong in "", None, web.code[:-1], web.code + "0":
            assert set_up(wrong).status == 403
        assert set_up(web.code, "short").status == 400

        told = json.dumps([sign.do(word) for word in ("status", "health", "list", "settings")])
        cookie = set_up(link_on(sign).partition("=")[2]).headers["Set-Cookie"].partition(";")[0]
        assert web.post("/api/command", "status", token=False,
                        headers={"Cookie": cookie}).json["ok"]
        assert set_up(web.code, "another password").status == 409
        assert web.login(PASSWORD)
        await_link(sign, f"{web.url}/#/slides")

        sign.do("reload")
        while (event := events.read())["event"] != "reloaded":
            told += json.dumps(event)
        sign.stop()
        told += sign.log + web.log + "".join(
            path.read_text(errors="replace") for pattern in ("state*", "plays")
            for path in tmp_path.glob(pattern))
        assert web.code not in told and web.code.replace(" ", "") not in told


def test_the_code_follows_restarts_and_gives_way_to_slides(blank, tmp_path):
    with Web(tmp_path / "socket", tmp_path / "slides", password=None) as web:
        for mode in "480x270@5", "270x480@5":
            sign = blank(mode, socket_path=tmp_path / "socket")
            await_link(sign, link_of(web))
            if mode.startswith("480"):
                sign.stop()
        assert "another program" in sign.refuse("notice", "Hello")
        assert "restricted" in web.post("/api/command", "notice Hello").json["error"]
        web.stop()
        await_link(sign, "")
        first = web.code
        web.start(needs_setup=True)
        assert web.code != first
        await_link(sign, link_of(web))
        solid(tmp_path / "slides/red.png", RED, (270, 480))
        sign.wait_scene("red.png")
        assert color_of(sign.frames()[-1][1]) == RED
        assert "notice" not in sign.do("screenshot")


def test_the_address_shows_only_until_there_are_slides(blank, tmp_path):
    """One that is switched off counts: that sign is in use, and the public may be looking."""
    sign = blank()
    with Web(sign, tmp_path / "slides") as web:
        await_link(sign, f"{web.url}/#/slides")
        (tmp_path / "slides/slides.ini").write_text("[red.png]\nenabled = no\n")
        solid(tmp_path / "slides/red.png", RED)
        await_link(sign, "")


def test_mqtt_publishes_no_picture_of_the_code(blank, tmp_path):
    brokers = pytest.importorskip("brokers")
    if not brokers.MOSQUITTO or not (BUILD / "lumad-mqtt").exists():
        pytest.skip("needs mosquitto, and a build with the mqtt feature")
    sign = blank()
    with Web(sign, tmp_path / "slides", password=None) as web, contextlib.ExitStack() as stack:
        await_link(sign, link_of(web))
        site = brokers.Site(tmp_path, stack)
        site.open()
        topic = site.join(sign, "--screenshot", "--screenshot-interval", "1s").topic("screenshot")

        def is_black(jpeg):
            return Image.open(io.BytesIO(jpeg)).getbbox() is None

        assert is_black(site.client.take(topic))
        web.admin("--set-password", input=PASSWORD)
        solid(tmp_path / "slides/red.png", RED, (480, 270))
        site.client.take(topic, lambda jpeg: not is_black(jpeg))


def test_on_a_network_it_shows_its_address_and_leads_to_https(blank, tmp_path):
    """The network is a namespace of the test's own, with a cable that leads nowhere."""
    wrapper = ["unshare", "--map-root-user", "--net", "sh", "-ec", """
        ip link add name lan0 type veth peer name lan1
        for name in lo lan0 lan1; do ip link set $name up; done
        exec "$@" """, "-"]
    if subprocess.run([*wrapper, "true"]).returncode != 0:
        pytest.skip("needs user and network namespaces, and iproute2")
    sign = blank()
    with Web(sign, tmp_path / "slides", password=None, wrapper=wrapper, listen=":8443") as web:

        def inside(*command):
            enter = ["nsenter", f"-t{web.process.pid}", "--user", "--net", "--preserve-credentials"]
            return subprocess.run([*enter, *command], check=True, text=True, capture_output=True,
                                  timeout=PATIENCE).stdout

        def curl(*words):
            return inside("curl", "--noproxy", "*", "-sik", "-H",
                          f"Authorization: Bearer {web.token}", *words)

        until(lambda: "notice" in sign.do("screenshot", "--preview", 16), "the notice")
        assert link_on(sign) == ""
        for address in "192.0.2.7", "198.51.100.9":
            inside("ip", "addr", "flush", "dev", "lan0")
            inside("ip", "addr", "add", f"{address}/24", "dev", "lan0")
            await_link(sign, link_of(web, f"https://{address}:8443"))

        for words in [], ["-d", "power off"]:
            reply = curl(*words, f"http://{address}:8443/api/command?a=%20b")
            assert " 307 " in reply
            assert f"Location: https://{address}:8443/api/command?a=%20b\n" in reply
        assert sign.status()["power"] == "auto"
        for origin in f"https://{address}:8443", "http://127.0.0.1:8443", "http://[::1]:8443":
            assert '"power":"auto"' in curl("-d", "status", f"{origin}/api/command")
