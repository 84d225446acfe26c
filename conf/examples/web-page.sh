#!/bin/sh
# Usage: web-page.sh URL SLIDE.png [WIDTH,HEIGHT]
# Makes a slide of a web page; run it from cron to keep that fresh. While the page cannot be
# fetched, the last picture stays. It needs curl and chromium.
set -eu

url=$1 slide=$2 size=${3:-1920,1080}

# Chromium would photograph its own error page.
curl --fail --silent --show-error --location --max-time 30 --output /dev/null -- "$url"

# Hidden, so that it does not play, and in the slide's folder, so that the rename is atomic.
scratch=$(mktemp -d "$(dirname -- "$slide")/.web-page.XXXXXX")
profile=$(mktemp -d)
trap 'rm -rf "$scratch" "$profile"' EXIT

timeout 120 chromium --headless --hide-scrollbars --window-size="$size" --user-data-dir="$profile" \
    --virtual-time-budget=10000 --screenshot="$scratch/page.png" "$url" >/dev/null 2>&1
chmod a+r "$scratch/page.png"
mv -- "$scratch/page.png" "$slide"
