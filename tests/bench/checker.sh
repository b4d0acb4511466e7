#!/usr/bin/env bash
# A checker that plays games of 200 turns, against the same bot on pexpect.
set -euo pipefail
# shellcheck source=measure.bash
source "$SRCDIR/tests/bench/measure.bash"

games=50
turns=$((games * 200))
python=$(PATH=/usr/bin:$PATH command -v python3)
"$python" -c 'import pexpect' || { echo "this benchmark needs python3-pexpect" >&2 && exit 1; }

cc -O2 -D_GNU_SOURCE -pthread -o adder "$SRCDIR/tests/fixtures/programs/adder.c"
cp "$SRCDIR/tests/bench/checker_bot.py" bot.py
printf '%s\n' 'gamehost transcript 2' 'check: sums' "plays: $games" '*' '! continue' >t.transcript

# A checker is a new process for each game. pexpect can be that too, or play all games in one.
measure 5 1 "./gamehost replay -j1 --exec=./adder '--checker=$python bot.py' t.transcript" \
    "$python bot.py $games ./adder" \
    "sh -c 'for game in \$(seq $games); do $python bot.py 1 ./adder || exit; done'"
echo "$games games of 200 turns against a C program"
report "Turns a second: a checker, replay -j1" "$turns / ${seconds[0]}"
report "Turns a second: pexpect, all games in one process" "$turns / ${seconds[1]}"
report "Turns a second: pexpect, a process for each game" "$turns / ${seconds[2]}"
report "Rate against pexpect in one process" "${seconds[1]} / ${seconds[0]}" '>= 1'
report "Rate against pexpect with a process for each game" "${seconds[2]} / ${seconds[0]}" '>= 1'
