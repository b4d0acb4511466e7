#!/usr/bin/env bash
# A game in real time, at 20 beats a second on a full screen of 80x24, saved as it is played.
set -euo pipefail
# shellcheck source=measure.bash
source "$SRCDIR/tests/bench/measure.bash"

command -v tmux >/dev/null || { echo "this benchmark needs tmux" >&2 && exit 1; }
export LC_ALL=C.UTF-8 XDG_STATE_HOME=$PWD/state
beats=${BEATS:-1200}
cc -O2 -shared -fPIC -I"$SRCDIR/src" -o runner.so "$SRCDIR/tests/fixtures/plugins/runner.c"

tmux() { command tmux -u -f /dev/null -S socket "$@"; }
wait_for() { until [[ $(tmux capture-pane -p) == *"$1"* ]]; do ((SECONDS < 110)) || exit 1; done; }
trap 'tmux kill-server 2>/dev/null; rm -rf "$scratch"' EXIT

play() {
    tmux new-session -d -x 80 -y 24 env TERM=tmux-256color ./gamehost --tui --game=./runner.so "$@"
    wait_for 'Press a key'
}

# The time that the host has spent on a processor, in nanoseconds.
work() {
    cut -d ' ' -f 1 "/proc/$(tmux display-message -p '#{pane_pid}')/schedstat"
}

# The recording's last write is that of the last beat. Keys come in between, two a second.
play --record=paced -- "$beats"
before=$(work)
tmux send-keys Up
start=$EPOCHREALTIME
until [[ $(tail -n 1 paced) == '! exit 0' ]]; do
    ((SECONDS < 100)) || exit 1
    sleep 0.5
    tmux send-keys Up
done
elapsed=$(calculate "$(stat -c %.6Y paced) - $start")
echo "$beats beats in $elapsed s"
report "Share of a core, in percent" "($(work) - $before) / 1e7 / $elapsed" '< 5'
report "Drift by the last beat, in milliseconds" "sqrt(($elapsed * 1000 - $beats * 50) ^ 2)" '< 50'

{ seq 12000 | sed 's/.*/tick/' && echo jump; } | ./gamehost --game=./runner.so --record=long >/dev/null
play --resume=long
start=$EPOCHREALTIME
tmux send-keys u
wait_for 'Beat 12000, score 0.'
report "Undo after 12,000 beats, key to screen, in milliseconds" "($EPOCHREALTIME - $start) * 1000" '< 50'
