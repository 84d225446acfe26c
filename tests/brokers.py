"""Runs a Mosquitto of its own on loopback, a client to watch it with, and lumad-mqtt."""
import getpass
import json
import os
import queue
import re
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

from paho.mqtt import client as paho

from signs import BUILD, PATIENCE, until

HOST = "127.0.0.1"
MOSQUITTO = shutil.which("mosquitto", path=os.environ["PATH"] + ":/usr/sbin")
CONFIG_TOPIC = re.compile(r"homeassistant/(\w+)/[\w-]+/([\w-]+)/config", re.A)
ENTITIES = 15


def free_port():
    with socket.create_server((HOST, 0)) as server:
        return server.getsockname()[1]


class Broker:
    """Has an open listener on `port`, and with `guarded` a second one with those settings."""

    def __init__(self, folder, guarded=None):
        self.folder, self.guarded = Path(folder), guarded
        self.clients = []
        self.log_path = self.folder / "mosquitto.log"
        # Another process may take a port between its choice and the broker's start.
        for _ in range(5):
            self.port, self.guarded_port = free_port(), free_port()
            if self.start():
                return
        raise AssertionError(self.log)

    def start(self):
        config = self.folder / "mosquitto.conf"
        text = (f"user {getpass.getuser()}\nper_listener_settings true\nset_tcp_nodelay true\n"
                f"listener {self.port} {HOST}\nallow_anonymous true\n")
        if self.guarded:
            text += f"listener {self.guarded_port} {HOST}\n{self.guarded}\n"
        config.write_text(text)
        with open(self.log_path, "wb") as log:
            self.process = subprocess.Popen([MOSQUITTO, "-c", config], stderr=log)
        until(lambda: " running" in self.log or self.process.poll() is not None, "the broker")
        return self.process.poll() is None

    @property
    def log(self):
        return self.log_path.read_text(errors="replace")

    def client(self, *topics):
        self.clients.append(Client(self.port, *topics))
        return self.clients[-1]

    def stop(self):
        self.process.kill()
        self.process.wait()
        while self.clients:
            self.clients.pop().close()


class Client:
    def __init__(self, port, *topics):
        self.inbox, self.seen = queue.Queue(), []
        subscribed = queue.Queue()
        self.paho = paho.Client(reconnect_on_failure=False)
        self.paho.on_message = lambda _, __, message: self.inbox.put(message)
        self.paho.on_subscribe = lambda *_: subscribed.put(True)
        self.paho.connect(HOST, port)
        self.paho.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.paho.loop_start()
        for topic in topics:
            self.paho.subscribe(topic)
            subscribed.get(timeout=PATIENCE)

    def send(self, topic, payload, retain=False):
        """Returns once the broker has it. A list goes as JSON."""
        payload = json.dumps(payload) if isinstance(payload, list) else payload
        self.paho.publish(topic, payload, qos=1, retain=retain).wait_for_publish(PATIENCE)

    def take(self, topic, condition=lambda value: True):
        """The first such message that has not been taken: JSON, a picture's bytes, or text."""
        end, at = time.monotonic() + PATIENCE, 0
        while True:
            if at == len(self.seen):
                self.seen.append(self.inbox.get(timeout=max(end - time.monotonic(), 0)))
            text = self.seen[at].payload.decode(errors="replace")
            if self.seen[at].topic == topic:
                value = json.loads(text) if text.startswith("{") else text
                value = self.seen[at].payload if topic.endswith("/screenshot") else value
                if condition(value):
                    self.last = self.seen.pop(at)
                    return value
            at += 1

    def entities(self):
        """By key, the configs for Home Assistant that have come up to now."""
        self.send("homeassistant/end", "end")
        self.take("homeassistant/end")
        found = {}
        for message in self.seen:
            match = CONFIG_TOPIC.fullmatch(message.topic)
            if match and message.payload:
                found[match[2]] = {**json.loads(message.payload), "component": match[1]}
        self.seen[:] = [message for message in self.seen if not message.topic.endswith("/config")]
        return found

    def close(self):
        self.paho.disconnect()
        self.paho.loop_stop()


class Bridge:
    """`options` must give a port. Whoever wants TLS leaves `tls` true."""

    def __init__(self, folder, daemon_socket, name, *options, tls=False, build=BUILD, env=None):
        self.name = name
        self.log_path = Path(folder, f"bridge-{time.monotonic_ns()}.log")
        command = [build / "lumad-mqtt", "-c", "/dev/null", "--host", HOST, "--name", name,
                   "--socket", daemon_socket, *([] if tls else ["--tls=no"]), *map(str, options)]
        with open(self.log_path, "wb") as log:
            self.process = subprocess.Popen(command, stderr=log, env={**os.environ, **(env or {})})

    def topic(self, leaf):
        return f"lumad/sign/{self.name}/{leaf}"

    @property
    def log(self):
        return self.log_path.read_text(errors="replace")

    def wait_log(self, text):
        until(lambda: text in self.log or self.process.poll() is not None, repr(text))
        assert text in self.log

    def stop(self):
        """Also fails the test for whatever a sanitizer found."""
        if self.process.returncode is None:
            self.process.send_signal(signal.SIGCONT)
            self.process.terminate()
            try:
                assert self.process.wait(PATIENCE) == 0, self.log
            finally:
                self.process.kill()
        assert not re.search("Sanitizer|runtime error", self.log), self.log


class Site:
    """A broker, a client that sees all that the signs publish, and their bridges."""

    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack

    def open(self, guarded=None):
        self.broker = Broker(self.folder, guarded)
        self.stack.callback(self.broker.stop)
        self.watch()

    def watch(self):
        self.client = self.broker.client("lumad/sign/#", "homeassistant/#")

    def bridge(self, daemon_socket, *options, name="door", port=None, **more):
        bridge = Bridge(self.folder, daemon_socket, name, "--port",
                        port or self.broker.port, *options, **more)
        self.stack.callback(lambda: print(bridge.log))
        self.stack.callback(bridge.stop)
        return bridge

    def join(self, sign, *options, **more):
        bridge = self.bridge(sign.socket, *options, **more)
        self.wait(bridge, "online")
        return bridge

    def wait(self, bridge, availability):
        self.client.take(bridge.topic("availability"), availability.__eq__)

    def ask(self, bridge, command):
        self.client.send(bridge.topic("command"), command)
        return self.client.take(bridge.topic("reply"))

    def status(self, bridge, **fields):
        return self.client.take(bridge.topic("status"), lambda now: fields.items() <= now.items())
