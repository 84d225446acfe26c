"""Who gets into lumad-web: passwords, sessions, tokens, other sites, TLS and the limits."""
import contextlib
import json
import os
import re
import resource
import socket
import ssl
import subprocess

import pytest

from signs import PATIENCE, ROOT, until
from webs import PASSWORD, Web


@pytest.fixture
def alone(tmp_path):
    """Needs no daemon."""
    with Web(tmp_path / "no socket", tmp_path) as web:
        yield web


def as_browser(cookie, **headers):
    return {"token": False, "headers": {"Cookie": cookie, **headers}}


def gets_in(web, cookie):
    return web.get("/api/sessions", **as_browser(cookie)).status == 200


def test_every_route_but_three_needs_a_login(alone):
    routes = re.findall(r'\{"([A-Z]+)", "(/[^"]*)"', (ROOT / "src/lumad-web/routes.c").read_text())
    assert len(routes) > 12
    name = alone.login().partition("=")[0]
    for options in ({"token": False}, {"token": "0" * 64}, as_browser(f"{name}="),
                    as_browser(f"{name}={alone.token}")):
        open_to_all = {
            path
            for method, path in routes
            if alone.request(method, path.replace("*", "a.png"), **options).status != 401}
        assert open_to_all == {"/api/session", "/api/setup", "/api/login", "/*"}
    assert alone.get("/api/nothing").status == 404
    assert alone.put("/api/command", "next").status == 405


def test_secrets_are_stored_hashed_and_sessions_survive_a_restart(alone):
    reply = alone.post("/api/login", {"password": PASSWORD}, token=False, tls=True)
    cookie, *attributes = reply.headers["Set-Cookie"].split("; ")
    assert cookie.startswith("__Host-") and {"HttpOnly", "SameSite=Strict", "Secure"
                                             } <= set(attributes)
    certificate = (alone.data / "certificate.pem").read_text()
    alone.stop()
    for path in [alone.data, *alone.data.rglob("*")]:
        assert path.stat().st_mode & 0o077 == 0, path
    stored = alone.log + "".join(path.read_text()
                                 for path in alone.data.iterdir() if path.is_file())
    assert not [
        secret for secret in (PASSWORD, alone.token, cookie.partition("=")[2]) if secret in stored]
    alone.start()
    assert alone.get("/api/session", tls=True, **as_browser(cookie)).json["signed_in"]
    assert (alone.data / "certificate.pem").read_text() == certificate


def test_sessions_and_their_streams_can_be_ended(alone):
    own, second, third = (alone.login() for _ in range(3))
    stream = alone.events(connected=False, **as_browser(second))
    sessions = alone.get("/api/sessions", **as_browser(second)).json["sessions"]
    assert [session["kind"] for session in sessions] == ["token"] + ["browser"] * 3
    assert not [session for session in sessions if "hash" in session]
    ended, = (session["id"] for session in sessions if session["current"])
    assert alone.delete(f"/api/sessions/{ended}", **as_browser(own)).status == 200
    assert stream.wait("signed-out") and stream.read() is None
    assert [gets_in(alone, cookie) for cookie in (own, second, third)] == [True, False, True]
    alone.delete("/api/sessions", **as_browser(own))
    assert [gets_in(alone, cookie) for cookie in (own, third)] == [True, False]
    assert "Max-Age=0" in alone.post("/api/logout", **as_browser(own)).headers["Set-Cookie"]
    assert not gets_in(alone, own) and alone.get("/metrics").status == 200


def test_a_new_password_signs_the_others_out(alone):
    own, other = alone.login(), alone.login()
    long = "ü" * 60

    def change(old, new):
        return alone.post("/api/password", {"old": old, "new": new}, **as_browser(own)).status

    assert [change("wrong", long),
            change(PASSWORD, "üüüü"),
            change(PASSWORD, "x" * 257)] == [403, 400, 400]
    assert change(PASSWORD, long + "a") == 200
    assert gets_in(alone, own) and not gets_in(alone, other)
    assert alone.post("/api/login", {"password": long + "b"}).status == 403

    stream = alone.events(connected=False, **as_browser(own))
    assert "8 characters" in alone.admin("--set-password", input="", check=False).stderr
    alone.admin("--set-password", input="\ufefffrom Notepad\r\n")
    assert stream.wait("signed-out") and not gets_in(alone, own)
    assert gets_in(alone, alone.login("from Notepad")) and alone.get("/metrics").status == 200


def test_tokens_are_made_listed_and_revoked_while_it_runs(alone):
    token = alone.admin("--new-token", "till").stdout.strip()
    made = alone.post("/api/tokens", {"name": "door"}).json
    assert "already" in alone.admin("--new-token", "door", check=False).stderr
    assert alone.get("/metrics", token=token).status == 200
    listed = alone.admin("--list-tokens").stdout
    assert re.search(r"till\tlast used on \S+ from 127.0.0.1\ndoor\tnever used\n", listed)
    alone.admin("--revoke-token", "till")
    assert [alone.get("/metrics", token=one).status for one in (token, made["token"])] == [401, 200]
    alone.delete(f"/api/sessions/{made['id']}")
    assert alone.get("/metrics", token=made["token"]).status == 401
    assert alone.admin("--revoke-token", "till", check=False).returncode == 1


def test_root_leaves_the_files_to_the_folders_owner(alone):
    if os.geteuid() != 0:
        pytest.skip("needs root")
    alone.stop()
    for path in [alone.data, *alone.data.iterdir()]:
        os.chown(path, 4321, 4321)
    alone.admin("--set-password", "--new-token", "new", input=PASSWORD)
    assert {(path.stat().st_uid, path.stat().st_gid)
            for path in alone.data.iterdir()} == {(4321, 4321)}


def test_a_damaged_file_lets_nobody_in_and_an_idle_browser_is_signed_out(alone):
    cookie, file = alone.login(), alone.data / "credentials.json"
    stored = json.loads(file.read_text())
    for session in stored["sessions"]:
        session["last_used"] -= 91 * 24 * 3600
    file.write_text(json.dumps(stored))
    assert not gets_in(alone, cookie) and alone.get("/metrics").status == 200

    file.write_text("")
    assert not alone.get("/api/session").json["needs_setup"]
    assert alone.get("/metrics").status == 401
    assert [alone.post("/api/login", {"password": word}).status
            for word in ("", "!", PASSWORD)] == [403] * 3
    assert "--set-password" in alone.log
    alone.admin("--set-password", input=PASSWORD)
    assert gets_in(alone, alone.login())


def test_the_owner_gets_in_when_nothing_can_be_written(alone):
    before = (alone.data / "credentials.json").read_text()
    resource.prlimit(alone.process.pid, resource.RLIMIT_FSIZE, (100, resource.RLIM_INFINITY))
    cookie = alone.login()
    assert gets_in(alone, cookie)
    assert alone.post("/api/password", {"old": PASSWORD, "new": "another one"}).status == 507
    assert (alone.data / "credentials.json").read_text() == before and gets_in(alone, cookie)


def test_guessing_is_slowed_for_the_guesser_alone(alone):

    def attempt(password, **options):
        return alone.post("/api/login", {"password": password}, token=False, **options)

    cookie, wrong = alone.login(), 0
    while (reply := attempt("wrong")).status == 403:
        wrong += 1
        assert wrong < 9
    assert wrong >= 5 and reply.status == 429
    assert int(reply.headers["Retry-After"]) == reply.json["retry_after"] > 0
    assert f"lumad_web_login_failures_total {wrong}\n".encode() in alone.get("/metrics").body
    assert gets_in(alone, cookie) and attempt(PASSWORD, source="127.0.0.2").status == 200
    until(lambda: attempt(PASSWORD).status == 200, "the end of the wait")


def test_other_sites_and_other_names_are_refused(sign, slides):
    with Web(sign, slides, "--host", "Sign.Example.org") as web:
        cookie, own = web.login(), f"http://127.0.0.1:{web.port}"
        for headers in ({"Origin": "https://other.example"}, {"Origin": "null"},
                        {"Origin": own + "0"}, {"Origin": "http://127.0.0.1"},
                        {"Sec-Fetch-Site": "same-site"}, {"Sec-Fetch-Site": "cross-site"}, {
                            "Host": f"other.example:{web.port}",
                            "Origin": f"http://other.example:{web.port}"
                        }, {"Host": f"{socket.gethostname()}.other.example:{web.port}"}):
            assert web.post("/api/command", "pause", **as_browser(cookie, **headers)).status == 403
            assert web.post("/api/login", {"password": PASSWORD}, headers=headers).status == 403
        assert web.post("/api/command", "pause", tls=True, headers={"Origin": own}).status == 403
        assert not sign.status()["paused"]
        assert web.post("/api/command", "pause", **as_browser(cookie, Origin=own)).json["paused"]
        for host in "localhost", "[::1]:80", "192.0.2.7", "sign.example.org.", socket.gethostname():
            assert web.get("/metrics", headers={"Host": host}).status == 200, host
        assert web.get("/metrics", headers={"Host": "a/b@localhost"}).status == 400


def test_the_page_is_public_and_nothing_beside_it(alone):
    page = alone.get("/", token=False, headers={"Sec-Fetch-Site": "cross-site"})
    assert page.body == (ROOT / "src/lumad-web/page/index.html").read_bytes()
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert alone.get("/", headers={"If-None-Match": page.headers["ETag"]}).status == 304
    assert alone.get("/", headers={"Accept-Encoding": "gzip"}).headers["Content-Encoding"] == "gzip"
    for path in ("/../page/index.html", "/%2e%2e/page/index.html", "/../main.c", "/tsconfig.json",
                 "/index.html%00.js", "/%ff.js"):
        assert alone.get(path, token=False).status in (400, 404), path
    headers = alone.get("/api/session").headers
    assert "sandbox" in headers["Content-Security-Policy"]
    assert headers["Cache-Control"] == "no-store"
    assert headers[
        "X-Content-Type-Options"] == "nosniff" and "Access-Control-Allow-Origin" not in headers


def openssl(*words, **options):
    return subprocess.run(["openssl", *words], check=True, capture_output=True, text=True,
                          **options).stdout


def test_the_self_made_certificate_owes_nothing_to_the_clock(alone):
    text = openssl("x509", "-noout", "-text", "-in", alone.data / "certificate.pem")
    for part in ("Before: Jan  1 00:00:00 2019", "After : Dec 31 23:59:59 9999", "CA:FALSE",
                 "TLS Web Server Authentication", "prime256v1", ".local"):
        assert part in text


def test_the_users_own_certificate(tmp_path):
    for name in "own", "other":
        openssl("req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                "-subj", "/CN=sign", "-addext", "subjectAltName=DNS:*.shop.example,IP:127.0.0.1",
                "-out", f"{name}.crt", "-keyout", f"{name}.key", cwd=tmp_path)
    own = ["--certificate", tmp_path / "own.crt", "--key"]
    with Web(tmp_path / "socket", tmp_path, *own, tmp_path / "own.key") as web:
        trust = ssl.create_default_context(cafile=tmp_path / "own.crt")
        assert [
            web.get("/metrics", tls=trust, headers={"Host": host}).status
            for host in ("door.shop.example", "shop.example")] == [200, 403]
        for key, cause in ("other.key", "not a certificate and its key"), ("none.key",
                                                                           "No such file"):
            refused = web.admin("--listen", "127.0.0.1:0", *own, tmp_path / key, check=False)
            assert refused.returncode == 1 and cause in refused.stderr
        assert "already in use" in web.admin("--listen", f"127.0.0.1:{web.port}",
                                             check=False).stderr


def test_sizes_and_connections_have_limits(alone):
    assert alone.post("/api/command", "x" * 65537).status == 413
    assert alone.post("/api/login", iter([b" " * 40000] * 2), token=False).status == 413
    assert alone.post("/api/login", "[1]", token=False).status == 400
    assert alone.get("/api/session", headers={"X-Long": "x" * 33000}).status == 431

    streams = [alone.events(connected=False) for _ in range(48)]
    assert alone.get("/api/events").status == 429
    with contextlib.ExitStack() as stack:

        def idle(source):
            return stack.enter_context(
                socket.create_connection(("127.0.0.1", alone.port), PATIENCE, (source, 0)))

        patient, first, *_ = idle("127.0.0.2"), *(idle("127.0.0.3") for _ in range(150))
        assert first.recv(1) == b""
        patient.sendall(b"GET /api/session HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert patient.recv(12) == b"HTTP/1.1 200"
        assert gets_in(alone, alone.login())
    alone.admin("--revoke-token", "tests")
    assert all(stream.wait("signed-out") for stream in streams)


def test_a_request_that_never_ends_is_cut_off(alone):
    with socket.create_connection(("127.0.0.1", alone.port), 0.5) as slow:
        slow.sendall(b"GET / HTTP/1.1\r\nX-Slow: ")

        def is_cut():
            try:
                slow.sendall(b"x")
                return slow.recv(1) == b""
            except TimeoutError:
                return False
            except ConnectionError:
                return True

        until(is_cut, "the server to hang up")
