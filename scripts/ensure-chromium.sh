#!/bin/sh
# For CI: installs Debian's Chromium, which the inspector's tests drive, unless there is one.
# `npm test` never calls this. Run it with REQUIRE_CHROMIUM=1, so that those tests cannot be skipped.
set -eu

if [ -n "${CHROMIUM:-}" ] || command -v chromium >/dev/null || command -v chromium-browser >/dev/null; then
  exit 0
fi

sudo=
[ "$(id -u)" -eq 0 ] || sudo=sudo
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium
