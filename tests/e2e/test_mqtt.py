"""lumad-mqtt between a real Mosquitto and the real daemon."""
import json
import os
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest

from signs import BLUE, BUILD, GREEN, PATIENCE, RED, WHITE, solid, until

brokers = pytest.importorskip("brokers")
pytestmark = pytest.mark.skipif(not brokers.MOSQUITTO or not (BUILD / "lumad-mqtt").exists(),
                                reason="needs mosquitto, and a build with the mqtt feature")

INI = "[playlist main]\nslide = slides\nhold = forever\ntransition = cut\n"
PASSWORD = "correct horse; #1"


@pytest.fixture
def sign(start, slides):
    return start(ini=INI)


def test_commands_replies_events_and_status(site, sign, tmp_path):
    bridge = site.join(sign)
    assert site.ask(bridge, "next --wait") == {"ok": True, "request": ["next", "--wait"]}
    assert sign.color() == GREEN
    event = site.client.take(bridge.topic("event"), lambda e: e["event"] == "transition-end")
    assert event["scene"].endswith("2.png")
    site.status(bridge, index=2, state="showing")

    assert site.ask(bridge, '\ufeff[\r\n "goto",\r\n "3", "--wait"\r\n]\r\n')["ok"]
    assert sign.color() == BLUE
    assert site.ask(bridge, "list")["slides"] == sign.do("list")["slides"]
    assert site.ask(bridge, "power on")["ok"]
    site.status(bridge, power="on")
    sign.do("pause")
    status = site.status(bridge, paused=True)
    fleeting = "ok", "remaining_ms", "uptime_ms", "local_time"
    assert status == {k: v for k, v in sign.status().items() if k not in fleeting}

    late = site.broker.client("lumad/#")
    assert late.take(bridge.topic("status")) == status and late.last.retain
    assert late.take(bridge.topic("availability")) == "online"
    late.send("lumad/end", "end")
    late.take("lumad/end")
    assert late.seen == []


def test_bad_commands_get_their_reason(site, sign, tmp_path):
    bridge = site.join(sign)
    secret = solid(tmp_path / "secret.png", WHITE)
    for command, reason in [
        ("nxet", "unknown command"), ('["next", []]', "array of strings"), ("[", "bad JSON"),
        (b"next\0", "NUL"), (" ", "empty"), ("pause\nnext", "takes no argument"),
        ("text " + "x" * 20000, "16 KiB"), ("subscribe", bridge.topic("event")),
        (f"show {secret}", "restricted"), (f"next --mask {secret}", "restricted"),
        ("screenshot", "restricted"), ("release", "restricted"), (b"\xff\xfe", "unknown command"),
    ]:
        assert reason in site.ask(bridge, command)["error"]
    site.client.send(bridge.topic("command"), "text " + "x" * 1000000)
    assert site.ask(bridge, "status")["index"] == 1
    assert sign.color() == RED and not sign.status()["paused"]


def test_the_status_follows_a_screen_that_comes_back(site, sign):
    bridge = site.join(sign)
    for away, state, back in [("power off", "off", "power auto"),
                              ("release", "released", "acquire")]:
        sign.do(*away.split())
        site.status(bridge, state=state)
        site.client.seen.clear()
        sign.do(*back.split())
        site.client.take(bridge.topic("event"), lambda event: event.get("state") == "showing")
        site.status(bridge, state="showing")


def test_an_alert_and_its_end(site, sign):
    bridge = site.join(sign, "--groups", "all")
    assert site.ask(bridge, "power off")["ok"]
    assert site.ask(bridge, "text Closing now")["seen"] is False
    site.client.send("lumad/group/all/command", ["text", " ", "--alert", "--background", "white"])
    assert site.client.take(bridge.topic("reply"))["ok"]
    assert sign.color() == WHITE
    site.status(bridge, alert=True, state="showing")
    assert "alert" in site.ask(bridge, "next")["error"]
    assert site.ask(bridge, "health")["health"] == "ok"
    site.client.seen.clear()
    site.client.send("lumad/group/all/command", "clear")
    assert site.client.take(bridge.topic("reply"))["ok"]
    site.status(bridge, alert=False, state="off")


def test_only_bound_input_is_published(site, tmp_path_factory):
    """A stand-in plays the daemon, since a headless one has no keyboard."""
    path = str(tmp_path_factory.mktemp("s") / "s")
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(path)
        server.listen()
        server.settimeout(PATIENCE)
        bridge = site.bridge(path)
        with server.accept()[0] as daemon, daemon.makefile("rb") as requests:
            for word in b"restrict", b"subscribe", b"status":
                assert word in requests.readline()
                daemon.sendall(b'{"ok":true}\n')
            site.wait(bridge, "online")
            for key, command in ("key-4", None), ("tap-left", None), ("key-right", "next"):
                event = {"event": "input", "input": key, "command": command, "dropped": False}
                daemon.sendall(json.dumps(event).encode() + b"\n")
            assert site.client.take(bridge.topic("event")) == event


def test_groups(site, start, slides):
    signs = [start(ini=INI) for _ in range(3)]
    groups = ["all, Café floor, all", "all", "other"]
    bridges = [site.join(sign, "--groups", names, name=f"sign {number} é")
               for number, (sign, names) in enumerate(zip(signs, groups))]
    site.client.send("lumad/group/all/command", "next --wait")
    site.client.send("lumad/group/Café floor/command", "next --wait")
    for bridge in bridges[0], bridges[0], bridges[1]:
        assert site.client.take(bridge.topic("reply"))["ok"]
    assert [site.ask(bridge, "status")["index"] for bridge in bridges] == [3, 2, 1]


def test_a_command_that_waits_holds_up_no_other(site, sign):
    bridge = site.join(sign)
    for hours in range(1, 21):
        site.client.send(bridge.topic("command"), f"next --after {hours}h --wait")
    site.client.send(bridge.topic("command"), "cues")
    reply = site.client.take(bridge.topic("reply"), lambda reply: "cues" in reply)
    assert [cue["id"] for cue in reply["cues"]] == list(range(1, 21))
    for hours in range(1, 5):
        reply = site.client.take(bridge.topic("reply"))
        assert "too many" in reply["error"] and reply["request"][2] == f"{hours}h"
    sign.do("cancel", 10)
    reply = site.client.take(bridge.topic("reply"))
    assert "cancelled" in reply["error"] and reply["request"][2] == "10h"
    assert "restricted" in site.ask(bridge, "screenshot")["error"]


def test_a_frozen_daemon_goes_offline_and_collects_no_commands(site, sign, start):
    bridge = site.join(sign)
    unasked = start(ini=INI)
    unasked_bridge = site.join(unasked, name="unasked")
    site.client.seen.clear()
    unasked.process.send_signal(signal.SIGSTOP)
    assert site.ask(bridge, "stats")["ok"]
    sign.process.send_signal(signal.SIGSTOP)
    for command in ["stats"] + ["next"] * 100 + ["text Fire --alert"]:
        site.client.send(bridge.topic("command"), command)
    replies = [site.client.take(bridge.topic("reply")) for _ in range(102)]
    assert not any(reply["ok"] for reply in replies)
    assert sum("too many" in reply["error"] for reply in replies) == 100 - 64
    site.wait(bridge, "offline")
    site.wait(unasked_bridge, "offline")
    sign.process.send_signal(signal.SIGCONT)
    site.wait(bridge, "online")
    assert site.ask(bridge, "status")["index"] == 1


def test_a_retained_or_missed_command_is_never_run(site, sign):
    topics = "lumad/sign/door/command", "lumad/group/all/command"
    for topic in topics:
        site.client.send(topic, "next", retain=True)
    for _ in range(2):
        bridge = site.join(sign, "--groups", "all")
        for topic in topics:
            site.client.send(topic, "next", retain=True)
            assert "retained" in site.client.take(bridge.topic("reply"))["error"]
        assert site.ask(bridge, "status")["index"] == 1
        bridge.process.kill()
        bridge.process.wait()
        site.client.seen.clear()
        site.wait(bridge, "offline")
        site.client.send(topics[0], "next")
    assert site.broker.client("lumad/#").take(bridge.topic("availability")) == "offline"
    assert sign.do("stats")["transitions"] == 0


def test_the_daemon_comes_late_and_goes(site, start, slides, tmp_path_factory):
    path = tmp_path_factory.mktemp("s") / "s"
    bridge = site.bridge(path)
    for _ in range(2):
        site.wait(bridge, "offline")
        assert "away" in site.ask(bridge, "next")["error"]
        sign = start(ini=INI, socket_path=path)
        site.wait(bridge, "online")
        assert site.ask(bridge, "status")["index"] == 1
        site.client.send(bridge.topic("command"), "next --after 1h --wait")
        until(lambda: sign.do("cues")["cues"])
        sign.process.kill()
        sign.process.wait()
        assert not site.client.take(bridge.topic("reply"))["ok"]


def test_the_broker_comes_late_and_goes(site, sign):
    site.broker.stop()
    bridge = site.bridge(sign.socket)
    bridge.wait_log("Connection refused")
    frames = sign.do("stats")["frames"]
    for _ in range(2):
        assert site.broker.start()
        site.watch()
        site.wait(bridge, "online")
        site.status(bridge, index=1)
        assert len(site.broker.client("homeassistant/#").entities()) == brokers.ENTITIES
        assert site.ask(bridge, "stats")["frames"] == frames
        site.broker.stop()
    bridge.stop()
    assert sign.do("stats")["frames"] == frames


def test_stopping_says_offline(site, sign):
    bridge = site.join(sign)
    site.ask(bridge, "stats")
    site.client.seen.clear()
    bridge.stop()
    site.wait(bridge, "offline")


def test_a_long_reply_is_refused_and_a_stuck_broker_left(site, start, tmp_path):
    folder = tmp_path.joinpath(*["d" * 250] * 14)
    first = solid(folder / "0.png", RED)
    for number in range(1, 320):
        os.link(first, folder / f"{number}.png")
    wordy = f"[playlist {'p' * 400000}]\nslide = {first}\n"
    sign = start(ini=INI.replace("slides", str(folder)) + wordy)
    bridge = site.join(sign)
    assert "1 MiB" in site.ask(bridge, "list")["error"]
    assert site.ask(bridge, "stats")["ok"]
    site.broker.process.send_signal(signal.SIGSTOP)
    until(lambda: sign.do("toggle-pause") and "does not read" in bridge.log, "the backlog's limit")
    site.broker.process.send_signal(signal.SIGCONT)
    site.wait(bridge, "online")


def test_it_stops_while_a_connection_hangs(bare_site, sign):
    """A listener whose queue is full drops the handshake, as a firewall does."""
    with socket.create_server((brokers.HOST, 0), backlog=0) as server:
        port = server.getsockname()[1]
        with socket.create_connection((brokers.HOST, port)):
            bridge = bare_site.bridge(sign.socket, port=port)
            until(lambda: f":{port:04X} 02 " in Path("/proc/net/tcp").read_text(), "SYN_SENT")
            bridge.stop()
            assert "no broker" not in bridge.log


def cpu_seconds(bridge):
    fields = Path(f"/proc/{bridge.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def test_retries_slow_down(bare_site, tmp_path):
    with socket.create_server((brokers.HOST, 0)) as server:
        server.settimeout(PATIENCE)
        bridge = bare_site.bridge(tmp_path / "none", port=server.getsockname()[1])
        connection = server.accept()[0]
        for ceiling in 0.25, 0.5, 1:
            began = time.monotonic()
            connection.close()
            connection = server.accept()[0]
            assert time.monotonic() - began >= ceiling / 2
        connection.close()
        assert bridge.log.count("no daemon") == 1


def test_a_silent_broker_is_left_without_spinning(bare_site, sign):
    with socket.create_server((brokers.HOST, 0)) as server:
        server.settimeout(PATIENCE)
        bridges = [bare_site.bridge(sign.socket, "--keepalive", "5s", tls=tls,
                                    port=server.getsockname()[1]) for tls in (True, False)]
        with server.accept()[0], server.accept()[0]:
            before = [cpu_seconds(bridge) for bridge in bridges]
            for bridge, used in zip(bridges, before):
                bridge.wait_log("does not answer")
                assert cpu_seconds(bridge) - used < 1


def test_the_brokers_keep_alive_wins(bare_site, tmp_path):
    """With its own hour, it would look for the time to ping only every twelve minutes."""
    with socket.create_server((brokers.HOST, 0)) as server:
        server.settimeout(PATIENCE)
        bare_site.bridge(tmp_path / "none", "--keepalive", "1h", port=server.getsockname()[1])
        with server.accept()[0] as client:
            client.settimeout(PATIENCE)
            assert client.recv(4096)[0] == 0x10
            connack_with_keep_alive_of_1s, pingreq = b"\x20\x06\0\0\x03\x13\0\x01", b"\xc0\0"
            client.sendall(connack_with_keep_alive_of_1s)
            while not (received := client.recv(4096)).endswith(pingreq):
                assert received


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    signed = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
    named = ["-addext", f"subjectAltName=IP:{brokers.HOST}"]
    for name, more in [("ca", []), ("stranger", []), ("sign", signed),
                       ("right", signed + named), ("alone", named),
                       ("wrong", [*signed, "-addext", "subjectAltName=DNS:other.invalid"])]:
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                        "ec_paramgen_curve:P-256", "-nodes", "-subj", f"/CN={name}", "-keyout",
                        f"{name}.key", "-out", f"{name}.pem", *more],
                       cwd=folder, check=True, capture_output=True)
    return folder


@pytest.mark.parametrize("served, system, given, fault", [
    ("right", "stranger", "ca", None),
    ("right", "ca", None, None),
    ("alone", "ca", "alone", None),
    ("right", "stranger", None, "certificate verify failed"),
    ("right", "ca", "stranger", "certificate verify failed"),
    ("wrong", "stranger", "ca", "host name"),
    ("wrong", "ca", None, "host name"),
    (None, "ca", None, "no broker"),
])
def test_tls_is_verified(bare_site, sign, keys, served, system, given, fault):
    site = bare_site
    site.open("allow_anonymous true\n" + (
        f"certfile {keys}/{served}.pem\nkeyfile {keys}/{served}.key" if served else ""))
    bridge = site.bridge(sign.socket, *(["--ca-file", keys / f"{given}.pem"] if given else []),
                         tls=True, port=site.broker.guarded_port,
                         env={"SSL_CERT_FILE": str(keys / f"{system}.pem")})
    if fault:
        bridge.wait_log(fault)
        assert "as lumad-" not in site.broker.log
    else:
        site.wait(bridge, "online")
        for _ in range(30):
            site.client.paho.publish(bridge.topic("command"), "stats")
        assert all(site.client.take(bridge.topic("reply"))["ok"] for _ in range(30))


def test_password_and_client_certificate(bare_site, sign, keys, tmp_path):
    site, users, secret = bare_site, tmp_path / "users", tmp_path / "password"
    subprocess.run(["mosquitto_passwd", "-b", "-c", users, "door", PASSWORD], check=True)
    site.open(f"password_file {users}\nrequire_certificate true\ncafile {keys}/ca.pem\n"
              f"certfile {keys}/right.pem\nkeyfile {keys}/right.key")
    secret.write_text("wrong horse\n")
    bridge = site.bridge(sign.socket, "--username", "door", "--password-file", secret,
                         "--cert-file", keys / "sign.pem", "--key-file", keys / "sign.key",
                         tls=True, port=site.broker.guarded_port,
                         env={"SSL_CERT_FILE": str(keys / "ca.pem")})
    bridge.wait_log("Not authorized")
    secret.write_text(f"\ufeff{PASSWORD}\r\n")
    site.wait(bridge, "online")
    assert "horse" not in bridge.log
