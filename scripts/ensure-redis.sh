#!/bin/sh
# For CI: installs Debian's redis-server, unless there is one. The tests that need it start their
# own, on a free port. `npm test` never calls this.
set -eu

if command -v redis-server >/dev/null; then
  exit 0
fi

sudo=
[ "$(id -u)" -eq 0 ] || sudo=sudo
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends redis-server
