#!/bin/sh
# Usage: install-once.sh SOURCE TARGET
# For `meson install`: a settings file that is already there belongs to the user.
set -eu

target=${DESTDIR-}$2
if [ -e "$target" ] || [ -L "$target" ]; then
    echo "Keeping $target"
else
    echo "Installing $1 to $target"
    install -D -m 644 "$1" "$target"
fi
