#!/usr/bin/env bash
# The Lights Out solver: its slowest hint, and its answers for all 5 by 5 boards against OEIS.
set -euo pipefail

tools=$BUILDDIR/tests/bench/lightsout

echo "A hint at 19 by 19:"
"$tools/hint.bench"
echo "Boards of 5 by 5, by the fewest presses that solve them:"
"$tools/all_boards.bench"
