"""The curl examples of docs/http.md, as they stand there."""
import os
import re
import shutil
import subprocess

from PIL import Image

from signs import PATIENCE, RED, ROOT, WHITE, solid


def test_the_first_script(web, sign, slides, tmp_path):
    script = re.search(r"```sh\n(.*?)```", (ROOT / "docs/http.md").read_text(), re.S)[1]
    solid(tmp_path / "offer.png", WHITE)
    shutil.copy(web.data / "certificate.pem", tmp_path / "sign.pem")
    env = {
        **os.environ, "SIGN": f"https://localhost:{web.port}", "TOKEN": web.token, "no_proxy": "*"}
    output = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=env, check=True, text=True,
                            stdout=subprocess.PIPE, timeout=PATIENCE).stdout
    assert '"ok":false' not in output and '"offer.png"' in output and "lumad_up 1" in output
    words = Image.open(tmp_path / "now.png").convert("RGB")
    assert words.getpixel((0, 0)) != RED and len(words.getcolors()) > 2
    sign.wait_status(lambda status: not status["text"])
    assert not (slides / "offer.png").exists()
