#!/usr/bin/env bash
# replay --exec in format 2 with one worker, against pexpect and against a bare spawn.
set -euo pipefail
# shellcheck source=measure.bash
source "$SRCDIR/tests/bench/measure.bash"

cases=500
numbers=(1 2 3 4)
python=$(PATH=/usr/bin:$PATH command -v python3)
"$python" -c 'import pexpect' || { echo "this benchmark needs python3-pexpect" >&2 && exit 1; }

cc -O2 -D_GNU_SOURCE -pthread -o adder "$SRCDIR/tests/fixtures/programs/adder.c"
cp "$SRCDIR/tests/bench/exec_pexpect.py" "$BUILDDIR/tests/bench/exec_bare.bench" .
printf '%s\n' "${numbers[@]}" >input
./gamehost record --exec=./adder --seed=1 --eof one <input >/dev/null
mkdir cases
for ((i = 1; i <= cases; i++)); do
    printf '%s\n' "$(<one)" >"cases/$i.transcript"
done

measure 5 1 "./gamehost replay -j1 --exec=./adder cases" \
    "$python exec_pexpect.py $cases ./adder ${numbers[*]}" \
    "./exec_bare.bench $cases input ./adder"
echo "$cases plays of a C program, each four lines and the end of input"
report "Cases a second: replay --exec -j1" "$cases / ${seconds[0]}"
report "Cases a second: pexpect" "$cases / ${seconds[1]}"
report "Cases a second: a bare spawn" "$cases / ${seconds[2]}"
report "Rate against pexpect" "${seconds[1]} / ${seconds[0]}" '>= 1.5'
report "Cost against a bare spawn" "${seconds[0]} / ${seconds[2]}" '<= 1.5'
