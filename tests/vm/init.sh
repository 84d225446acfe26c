#!/bin/busybox sh
# shellcheck shell=dash
# The guest's first process. It moves into the host's root, read-only, and then serves the host.
set -e

if [ "$1" = serve ]; then
    export PATH=/usr/sbin:/usr/bin:/sbin:/bin TMPDIR=/run/tmp
    mkdir -m 1777 /run/tmp
    /lib/systemd/systemd-udevd --daemon
    udevadm trigger -c add --settle -s tty -y 'tty[0-9]' -y tty
    /run/busybox sh /run/serve /run/busybox sh
    poweroff -f
fi

/bin/busybox --install -s /bin
export PATH=/bin
for module in /modules/*; do
    insmod "$module"
done
share() {
    mkdir -p "$2"
    mount -t 9p -o "trans=virtio,version=9p2000.L,msize=512000,$3" "$1" "$2"
}
share root /host ro,cache=loose
mount -t proc proc /host/proc
mount -t sysfs sysfs /host/sys
mount -t debugfs debugfs /host/sys/kernel/debug
mount -t tracefs tracefs /host/sys/kernel/tracing
mount -t devtmpfs devtmpfs /host/dev
mount -t tmpfs -o mode=755 tmpfs /host/run
# These have places of their own, where any user reaches them wherever they lie on the host.
share build /host/run/build ro,cache=loose
share kernel /host/run/kernel ro,cache=loose
share share /host/run/share cache=none
cp /bin/busybox /init /serve /host/run
exec switch_root /host /run/busybox sh /run/init serve
