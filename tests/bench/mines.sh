#!/usr/bin/env bash
# The mines solver's win rates, and its speed and the no-guess dealer's against sgt-mines.
# MINES_GAMES=N plays N games for each rate, in place of 100,000.
set -euo pipefail
export LC_ALL=C

games=${MINES_GAMES:-100000}
seed=9000000000000000000 # Far from every seed that the solver was tuned on.
tools=$BUILDDIR/tests/bench/mines
peer=$(PATH=$PATH:/usr/games command -v sgt-mines || true)

autoplay() {
    "$BUILDDIR/gamehost" autoplay --game=mines --seed="$seed" "$@"
}

# Takes a count, then a command that does that many things.
cpu_milliseconds_each() {
    local count=$1 seconds TIMEFORMAT='%U %S'
    shift
    seconds=$({ time "$@" >/dev/null 2>&3; } 3>&2 2>&1) || return
    awk -v count="$count" '{ print ($1 + $2) * 1000 / count }' <<<"$seconds"
}

compare_speed() {
    local peer_deal safe opening deal
    peer_deal=$(cpu_milliseconds_each 1000 "$peer" --generate 1000 30x16n99)
    safe=$(cpu_milliseconds_each 5000 autoplay --games=5000 -j 1 --level=expert --first=safe)
    opening=$(cpu_milliseconds_each 5000 autoplay --games=5000 -j 1 --level=expert)
    deal=$(cpu_milliseconds_each 20000 "$tools/deal.bench" 20000 "$seed")
    awk -v peer="$peer_deal" -v safe="$safe" -v opening="$opening" -v deal="$deal" 'BEGIN {
        game = "  game, %-16s %.3f ms, %.2f of a peer deal\n"
        printf "  sgt-mines deal         %.3f ms\n", peer
        printf game, "--first=safe", safe, safe / peer
        printf game, "--first=opening", opening, opening / peer
        printf "  no-guess deal          %.3f ms, %.1f times the peer rate\n",
            deal, peer / deal
    }'
}

# Takes a level, a first move, and the figures to print beside the rate.
win_rate() {
    local result
    result=$(autoplay --games="$games" --level="$1" --first="$2" | tail -n 1)
    printf '  %-12s %-7s  %s\n  %21s %s\n' "$1" "$2" "$result" '' "$3"
}

longest_waits() {
    local count=$1 result
    shift
    result=$("$tools/wait.bench" "$count" "$seed" "$@")
    printf '  %-44s %s\n' "$*" "$result"
}

echo "CPU time on expert boards"
if [[ -n $peer ]]; then
    compare_speed
else
    echo "  skipped: the peer, sgt-mines, comes with Debian's sgt-puzzles"
fi

echo "Longest waits"
longest_waits 2000 --level=expert
longest_waits 20 --rows=99 --cols=99 --mines=2000
longest_waits 200 --rows=99 --cols=99 --mines=2700
longest_waits 3 --rows=99 --cols=99 --mines=3000 --no-guess
knots=$("$tools/hardest.bench")
printf '  %-44s %s\n' "200 knots of numbers on 99 by 99" "$knots"

echo "No-guess expert boards"
autoplay --games=$(((games + 9) / 10)) --level=expert --no-guess | tail -n 2 | sed 's/^/  /'

echo "Win rates"
win_rate beginner safe "published: 91.70%"
win_rate beginner opening "published: 97.17%"
win_rate intermediate safe "published: 78.23%"
win_rate intermediate opening "published: 89.08%"
win_rate expert safe "the best that we found published: 41%, by Hill's Java solver"
win_rate expert opening "the best that we found published: 54.3%, by Hill's Java solver"
