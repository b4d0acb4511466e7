#!/usr/bin/env bash
# Gradescope runs this once, to build the image. Add the packages that your course needs.
set -eu
apt-get update
apt-get install -y gcc g++ make pkg-config libarchive-dev libvterm-dev
cd "$(mktemp -d)"
tar --extract --strip-components=1 --file /autograder/source/gamehost-*.tar.gz
./configure --without-curses
make install
