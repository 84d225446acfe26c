#!/bin/busybox sh
# shellcheck shell=dash
# Usage: serve.sh SHELL...
# Runs each script whose number the host sends, and answers with the exit status.
set -e

cd /run/share
exec 3<>/dev/vport0p1
echo ready >&3
while read -r job <&3; do
    status=0
    "$@" -e "jobs/$job.sh" </dev/null >"jobs/$job.out" 2>&1 3>&- || status=$?
    echo "$status" >&3
done
