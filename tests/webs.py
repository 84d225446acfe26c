"""Runs the real lumad-web beside a sign, and talks to it as a script or a browser would."""
import http.client
import json
import os
import re
import ssl
import subprocess
import tempfile
import time
from pathlib import Path

from signs import BUILD, PATIENCE

PASSWORD = "correct horse"


class Reply:

    def __init__(self, response):
        self.status = response.status
        self.headers = response.headers
        self.body = response.read()

    @property
    def json(self):
        return json.loads(self.body)

    def __repr__(self):
        return f"<{self.status} {self.body[:300]!r}>"


class Events:
    """An open /api/events."""

    def __init__(self, connection):
        self.connection = connection
        self.response = connection.getresponse()
        assert self.response.status == 200, self.response.read()

    def read(self):
        """The next event, or None at the stream's end."""
        while line := self.response.readline():
            if line.startswith(b"data: "):
                return json.loads(line[6:])
        return None

    def wait(self, name, **fields):
        end = time.monotonic() + PATIENCE
        while time.monotonic() < end:
            event = self.read()
            assert event, "the stream has ended"
            if event["event"] == name and all(
                    event.get(key) == value for key, value in fields.items()):
                return event
        raise AssertionError(f"no {name} event with {fields}")

    def close(self):
        self.response.close()
        self.connection.close()


class Web:
    """`sign` may also be a socket's path. With password=None it waits for `code` to set one."""

    def __init__(self, sign, slides, *args, password=PASSWORD, build=BUILD, env=None, wrapper=(),
                 listen="127.0.0.1:0"):
        self.private = tempfile.TemporaryDirectory(prefix="lumad-web-")
        self.data = Path(self.private.name, "data")
        self.log_path = Path(self.private.name, "log")
        self.slides = Path(slides)
        self.build = build
        self.password = password
        self.env = {**os.environ, **(env or {})}
        self.command = [
            *wrapper, build / "lumad-web", "--data", self.data, "--slides", slides, "--socket",
            getattr(sign, "socket", sign), *args]
        self.streams = []
        self.token = self.admin("--new-token", "tests").stdout.strip()
        if password:
            self.admin("--set-password", input=password)
        self.start(listen, needs_setup=not password)

    def admin(self, *args, check=True, **options):
        """Runs lumad-web on the same data folder."""
        done = subprocess.run([self.build / "lumad-web", "--data", self.data, *args], text=True,
                              capture_output=True, timeout=PATIENCE, **options)
        assert not check or done.returncode == 0, done.stderr
        return done

    def start(self, listen=None, needs_setup=False):
        """After stop(), it starts again on the same port."""
        listen = listen or f"127.0.0.1:{self.port}"
        with open(self.log_path, "ab") as log:
            self.process = subprocess.Popen([*self.command, "--listen", listen], env=self.env,
                                            stdout=subprocess.PIPE, stderr=log, text=True)
        line = self.process.stdout.readline()
        assert line.startswith("Address: "), self.log
        self.url = line.split()[1]
        self.port = int(self.url.rpartition(":")[2])
        self.code = self.process.stdout.readline().partition(
            ": ")[2].strip() if needs_setup else None

    @property
    def log(self):
        return self.log_path.read_text(errors="replace")

    def connect(self, tls=False, source="127.0.0.1"):
        options = {"timeout": PATIENCE, "source_address": (source, 0)}
        if not tls:
            return http.client.HTTPConnection("127.0.0.1", self.port, **options)
        context = tls if tls is not True else ssl.create_default_context(cafile=self.data /
                                                                         "certificate.pem")
        return http.client.HTTPSConnection("127.0.0.1", self.port, context=context, **options)

    def send(self, method, path, body=None, headers=None, token=True, **options):
        """Returns the connection. `token` is True for the tests' own, another token, or False."""
        headers = dict(headers or {})
        if token:
            headers["Authorization"] = f"Bearer {self.token if token is True else token}"
        if isinstance(body, (dict, list)):
            body = json.dumps(body)
        connection = self.connect(**options)
        connection.request(method, path, body.encode() if isinstance(body, str) else body, headers)
        return connection

    def request(self, *args, **options):
        connection = self.send(*args, **options)
        try:
            return Reply(connection.getresponse())
        finally:
            connection.close()

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.request("POST", path, body, **options)

    def put(self, path, body, **options):
        return self.request("PUT", path, body, **options)

    def delete(self, path, **options):
        return self.request("DELETE", path, **options)

    def login(self, password=None):
        """A new session's cookie, as name=value."""
        reply = self.post("/api/login", {"password": password or self.password}, token=False)
        assert reply.status == 200, reply
        return reply.headers["Set-Cookie"].partition(";")[0]

    def events(self, connected=True, **options):
        """Returns once the daemon's events are being passed on."""
        self.streams.append(Events(self.send("GET", "/api/events", **options)))
        self.streams[-1].wait("daemon", connected=connected)
        return self.streams[-1]

    def stop(self):
        """Also fails the test for whatever a sanitizer found."""
        if self.process.returncode is None:
            self.process.terminate()
            try:
                assert self.process.wait(PATIENCE) == 0, self.log
            finally:
                self.process.kill()
                self.process.stdout.close()
        for stream in self.streams:
            stream.close()
        assert not re.search("Sanitizer|runtime error", self.log), self.log

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        try:
            self.stop()
        finally:
            print(self.log)
            self.private.cleanup()
