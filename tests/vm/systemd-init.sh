#!/bin/busybox sh
# shellcheck shell=dash
# The first process of a guest with a disk of its own. It hands over to that disk's systemd, with
# one unit added, which serves the host.
set -e

/bin/busybox --install -s /bin
export PATH=/bin
for module in /modules/*; do
    insmod "$module"
done
mkdir -p /dev /disk
mount -t devtmpfs devtmpfs /dev
until [ -b /dev/vda ]; do
    sleep 0.1
done
mount -t ext4 /dev/vda /disk
mount -t tmpfs -o mode=755 tmpfs /disk/run
share() {
    mkdir -p "$2"
    mount -t 9p -o "trans=virtio,version=9p2000.L,msize=512000,$3" "$1" "$2"
}
share modules /disk/usr/lib/modules ro,cache=loose
share share /disk/run/share cache=none
cp /bin/busybox /serve /disk/run

units=/disk/run/systemd/system
mkdir -p $units/multi-user.target.wants
cat >$units/host.service <<END
[Unit]
After=multi-user.target
[Service]
ExecStart=/run/busybox sh /run/serve /bin/sh
END
ln -s ../host.service $units/multi-user.target.wants
exec switch_root /disk /sbin/init
