#!/usr/bin/env bash
# Replays many kinds of program, mixed, with six times as many workers as cores. None may differ.
# A kind whose tools are not installed is named and left out. REPLAYS=N makes a shorter run.
set -euo pipefail
# shellcheck source=measure.bash
source "$SRCDIR/tests/bench/measure.bash"

replays=${REPLAYS:-10000}
workers=$((6 * $(nproc)))
programs=$SRCDIR/tests/fixtures/programs
PATH=/usr/bin:$PATH:/usr/games
mkdir here kinds cases
cd here
kinds=() missing=() mixture=()

has() {
    type -P "$1" >/dev/null || { missing+=("$1") && return 1; }
}

# The command of every replay is `env`, and each transcript's arguments are its own command. A kind's
# share is how often it comes up, beside the others: the slow ones have less.
add() {
    local name=$1 share=$2
    kinds+=("$name")
    for ((; share > 0; share--)); do
        mixture+=("$name")
    done
}

# written NAME SHARE TRANSCRIPT COMMAND: a kind that must play a transcript written beforehand.
written() {
    sed "1a args: $4" "$3" >"../kinds/$1"
    add "$1" "$2"
}

# recorded NAME SHARE INPUT [OPTION]... -- COMMAND...: one that must repeat its own recording.
recorded() {
    printf '%b' "$3" | ../gamehost record --exec=env --no-check "../kinds/$1" "${@:4}" >../log 2>&1 ||
        { cat ../log && exit 1; }
    add "$1" "$2"
}

add_plain_programs() {
    local adds=../adds.transcript
    sed '1s/1/2/' "$programs/adder.transcript" >$adds
    cc -D_GNU_SOURCE -pthread -o adder "$programs/adder.c"
    written c 20 $adds ./adder
    written c-in-format-1 10 "$programs/adder.transcript" ./adder
    written c-with-epoll 10 $adds './adder epoll'
    if has g++; then
        g++ -o adder++ "$programs/adder.cpp"
        written c++ 10 $adds ./adder++
    fi
    if has python3; then
        written python 4 $adds "python3 '$programs/adder.py'"
        recorded python-traceback 2 'x\n' -- python3 -c 'import random; print(random.random()); int(input())'
    fi
    if has perl; then
        recorded perl 5 'a\nb\n' --eof -- perl -ne 'print STDERR rand(), " "; print'
    fi
    echo 3 >best
    # shellcheck disable=SC2016 # for the program's shell
    recorded files 5 '5\n' --given=best --written=best -- sh -c 'cat best; read -r n; echo $n >best'
    recorded interrupt 5 '\003' --screen -- bash -c 'trap "echo caught; exit" INT; read -r'
}

add_late_answers() {
    local late=$programs/late.transcript way
    cc -D_GNU_SOURCE -pthread -o late "$programs/late.c"
    for way in sleep semaphore work poll timerfd; do
        written "late-$way" 8 "$late" "./late $way 5"
    done
    written late-tick 1 "$late" './late tick 20'
    sed '1s/2/1/' "$late" >../old.transcript
    written late-in-format-1 8 ../old.transcript './late sleep 2'
    { sed '$d' "$late" && printf '%s\n' '< end' '| bye' '! exit 0'; } >../logged.transcript
    written tee 10 ../logged.transcript "bash '$programs/late.bash'"
    # shellcheck disable=SC2016 # for the program's shell
    written pipeline 5 "$late" 'sh -c '\''echo ready; cat | while read -r a; do sleep 0.01; echo got $a; done'\'
    if has python3; then
        written python-timer 3 "$late" "python3 '$programs/late.py'"
        written python-asyncio 1 "$late" "python3 '$programs/late.py' loop"
    fi
    if has node; then
        written node-timer 2 "$late" "node '$programs/late.js'"
    fi
    if has javac; then
        javac -d . "$programs/Late.java"
        written java-timer 1 "$late" 'java Late'
    fi
}

add_screens() {
    local walks=$programs/walker.transcript
    # shellcheck disable=SC2046 # the flags are words
    cc -o walker "$programs/walker.c" $(pkg-config --cflags --libs ncursesw)
    written curses 8 "$walks" ./walker
    written curses-tick 1 "$walks" './walker ticks'
    if has python3; then
        written python-curses 2 "$walks" "python3 '$programs/walker.py'"
    fi
    if has fpc; then
        fpc -FU.. -opascal -FE. "$programs/walker.pas" >../log
        recorded pascal-crt 4 '\e[C\e[Cq' --styles -- ./pascal
    fi
    seq 200 >numbers
    if has less; then
        recorded less 4 ' j/150\nGq' --styles -- less numbers
    fi
    if has nano; then
        recorded nano 2 'hi\e[B\x0b\x0f\n\x18' --styles --written=note -- nano --ignorercfiles note
    fi
    if has hangman; then
        recorded hangman 2 'eat' --screen -- hangman
        recorded canfield 2 'nhtq' --screen -- canfield
    fi
    if has nudoku; then
        recorded nudoku 2 'lj5Q' --styles -- nudoku
    fi
}

add_plain_programs
add_late_answers
add_screens

# A step with no factor in common with the count mixes the kinds, and comes to each share in turn.
declare -A text
for name in "${kinds[@]}"; do
    text[$name]=$(<"../kinds/$name")
done
for ((i = 0; i < replays; i++)); do
    name=${mixture[i * 10007 % ${#mixture[@]}]}
    printf '%s\n' "${text[$name]}" >"../cases/$i-$name.transcript"
done

../gamehost replay -j$workers --exec=env ../cases >../report || head -n 60 ../report
echo "$replays replays of ${#kinds[@]} kinds of program, by $workers workers: ${kinds[*]}"
((${#missing[@]} == 0)) || echo "Not installed: ${missing[*]}"
report "Kinds of program" ${#kinds[@]} '>= 15'
report "Replays that differed" "$replays - $(tail -n 1 ../report | cut -d ' ' -f 1)" '== 0'
