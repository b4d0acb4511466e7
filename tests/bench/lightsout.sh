#!/usr/bin/env bash
# The Lights Out solver: its slowest hint against the target, and the 5 by 5 census against OEIS.
set -euo pipefail

tools=$BUILDDIR/tests/bench/lightsout

echo "A hint at 19 by 19:"
"$tools/hint.bench"
echo "Boards of 5 by 5, by the fewest presses that solve them:"
"$tools/census.bench"
