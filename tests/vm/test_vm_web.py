"""The lumad-web package under systemd: from installing it to a picture on the screen."""

import json
import re
import shutil

import pytest

from machine import until
from service import on, web_deb

pytestmark = [pytest.mark.package, on("host", "arm64")]

SITE = "https://localhost:8443"
CURL = "curl -sS --fail-with-body --cacert /var/lib/lumad-web/private/certificate.pem"


def test_the_web_service(sign, deb):

    def curl(path, words=""):
        return sign.run(f"{CURL} -b /tmp/cookies -c /tmp/cookies {words} {SITE}{path}")

    def post(path, body):
        return json.loads(curl(path, f"-d '{json.dumps(body)}'"))

    def has_notice():
        return "notice" in sign.ask("screenshot --preview 16")

    sign.run("rm /srv/lumad/*")
    sign.configure()
    shutil.copy(web_deb(deb), sign.share / "web.deb")
    sign.run("dpkg -i web.deb")
    assert sign.run("systemctl is-enabled lumad-web; systemctl is-active lumad-web").split() == [
        "enabled", "active"]
    assert json.loads(curl("/api/session"))["needs_setup"]
    assert "<html" in curl("/")
    until(lambda: sign.ask("status")["state"] == "showing", "the fallback")
    until(has_notice, "the notice")
    assert "Code:" not in sign.journal("-u lumad-web")

    assert sign.as_user("member", "echo open sesame | lumad-web --set-password")[0] == 1
    sign.run("echo open sesame | lumad-web --set-password")
    until(lambda: not has_notice(), "the end of the notice")
    post("/api/login", {"password": "open sesame"})
    curl("/api/slides/new/1.png", "-T 1.png")
    sign.await_slide(1)
    assert curl("/api/thumbnails/new/1.png", "-o /dev/null -w '%{content_type}'") == "image/jpeg"
    assert curl("/api/screenshot", "-o /dev/null -w '%{content_type}'") == "image/png"
    sign.as_member("cp 1.png /srv/lumad/new/2.png; rm /srv/lumad/new/1.png")

    post("/api/settings",
         {"edits": [{"kind": "playlist", "name": "main", "set": {"fit": "cover"}}]})
    assert "fit = cover" in sign.as_member("lumad --check >&2; cat /etc/lumad/lumad-web.ini")
    assert sign.as_user("lumad", "ls /var/lib/lumad-web/private")[0] != 0

    token = sign.run("lumad-web --new-token monitor; systemctl restart lumad-web").strip()
    assert sign.run("find /var/lib/lumad-web/private ! -user lumad-web") == ""
    assert json.loads(curl("/api/session"))["signed_in"]
    assert "lumad_up 1" in sign.run(f"{CURL} -H 'Authorization: Bearer {token}' {SITE}/metrics")

    sign.run("systemctl stop lumad")
    assert "lumad_up 0" in curl("/metrics")
    sign.run("systemctl start lumad")
    until(lambda: "lumad_up 1" in curl("/metrics"), "the daemon")

    report = sign.run("systemd-analyze security lumad-web")
    assert float(re.search(r"Overall exposure level for \S+ ([\d.]+)", report)[1]) <= 2.5
    assert sign.run("systemd-analyze verify --man=no lumad-web.service") == ""
    sign.run("dpkg --purge lumad-web; rm /tmp/cookies")
    assert sign.run("find /etc/lumad /var/lib /var/cache -maxdepth 1 -name 'lumad-web*'") == ""
    assert sign.run("ls /srv/lumad/new") == "2.png\n"
    sign.run("rm -rf /srv/lumad/* /srv/lumad/.[a-z]*")
