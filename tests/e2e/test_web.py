"""lumad-web for scripts: commands, events, screenshots and metrics."""
from signs import GREEN


def test_a_command_changes_the_screen(web, sign):
    events = web.events()
    assert web.post("/api/command", "next --wait").json == {"ok": True}
    assert sign.color() == GREEN
    assert events.wait("transition-end")["scene"].endswith("2.png")
    assert web.get("/api/screenshot").body[:4] == b"\x89PNG"
    assert b"lumad_up 1" in web.get("/metrics", tls=True).body
    assert web.post("/api/command", "status", token=False, headers={"Cookie": web.login()}).json["index"] == 2
    assert web.post("/api/command", "status", token=False).status == 401
