#!/bin/sh
# Usage: doorbell.sh [SNAPSHOT]
# Run it when the bell rings. It puts up the door camera's picture, or words if there is none that
# can be read, and then the playlist goes on where it was.

words='Someone is at the door'
hold=${HOLD:-20s}

if [ $# -gt 0 ] && lumactl show - --now --hold "$hold" --caption "$words" <"$1"; then
    exit 0
fi
exec lumactl text "$words" --now --hold "$hold" --background navy
