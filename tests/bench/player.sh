#!/usr/bin/env bash
# What a player waits for: the first screen, and an undo deep into a large game.
set -euo pipefail
# shellcheck source=measure.bash
source "$(dirname "$0")/measure.bash"

MOVES=10000
UNDOS=2000

echo 'int main(void) { return 0; }' | $CC -O2 -x c -o empty -
measure 10 200 ./empty './gamehost --game='{lightsout,memory,mines}
index=1
for game in lightsout memory mines; do
    report "start-up of $game, against an empty C program" "${seconds[index++]} / ${seconds[0]}" '<= 2'
done

# The mines fill every other cell of every other row, so each of the 7,301 safe cells takes a move.
# The last two stay shut, and flags make up the count.
layout=$(awk 'BEGIN { for (r = 1; r <= 99; r++) { for (c = 1; c <= 99; c++)
    printf r % 2 && c % 2 ? "*" : "."; printf r < 99 ? "/" : "" } }')
awk -v moves=$MOVES 'BEGIN { for (r = 1; r <= 99; r++) for (c = 1; c <= 99; c++)
    if (!(r % 2 && c % 2) && r + c < 197) { print r, c; moves-- }
    while (moves-- > 0) print "f 1 1" }' >moves
game="./gamehost --game=mines --layout=$layout"
# A move after each undo keeps the game at its full depth, and makes every undo play it again.
cp moves undos
for ((i = 0; i < UNDOS; i++)); do printf ':undo\nf 1 1\n'; done >>undos
cat moves - <<<:seed | sh -fc "$game" | tail -n 2 | grep -- --seed >/dev/null || {
    echo 'the game ended before the undos' >&2 && exit 1
}
measure 5 1 "sh -fc '$game <moves'" "sh -fc '$game <undos'"
undo=$(calculate "(${seconds[1]} - ${seconds[0]}) / $UNDOS")
report "milliseconds for :undo after $MOVES moves of mines on 99x99" "1000 * $undo" '< 100'
report 'speed of that undo, against playing the moves again on screen' "${seconds[0]} / $undo"

for count in 3000 30000; do
    awk -v count=$count 'BEGIN { for (i = 0; i < 2 * count; i++) print i < count ? 11 : ":undo" }' |
        ./gamehost --game=lightsout --seed=7 --record=$count.transcript >/dev/null
done
measure 5 10 './gamehost replay '{3000,30000}.transcript
report 'replay of 30,000 moves and as many undos, against 3,000' "${seconds[1]} / ${seconds[0]}" '<= 11'
