"""lumad-mqtt's ini file and command line. Nothing here connects to anything."""
import re
import socket
import subprocess

import pytest

from signs import BUILD, PATIENCE, ROOT

pytestmark = pytest.mark.skipif(not (BUILD / "lumad-mqtt").exists(),
                                reason="needs a build with the mqtt feature")


def run(*options, program="lumad-mqtt"):
    done = subprocess.run([BUILD / program, *options], capture_output=True, text=True,
                          timeout=PATIENCE)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize("line, message", [
    ("hots = a", "did you mean 'host'"),
    ("host = mqtts://me:horse@a", "host: give a host name"),
    ("host = a:8883", "the port has its own key"),
    ("password = horse", "password: unknown key"),
    ("name = a/b", "holds a '/'"), ("name = +", "holds a '+'"), ("name = a\tb", "control"),
    ("name = " + "n" * 65, "longer than 64"), ("groups = a, #b", "holds a '#'"),
    ("prefix = $SYS", "holds a '$'"), ("discovery-prefix = a/", "at the end"),
    ("tls = maybe", "tls: "), ("port = 0", "port: "), ("keepalive = 1s", "from 5s"),
    ("ca-file = absent", "cannot read"), ("cert-file = mqtt.ini", "needs a key-file"),
    ("ca-file = mqtt.ini\ntls = no", "needs tls"), ("password-file = mqtt.ini", "username"),
    ("password-file = /dev/null\nusername = a", "is empty"), ("[display]", "belongs in"),
])
def test_a_mistake_is_named_with_its_line(tmp_path, line, message):
    ini = tmp_path / "mqtt.ini"
    ini.write_text(f"[mqtt]\n{line}\n")
    status, output = run("-c", ini, "--check")
    assert status == 1 and f"{ini}:2: " in output and message in output and "horse" not in output


def test_the_command_line(tmp_path):
    shipped = ["-c", ROOT / "conf/mqtt.ini", "--socket", tmp_path / "none"]
    status, output = run(*shipped)
    assert status == 2 and "set `host`" in output
    status, output = run(*shipped, "--check", "--host", "broker.invalid", "--groups", "a,b")
    assert status == 0 and "port 8883, verified TLS" in output and "lumad/group/b/command" in output
    assert f"lumad/sign/{socket.gethostname()}/command" in output
    assert "port 1883, not encrypted" in run(*shipped, "--check", "--host", "a", "--tls=no")[1]
    assert [run(*shipped, "--check", "--host", "a", *more)[0]
            for more in (["--nonsense"], ["--name", "#"], ["word"])] == [2, 2, 2]
    assert run("-c", tmp_path / "absent", "--check", "--host", "a")[0] == 1
    assert re.fullmatch(r"lumad-mqtt \d\S+\n", run("--version")[1])


def test_the_documents_name_every_key():
    keys = set(re.findall(r"^  --([a-z-]+)", run("--help")[1], re.MULTILINE)) - {"check", "help"}
    for page, pattern in [("conf/mqtt.ini", r"^;([a-z-]+) ="),
                          ("docs/man/lumad-mqtt.8.scd", r"^\*([a-z][a-z-]+)\* = ")]:
        assert set(re.findall(pattern, (ROOT / page).read_text(), re.MULTILINE)) == keys
    assert keys <= set(re.findall(r"`([a-z-]+)`", (ROOT / "docs/mqtt.md").read_text()))


def test_lumad_does_not_trip_over_the_section(tmp_path, slides):
    (tmp_path / "mqtt.ini").write_text("[mqtt]\nhost = broker.invalid\n")
    (tmp_path / "lumad.ini").write_text("[daemon]\ninclude = *.ini\n[playlist]\nslide = slides\n")
    status, output = run("-c", tmp_path / "lumad.ini", "--check", program="lumad")
    assert status == 0 and "mqtt.ini:1: [mqtt] has no effect" in output
