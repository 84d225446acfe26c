#!/usr/bin/env python3
"""Prints each slide that reaches the screen, and each that cannot. Outlasts a restart of lumad."""
import json
import os
import socket
import time
from collections.abc import Iterator
from typing import Any

SOCKET = os.environ.get("LUMAD_SOCKET", "/run/lumad/lumad.sock")


def messages() -> Iterator[dict[str, Any]]:
    """The reply to `subscribe`, and then the events until the daemon ends."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(SOCKET)
        connection.sendall(b"subscribe\n")
        with connection.makefile("rb") as lines:
            yield from (json.loads(line) for line in lines if line.endswith(b"\n"))


def describe(message: dict[str, Any]) -> str:
    if "ok" in message:
        return "listening" if message["ok"] else f"refused: {message['error']}"
    if message["event"] == "transition-end":
        return f"shown: {message['scene']!r}"
    if message["event"] == "skipped":
        return f"skipped: {message['scene']!r}: {message['error']!r}"
    return ""


def main() -> None:
    while True:
        try:
            for line in filter(None, map(describe, messages())):
                print(line, flush=True)
        except (FileNotFoundError, ConnectionRefusedError, ConnectionResetError):
            pass  # lumad is not up, or has just gone
        time.sleep(1)


if __name__ == "__main__":
    main()
