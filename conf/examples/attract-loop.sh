#!/bin/bash
# Usage: attract-loop.sh PROGRAM [ARGUMENT]...
# lumad plays until someone taps the screen. Then PROGRAM has the screen and the input devices until
# it ends or crashes, so have it end when it is left alone. lumad.ini needs:
#
#   [input]
#   tap = none

: "${1:?name the program}"

while true; do
    # A new subscription each time, so that a second tap does not start the program a second time.
    if grep -q '^{"event":"input",.*"input":"tap"' < <(lumactl --json events); then
        lumactl release -- "$@"
    else
        sleep 1
    fi
done
