"""
Runs in the guest: uinput.py KIND FIFO makes an input device, prints its node, and then has it send
the events that are written to the FIFO.
"""
import fcntl
import os
import struct
import sys

EV_KEY, EV_ABS = 1, 3
BUS_USB, BUS_HOST = 0x03, 0x19
KEY_RIGHT, KEY_POWER, BTN_TOUCH = 106, 116, 0x14a
ABS_X, ABS_Y, ABS_MT_SLOT, ABS_MT_X, ABS_MT_Y, ABS_MT_ID = 0, 1, 0x2f, 0x35, 0x36, 0x39
SIDE = 1000
# The bus, the keys, and the highest value of each axis.
KINDS = {
    "touch": (BUS_USB, [BTN_TOUCH], {ABS_X: SIDE, ABS_Y: SIDE, ABS_MT_X: SIDE, ABS_MT_Y: SIDE,
                                     ABS_MT_SLOT: 9, ABS_MT_ID: 65535}),
    "gpio": (BUS_HOST, [KEY_RIGHT, KEY_POWER], {}),
}
DEV_CREATE, DEV_SETUP, ABS_SETUP, GET_SYSNAME = 0x5501, 0x405c5503, 0x401c5504, 0x8040552c
SET_EVBIT, SET_KEYBIT, SET_PROPBIT, PROP_DIRECT = 0x40045564, 0x40045565, 0x4004556e, 1


def main(kind, fifo):
    bus, keys, axes = KINDS[kind]
    device = os.open("/dev/uinput", os.O_WRONLY)
    fcntl.ioctl(device, SET_EVBIT, EV_KEY)
    for key in keys:
        fcntl.ioctl(device, SET_KEYBIT, key)
    if axes:
        fcntl.ioctl(device, SET_EVBIT, EV_ABS)
        fcntl.ioctl(device, SET_PROPBIT, PROP_DIRECT)
    for axis, highest in axes.items():
        fcntl.ioctl(device, ABS_SETUP, struct.pack("H6i", axis, 0, 0, highest, 0, 0, 0))
    fcntl.ioctl(device, DEV_SETUP, struct.pack("4H80sI", bus, 1, 1, 1, kind.encode(), 0))
    fcntl.ioctl(device, DEV_CREATE)

    name = fcntl.ioctl(device, GET_SYSNAME, bytes(64)).rstrip(b"\0").decode()
    os.mkfifo(fifo)
    events = os.open(fifo, os.O_RDWR)
    print(*(node for node in os.listdir(f"/sys/class/input/{name}") if node.startswith("event")),
          flush=True)
    while True:
        os.write(device, os.read(events, 24 * 128))


if __name__ == "__main__":
    main(*sys.argv[1:])
