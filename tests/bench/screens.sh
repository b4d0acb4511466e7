#!/usr/bin/env bash
# Keys and screens, against tmux with its screen polled until it is right.
set -euo pipefail
# shellcheck source=measure.bash
source "$SRCDIR/tests/bench/measure.bash"

command -v tmux >/dev/null || { echo "this benchmark needs tmux" >&2 && exit 1; }
export LC_ALL=C.UTF-8
pairs=100
keys=$((2 * pairs))

# shellcheck disable=SC2046 # the flags are words
cc -O2 -o walker "$SRCDIR/tests/fixtures/programs/walker.c" $(pkg-config --cflags --libs ncursesw)
for ((i = 0; i < pairs; i++)); do
    printf '\e[C\e[D'
done | ./gamehost record --exec=./walker --screen walk.transcript >/dev/null 2>&1

# The two screens that the keys go between, from the recording's first two turns.
sed -n 's/^| //p' walk.transcript >rows
sed -n 1,24p rows >Left
sed -n 25,48p rows >Right
cat >with_tmux <<'END'
tmux() { command tmux -u -f /dev/null -S "socket.$$" "$@"; }
declare -A screen=([Left]=$(<Left) [Right]=$(<Right))
expect() { until [[ $(tmux capture-pane -p) == "${screen[$1]}" ]]; do ((SECONDS < 100)) || exit 1; done; }
trap 'tmux kill-server' EXIT
tmux new-session -d -x 80 -y 24 env NCURSES_NO_UTF8_ACS=1 ./walker
expect Left
for ((i = 0; i < $1; i++)); do
    for key in Right Left; do
        tmux send-keys $key
        expect $key
    done
done
END

measure 3 1 "./gamehost replay --exec=./walker walk.transcript" "bash with_tmux $pairs"
echo "$keys keys to a curses program, with all of an 80x24 screen compared after each"
report "Keys a second: replay --exec" "$keys / ${seconds[0]}"
report "Keys a second: tmux" "$keys / ${seconds[1]}"
report "Rate against tmux" "${seconds[1]} / ${seconds[0]}" '>= 10'
