"""lumad-web for scripts: commands, events, screenshots and metrics."""
import base64
import contextlib
import io
import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy
from PIL import Image

from clips import CLIP_MODE, numbered_clip, read_number
from signs import BLUE, GREEN, RED, ROOT, color_of, solid
from webs import Web


def pixels_of(reply, kind):
    assert reply.headers["Content-Type"] == f"image/{kind.lower()}", reply
    return numpy.asarray(Image.open(io.BytesIO(reply.body), formats=[kind]).convert("RGB"))


def metrics_of(web):
    text = web.get("/metrics").body.decode()
    samples = dict(line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#"))
    assert {name.partition("{")[0] for name in samples} == set(re.findall(r"# TYPE (\w+) ", text))
    return {name: float(value) for name, value in samples.items()}


def test_a_command_changes_the_screen_and_every_stream_hears_of_it(web, sign):
    streams = [web.events(tls=tls) for tls in (False, True)]
    assert web.post("/api/command", "next --wait\r\n").json == {"ok": True}
    assert color_of(sign.frames()[-1][1]) == GREEN
    for stream in streams:
        assert stream.wait("transition-end")["scene"].endswith("2.png")
    assert web.post("/api/command", '\ufeff[\n "goto", 3,\n "--wait"\n]', tls=True).json["ok"]
    assert color_of(sign.frames()[-1][1]) == BLUE
    assert web.post("/api/command", "list").json == sign.do("list")
    assert web.post("/api/command", "goto 9").json == sign.ask("goto", 9)


def test_a_command_is_one_restricted_request(web, sign, tmp_path):
    secret = solid(tmp_path / "secret.png", BLUE)
    for command in f"show {secret}", "release", "screenshot", "settings", f"next --mask {secret}":
        assert not web.post("/api/command", command).json["ok"], command
    for command in ("status\npause", "text a\rpause", '["status"]\n["pause"]', "status\0\npause",
                    "", "subscribe", "frobnicate"):
        assert web.post("/api/command", command).status == 400, command
    assert web.get("/api/command?pause").status == 405
    assert sign.color() == RED
    assert web.post("/api/command", ["text", "one\npause", "--wait"]).json["ok"]
    assert (sign.status()["text"], sign.status()["paused"]) == ("one\npause", False)


def test_screenshots_are_shared_until_the_screen_changes(start, slides):
    noise = numpy.random.default_rng(1).integers(0, 256, (450, 800, 3), numpy.uint8)
    Image.fromarray(noise).save(slides / "1.png")
    sign = start(slides, "--hold", "forever", "--transition", "cut", mode="800x450@60")
    with Web(sign, slides) as web:
        web.events()
        assert (pixels_of(web.get("/api/screenshot"), "PNG") == noise).all()
        with ThreadPoolExecutor(20) as pool:
            replies = list(pool.map(web.get, ["/api/screenshot?width=700"] * 20))
        tag, = {reply.headers["ETag"] for reply in replies}
        assert pixels_of(replies[0], "JPEG").shape == (360, 640, 3)
        again = {"headers": {"If-None-Match": tag}}
        assert web.get("/api/screenshot?width=700", **again).status == 304
        sign.do("next", "--wait")
        assert abs(
            pixels_of(web.get("/api/screenshot?width=700", **again), "JPEG") -
            numpy.array(GREEN)).max() < 4
        sign.do("power", "off")
        assert web.get("/api/screenshot?width=700").status == 409
        assert [web.get(f"/api/screenshot?{query}").status
                for query in ("width=x", "display=x")] == [400, 400]
    assert sign.ctl("power", "on").returncode == 0
    sign.wait_status(lambda status: status["state"] == "showing")
    assert Image.open(io.BytesIO(sign.ctl("screenshot", "--preview", "80",
                                          "-").stdout)).size == (80, 45)


def test_each_preview_of_a_video_has_its_own_frame(start, tmp_path):
    """The daemon draws them all into the same memory, unless one is still being read."""
    for tag in 1, 2:
        numbered_clip(tmp_path / f"clips/{tag}.mp4", tag=tag)
    sign = start(tmp_path / "clips", "--transition", "cut", mode=CLIP_MODE)
    sign.do("pause")
    # This one hangs up while that memory is being prepared.
    impatient = sign.connect()
    impatient.send("screenshot", "--preview", 640)
    impatient.close()
    for tag in 2, 1, 2:
        sign.do("goto", tag, "--wait")
        clients = [sign.connect() for _ in range(2)]
        for client in clients:
            client.send("screenshot", "--preview", 640)
        for client in clients:
            jpeg = Image.open(io.BytesIO(base64.b64decode(client.read()["jpeg"])))
            assert read_number(numpy.asarray(jpeg))[0] == tag


def test_metrics(start, slides):
    displays = "".join(f"[display {name}]\nbackend = headless\nmode = 96x54@60\n"
                       for name in ("left", "right"))
    sign = start(
        ini=f"{displays}[playlist main]\nslide = slides\nhold = forever\ntransition = cut\n")
    with Web(sign, slides) as web:
        sign.do("next", "--wait", "--display", "right")
        sign.do("pause", "--display", "left")
        metrics = metrics_of(web)
        assert (metrics["lumad_up"], metrics["lumad_health"], metrics["lumad_problems"]) == (1, 0,
                                                                                             0)
        for name in "left", "right":
            label, stats = f'{{display="{name}"}}', sign.do("stats", "--display", name)
            assert metrics["lumad_transitions_total" + label] == stats["transitions"]
            assert metrics["lumad_paused" + label] == (name == "left")
            assert metrics[f'lumad_state{{display="{name}",state="showing"}}'] == 1
        (slides / "3.png").write_text("no picture")
        sign.ask("goto", "3.png", "--wait", "--display", "right")
        sign.wait_status(lambda status: status["health"] == "warning")
        assert metrics_of(web)["lumad_health"] == 1


def test_it_outlives_a_daemon_that_is_absent_frozen_or_restarted(start, slides, tmp_path):
    with Web(tmp_path / "socket", slides) as web:
        events = web.events(connected=False)
        for reply in web.post("/api/command", "next"), web.get("/api/screenshot"):
            assert (reply.status,
                    reply.json) == (503,
                                    {"ok": False, "error": "lumad is not running", "daemon": False})
        assert (metrics_of(web)["lumad_up"], metrics_of(web)["lumad_health"]) == (0, 2)

        sign = start(slides, "--hold", "forever", socket_path=tmp_path / "socket")
        events.wait("daemon", connected=True)
        sign.process.send_signal(signal.SIGSTOP)
        stuck = web.send("POST", "/api/command", "pause")
        assert web.get("/api/session").json["signed_in"]
        assert b"does not answer" in stuck.getresponse().read()
        stuck.close()
        assert "does not answer" in events.wait("daemon", connected=False)["error"]
        sign.process.send_signal(signal.SIGCONT)
        events.wait("daemon", connected=True)
        assert not sign.status()["paused"]

        sign.stop()
        events.wait("daemon", connected=False)
        sign = start(slides, "--hold", "forever", socket_path=tmp_path / "socket")
        events.wait("daemon", connected=True)
        waiting = web.send("POST", "/api/command", "next --after 1h --wait")
        assert web.post("/api/command", "pause").json["ok"] and events.wait("paused")
        web.stop()
        waiting.close()


def test_it_stops_cleanly_whatever_its_clients_are_in_the_middle_of(web, slides):
    head = f"HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {web.token}\r\n"
    web.events()
    with contextlib.ExitStack() as stack:
        for sent in ("", "\x16\x03", f"GET /metrics {head}",
                     f"PUT /api/slides/half.png {head}Content-Length: 9\r\n\r\nhalf"):
            client = stack.enter_context(socket.create_connection(("127.0.0.1", web.port)))
            client.sendall(sent.encode())
        assert web.get("/metrics").status == 200  # so the earlier ones have been accepted
        web.stop()
    assert web.process.returncode == 0
    assert sorted(os.listdir(slides)) == ["1.png", "2.png", "3.png"]


def test_a_long_reply_is_passed_on_whole(start, tmp_path):
    folder = tmp_path.joinpath(*["folder" * 40] * 12)
    solid(folder / "0.png", RED)
    for number in range(1, 1500):
        os.link(folder / "0.png", folder / f"{number}.png")
    sign = start(folder, "--hold", "forever")
    with Web(sign, folder) as web:
        reply = web.post("/api/command", "list")
        assert len(reply.body) > 4 << 20 and reply.json == sign.do("list")
        assert web.post("/api/command", "pause").headers["Content-Length"]


def test_it_does_not_start_a_service_that_has_been_stopped(sign, slides, tmp_path):
    states = tmp_path / "state"
    states.write_text("inactive")
    command = [sys.executable, ROOT / "tests/systemd_stand_in.py", sign.socket, states]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as bus:
        env = {"DBUS_SYSTEM_BUS_ADDRESS": bus.stdout.readline().strip(), "INVOCATION_ID": "1"}
        with Web(sign, slides, env=env) as web:
            events = web.events(connected=False)
            for state in "deactivating", "failed", "inactive":
                states.with_suffix(".new").write_text(state)
                states.with_suffix(".new").replace(states)
                assert web.post("/api/command", "next").status == 503
            assert metrics_of(web)["lumad_up"] == 0
            states.write_text("activating")
            events.wait("daemon", connected=True)
            assert web.post("/api/command", "next").json["ok"]
