#!/usr/bin/env bats
# What --ignore, --tolerance, --loose-credit and '! any' forgive, and what a failure says of them.
# shellcheck disable=SC2154,SC2016 # bats sets stderr; the programs' own variables

load common
load programs

# Writes ./answer, which prints its first text, reads a line, prints the second and exits.
answers() {
    printf '%s\n' '#!/bin/sh' "printf '$1'" 'read -r line' "printf '$2'" "${3:-exit 0}" >answer
    chmod +x answer
}

setup() {
    common_setup
    transcript t.transcript 'points: 4' '? Radius: $' '> 1' '| Area: 3.14159' '! exit 0'
}

# The failure must name just this option, and that must accept it.
assert_advice() {
    run -1 gamehost replay --exec=./answer t.transcript
    assert_contains "$output" "; $1, which $2 accepts"$'\n'
    # shellcheck disable=SC2086 # it may be two options
    assert_passes $2 --exec=./answer t.transcript
}

@test "a failure names the smallest option that accepts it" {
    answers 'Radius:' 'Area: 3.14159\n'
    assert_advice "only white space differs" --ignore=trailing-space
    answers 'Radius:\n' 'Area: 3.14159'
    assert_advice "only white space differs" --ignore=line-breaks
    answers 'Radius? ' 'Area: 3.14159\n'
    assert_advice "only punctuation differs here" --ignore=punctuation
    answers 'Radius: ' '\033[1mArea:\033[m 3.14159\n'
    assert_advice "only the use of colour or cursor codes differs here" --ignore=escapes
    answers 'Radius: ' '1\nArea: 3.14159\n'
    assert_advice "only the echo of the input differs here" --ignore=echo
    answers 'Radius: ' 'Area: 3.14159\n' 'exit 7'
    assert_advice "only the status differs here" --ignore=exit-status
    answers 'Radius: ' 'AREA: 3.1416\n'
    assert_advice "only letter case and rounding differ here" "--ignore=case --tolerance=1e-05"
}

@test "where other turns need more, the failure says what the whole test needs" {
    answers 'radius: ' 'Area 3.14159\n\n'
    run -1 gamehost replay --exec=./answer t.transcript
    assert_contains "$output" "--ignore=case accepts; the whole test needs \
--ignore=blank-lines,case,punctuation"
}

@test "no option is named for a wrong number, and none accepts it or a crash" {
    answers 'Radius: ' 'Area: 314159\n'
    run -1 gamehost replay --ignore=loose --tolerance=0.1 --exec=./answer t.transcript
    assert_lacks "$output" "accepts"
    answers 'Radius: ' 'Area: 3.14159\n' 'kill -SEGV $$'
    run -1 gamehost replay --ignore=loose --exec=./answer t.transcript
    assert_contains "$output" "crashed"
}

@test "headers add to the options" {
    answers 'radius: ' 'Area 3.142\n'
    sed -i '1a ignore: punctuation\ntolerance: 1e-3' t.transcript
    run -1 gamehost replay --exec=./answer t.transcript
    assert_passes --ignore=case --exec=./answer t.transcript
}

@test "'! any' takes any exit and waiting, but no crash, time-out or unread input" {
    sed -i 's/! exit 0/! any/' t.transcript
    for ending in 'exit 9' 'read -r more'; do
        answers 'Radius: ' 'Area: 3.14159\n' "$ending"
        assert_passes --update --exec=./answer t.transcript
        grep -qx '! any' t.transcript
    done
    answers 'Radius: ' 'Area: 3.14159\n' 'kill -ABRT $$'
    run -1 gamehost replay --exec=./answer t.transcript
    answers 'Radius: ' 'Area: 3.14159\n' 'exec sleep 60'
    run -1 gamehost replay --timeout=0.3 --exec=./answer t.transcript
    assert_contains "$output" "timed out"
    run -1 gamehost replay --exec="printf 'Radius: '" t.transcript
    assert_contains "$output" "unread"
}

@test "under '! any' a program need not wait for the end of input, unless it owes output there" {
    answers 'Radius: ' 'Area: 3.14159\n'
    sed -i 's/! exit 0/< end\n! any/' t.transcript
    assert_passes --exec=./answer t.transcript
    sed -i 's/! any/| Bye\n&/' t.transcript
    run -1 gamehost replay --exec=./answer t.transcript
    assert_contains "$output" "-| Bye"
}

@test "--loose-credit gives a share of the points, with --no-sandbox too" {
    mkdir -p class/{exact,loose,spaced,wrong}
    (cd class/exact && answers 'Radius: ' 'Area: 3.14159\n')
    (cd class/loose && answers 'radius? ' 'Area: 3.14159\n' 'exit 1')
    (cd class/spaced && answers 'Radius:' 'Area: 3.14159\n')
    (cd class/wrong && answers 'radius? ' 'Area: 3\n')
    run -0 --separate-stderr gamehost grade --no-sandbox --submissions=class --exec=./answer \
        --loose-credit=75% --csv=- t.transcript
    assert_equal "${lines[*]:1}" "exact,4,4,passed loose,3,4,nearly spaced,3,4,nearly \
wrong,0,4,wrong-output"
    run -1 gamehost replay --loose-credit=75 --format=gradescope --exec=class/loose/answer t.transcript
    assert_contains "$output" '"status": "failed", "score": 3, "max_score": 4'
    assert_contains "$output" '], "score": 3,'
    run -1 gamehost replay --loose-credit=75 --exec=class/wrong/answer t.transcript
    assert_contains "$output" "turn 2, after the input '1': wrong output"
}

@test "bad values are refused" {
    for option in --loose-credit={0.5,101,half,-1} --tolerance={-1,small}; do
        run -2 gamehost replay "$option" --exec=true t.transcript
        assert_contains "$output" "${option%=*}"
    done
}

@test "grade warns of each test that silence would pass, with --no-sandbox too" {
    mkdir -p class/one
    transcript star.transcript '*' '> 1' '*' '- error' '! any'
    transcript dots.transcript 'ignore: loose' '| ...' '! exit 0'
    touch empty.in empty.out
    run -0 --separate-stderr gamehost grade --no-sandbox --submissions=class --exec=true \
        ./*.transcript empty.in
    assert_equal "$(grep -o '[a-z.]*:1: a program that prints nothing' <<<"$stderr" | cut -d: -f1)" \
        $'dots.transcript\nstar.transcript\nempty.in'
}

@test "Gradescope says how to repeat a failure, and nothing of a hidden one" {
    answers 'Radius: ' 'Area: 3\n'
    transcript t.transcript "args: 'a b'" 'seed: 9' '? Radius: $' '> 1' '| secret' '> 2' '! any'
    run -1 gamehost replay --format=gradescope --exec=./answer t.transcript
    assert_contains "$output" "To repeat it:\\narguments: 'a b'\\nseed: 9\\ninput:\\n  1\\n\""
    sed -i '1a visibility: hidden' t.transcript
    run -1 gamehost replay --format=gradescope --exec=./answer t.transcript
    assert_contains "$output" '"visibility": "hidden"'
    assert_contains "$output" '"output": ""'
}
