#!/bin/sh
# Usage: tv-power.sh [CEC-DEVICE]
# Puts the TV on standby when lumad switches the screen off, and wakes it again, over HDMI-CEC.
# It needs cec-ctl from v4l-utils, and the groups video and lumad.

device=${1:-/dev/cec0}

switch_tv() {
    # Joins the bus anew each time, since the TV may have been moved to another port.
    address=$(cec-ctl --device "$device" --playback --osd-name lumad |
        awk '/Physical Address/ { address = $NF } END { print address }')
    if [ "$1" = off ]; then
        cec-ctl --device "$device" --skip-info --to 0 --standby
    else
        cec-ctl --device "$device" --skip-info --to 0 --image-view-on
        cec-ctl --device "$device" --skip-info --to 0 --active-source "phys-addr=$address"
    fi
}

while true; do
    lumactl --json events | while read -r line; do
        case $line in
            # Subscribed: catch up with what happened before.
            '{"ok":true}')
                case $(lumactl --json status) in
                    *'"state":"off"'*) switch_tv off ;;
                    *) switch_tv on ;;
                esac
                ;;
            '{"event":"power",'*'"power":"off"'*) switch_tv off ;;
            '{"event":"power",'*'"power":"on"'*) switch_tv on ;;
        esac
    done
    sleep 2
done
