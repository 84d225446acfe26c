"""Answers for lumad's units on a private D-Bus, as systemd would, until its input ends.

It takes the socket's path and a file with the service's ActiveState, and prints the bus's address.
"""
import sys
import tempfile
from pathlib import Path

from gi.repository import Gio, GLib

socket, state = sys.argv[1], Path(sys.argv[2])


def answer(connection, message, incoming):
    if not incoming or message.get_message_type() != Gio.DBusMessageType.METHOD_CALL:
        return message
    reply = Gio.DBusMessage.new_method_reply(message)
    if message.get_member() == "Hello":
        reply.set_body(GLib.Variant("(s)", [":1.1"]))
    else:
        values = {
            ("lumad_2eservice", "Unit", "ActiveState"): GLib.Variant("s", state.read_text()),
            ("lumad_2esocket", "Unit", "ActiveState"): GLib.Variant("s", "active"),
            ("lumad_2esocket", "Socket", "Listen"): GLib.Variant("a(ss)", [("Stream", socket)]),
        }
        interface, name = message.get_body().unpack()
        key = Path(message.get_path()).name, interface.rpartition(".")[2], name
        reply.set_body(GLib.Variant("(v)", [values[key]]))
    connection.send_message(reply, Gio.DBusSendMessageFlags.NONE)
    return None


def accept(server, connection):
    connections.append(connection)
    connection.add_filter(answer)
    return True


connections = []
with tempfile.TemporaryDirectory(prefix="lumad-bus-") as folder:
    server = Gio.DBusServer.new_sync(f"unix:path={folder}/bus", Gio.DBusServerFlags.NONE,
                                     Gio.dbus_generate_guid())
    server.connect("new-connection", accept)
    server.start()
    print(server.get_client_address(), flush=True)
    loop = GLib.MainLoop()
    GLib.io_add_watch(sys.stdin, GLib.PRIORITY_DEFAULT, GLib.IO_HUP, lambda *_: loop.quit())
    loop.run()
