#!/usr/bin/env bats
# --explore: the search for tests that are missing, in replay and in grade.
# shellcheck disable=SC2154 # bats sets $stderr

load common
load programs

EXERCISES=$SRCDIR/tests/fixtures/exercises

setup_file() {
    local name script
    cc -o "$BATS_FILE_TMPDIR/right" "$EXERCISES/guess.c"
    grep -E '^guess .* (takes-zero|takes-negative|six-tries|level-zero) ' "$EXERCISES/variants.txt" |
        while read -r _ _ name script; do
            sed "$script" "$EXERCISES/guess.c" | cc -x c -o "$BATS_FILE_TMPDIR/$name" -
        done
}

setup() {
    common_setup
    mkdir checks class
    transcript_2 checks/win.transcript 'ignore: case' '*' '> 10' '/ Guess: ?' '> 5' \
        '# Too low.' '| Too small.' '/ Guess: ?' '> 8' '| Right, in 2 tries.' '! exit 0'
    RIGHT=$BATS_FILE_TMPDIR/right
}

explore() {
    run --separate-stderr gamehost replay --exec="$BATS_FILE_TMPDIR/$1" --reference="$RIGHT" \
        --explore=found --tries=70 "${@:2}" checks
}

# Each argument is STUDENT:PROGRAM.
enrol() {
    local student
    for student in "$@"; do
        mkdir "class/${student%:*}"
        cp "$BATS_FILE_TMPDIR/${student#*:}" "class/${student%:*}/source"
    done
}

grade() {
    run --separate-stderr gamehost grade --submissions=class --build='cp source main' \
        --exec=./main --reference="$RIGHT" --tries=12 "$@" checks
}

script() {
    printf '%s\n' '#!/bin/sh' "${@:2}" >"$1"
    chmod +x "$1"
}

@test "a finding is a short transcript that keeps the patterns, which only the reference passes" {
    explore takes-zero
    assert_status 1
    assert_contains "$output" $'0 at \'Guess:\' (found/0-at-guess.transcript)\n'
    assert_contains "$output" $'input: 5, 0\n'
    assert_contains "$output" '+| Too small.'
    assert_equal "${lines[-1]}" '1 finding from 70 variations'
    assert_equal "$(cat found/*)" "$(printf '%s\n' 'gamehost transcript 2' "title: 0 at 'Guess:'" \
        '# fails: the program' 'ignore: case' 'seed: 1' '' '*' '> 5' '/ Guess: ?' '> 0' \
        '? Guess: $' '! waiting')"
    assert_passes --exec="$RIGHT" found
    run -1 gamehost replay --exec="$BATS_FILE_TMPDIR/takes-zero" found
}

@test "a right program gives no finding, and one fault at two prompts gives two" {
    explore right
    assert_status 0
    assert_equal "$(ls found)" ""
    explore takes-negative
    assert_equal "$(grep -h '^title' found/* | sed 's/.* at //' | sort | xargs)" 'Guess: Level:'
}

@test "a finding is shrunk until no turn can go, and is the same at any -j" {
    explore six-tries -j1 --tries=140
    assert_equal "$(grep -c '^>' found/*)" 7
    local first=$output
    mv found first
    explore six-tries -j3 --tries=140
    assert_equal "$output" "$first"
    diff -r first found
}

@test "a line that comes to answer another prompt is named at that one, and is no second finding" {
    # shellcheck disable=SC2016 # for the scripts
    local loop='while printf "Item: " && read -r item; do [ "$item" = tea ] || continue
        printf "Cups: "; read -r cups; case $cups in [1-9]) echo Poured;; *) echo No;; esac; done'
    script right.sh "$loop"
    script wrong.sh "${loop/echo No/echo Poured}"
    transcript_2 checks/win.transcript '? Item: $' '> jam' '? Item: $' '> tea' '? Cups: $' '> 2' \
        '| Poured' '? Item: $' '! waiting'
    run -1 gamehost replay --exec=./wrong.sh --reference=./right.sh --explore=found --tries=70 checks
    assert_equal "$(grep -h '^title' found/*)" "title: 0 at 'Cups:'"
}

@test "of two inputs that show the same, a long one is not the one that is shown" {
    # shellcheck disable=SC2016 # for the script
    script wrong.sh 'read -r line; [ ${#line} -lt 40 ] && [ "$line" != "a a" ] || echo Oops'
    transcript_2 checks/win.transcript '> a' '! exit 0'
    run -1 gamehost replay --exec=./wrong.sh --reference='sh -c "read line"' --explore=found \
        --tries=100 checks
    assert_equal "$(grep -h '^title' found/*)" "title: 'a a' as input 1"
}

@test "a harmless message does not stand for a wrong answer at the same prompt" {
    # shellcheck disable=SC2016 # for the scripts
    script right.sh 'read -r n; echo "got $n"'
    # shellcheck disable=SC2016
    script wrong.sh 'read -r n; [ "$n" != 0 ] || echo Really; echo "got ${n:-5}"'
    transcript_2 checks/win.transcript '> 7' '| got 7' '! exit 0'
    run -1 gamehost replay --exec=./wrong.sh --reference=./right.sh --explore=found --tries=4 checks
    assert_contains "$output" $'\nnothing as input 1 (found/'
    assert_contains "$output" $'likewise: 0 as input 1\n'
    assert_lacks "$output" 'wording'

    transcript_2 checks/win.transcript '> 7' '/ got [0-9]+' '! exit 0'
    run -1 gamehost replay --exec=./wrong.sh --reference=./right.sh --explore=other --tries=4 checks
    assert_contains "$output" $'likewise: nothing as input 1\n'
    # shellcheck disable=SC2016
    script wrong.sh 'read -r n; echo "got ${n:-none}"'
    run -1 gamehost replay --exec=./wrong.sh --reference=./right.sh --explore=other --tries=4 checks
    assert_contains "$output" 'may be a matter of wording'
}

@test "the turns of a menu's choice are repeated and shrunk together, and numbers are set close" {
    # shellcheck disable=SC2016 # for the scripts
    local loop='n=0; while printf "Item: " && read -r item && [ "$item" = tea ]; do
        printf "Cups: "; read -r cups; n=$((n + 1)); done; [ $n -ge 4 ] && echo Free; exit 0'
    script right.sh "$loop"
    script wrong.sh "${loop/-ge/-gt}"
    transcript_2 checks/win.transcript '? Item: $' '> tea' '? Cups: $' '> 2' '? Item: $' '> bye' '! exit 0'
    run -1 gamehost replay --exec=./wrong.sh --reference=./right.sh --explore=found --tries=120 checks
    assert_equal "$(grep -c '^> tea' found/*)" 4

    script right.sh 'read -r line'
    # shellcheck disable=SC2016
    script wrong.sh 'read -r line; echo "$line" | grep -Ex "(9+|10+|10*1)/(9+|10+|10*1)"; exit 0'
    transcript_2 checks/win.transcript '> 3/4' '! exit 0'
    run -1 gamehost replay --exec=./wrong.sh --reference=./right.sh --explore=close --tries=12 checks
}

@test "no file in the folder is lost, and a second run adds none" {
    mkdir found
    echo mine >found/0-at-guess.transcript
    explore takes-zero --tries=4
    explore takes-zero --tries=4
    assert_equal "$(cd found && echo *)" '0-at-guess-2.transcript 0-at-guess.transcript'
    assert_equal "$(<found/0-at-guess.transcript)" mine
}

@test "arguments, given files, written files and plain pairs are varied too" {
    # shellcheck disable=SC2016 # for the scripts
    local start='[ "$1" -gt 0 ] 2>/dev/null || exit 3; printf "Word: "; read -r word'
    # shellcheck disable=SC2016
    script right.sh "$start" 'grep -cxFe "$word" words >count; exit 0'
    # shellcheck disable=SC2016
    script wrong.sh "${start/-gt/-ge}" 'sed \$d words | grep -cxFe "$word" >count; exit 0'
    transcript_2 checks/win.transcript 'args: 2' '@ given words' '| ant' '| bee' '| cow' '@ play' \
        '? Word: $' '> bee' '! exit 0' '@ written count' '| 1'
    run -1 gamehost replay --exec=./wrong.sh --reference=./right.sh --explore=found --tries=30 checks
    assert_contains "$(<found/0-as-argument-1.transcript)" $'! exit 3'
    assert_contains "$(<found/cow-at-word.transcript)" $'> cow\n! exit 0\n@ written count\n| 1'
    assert_passes --exec=./right.sh found

    echo abc | tee a.in >a.out
    run -1 gamehost replay --exec='tr -d 0-9' --reference=cat --explore=digits --tries=20 a.in
    assert_passes --exec=cat digits
}

@test "input on which the reference crashes or hangs stands apart" {
    run -1 gamehost replay --exec="$RIGHT" --reference="$BATS_FILE_TMPDIR/level-zero" \
        --explore=found --tries=8 checks
    assert_contains "$output" $'== The reference itself crashes or hangs on these\n\n0 at'
    assert_contains "$(<found/reference-0-at-level.transcript)" '# fails: the reference'

    # shellcheck disable=SC2016 # for the script
    script hangs.sh 'read -r line; while [ "$line" = 0 ]; do :; done'
    transcript_2 one.transcript '> 1' '! exit 0'
    run -1 gamehost replay --exec='sh -c "read line"' --reference=./hangs.sh --explore=found \
        --tries=3 --timeout=0.2 one.transcript
    assert_contains "$output" 'timed out'
}

@test "a new build of a plugin is compared with the game, or with an old build, and may crash" {
    gamehost new demo >/dev/null
    mkdir old
    cc -shared -fPIC -I"$SRCDIR/src" -o old/demo.so demo/demo.c
    sed -E '/^static .* feed\(/,/^\{/s/^\{/{ if (line[0] == 48) __builtin_trap();/' demo/demo.c >new.c
    cc -shared -fPIC -I"$SRCDIR/src" -o new.so new.c
    run -1 gamehost replay --game=./new.so --plugin-dir=old --explore=found --tries=9 demo
    assert_contains "$output" 'the game crashed'
    assert_passes --plugin-dir=old found
    run -1 gamehost replay --game=old/demo.so --reference=./new.so --explore=other --tries=9 demo
    assert_contains "$output" 'The reference itself crashes'
}

@test "what cannot work is refused at the start, with the cause" {
    refused() {
        run --separate-stderr gamehost replay "${@:2}" checks
        assert_status 2
        assert_contains "$stderr" "$1"
        assert_equal "$output" ""
    }
    refused "--reference: cannot run './gone'" --exec="$RIGHT" --reference=./gone --explore=found
    refused "must pass every test, and does not: checks/win" --exec="$RIGHT" --reference=true --explore=found
    refused "needs --reference=COMMAND, since checks/win" --exec="$RIGHT" --explore=found
    refused "give --exec, --game or --reference" --explore=found
    refused "go with --explore" --exec="$RIGHT" --reference="$RIGHT"
    refused "neither --update" --exec="$RIGHT" --reference="$RIGHT" --explore=found --update
    refused "from 1 to 10000" --tries=0
    refused "holds the test" --exec="$RIGHT" --reference="$RIGHT" --explore=.
    refused "cannot write in" --exec="$RIGHT" --reference="$RIGHT" --explore=/dev/null/found
    sed -i '1a check: any' checks/win.transcript
    refused "no test to vary" --exec="$RIGHT" --reference="$RIGHT" --explore=found --checker=true
    [[ ! -e found ]]
}

@test "a program that fails a test is not explored" {
    run -1 --separate-stderr gamehost replay --exec=true --reference="$RIGHT" --explore=found checks
    assert_contains "$stderr" 'nothing was explored'
}

@test "grade names who fails, puts what most fail apart, and changes no mark" {
    needs_sandbox
    enrol '<b>ann:takes-zero' bob:takes-negative cy:takes-negative di:takes-negative eve:right
    mkdir class/late
    script class/late/source 'exit 0'
    grade --explore=found --csv=marks.csv --html=page.html --cache=cache
    assert_status 0
    assert_contains "$output" $'fails: 1 of 5: <b>ann\n'
    assert_contains "${output#*== Most of the class}" 'fails: 3 of 5: bob, cy, di'
    assert_contains "$(<found/0-at-guess.transcript)" '# fails: 1 of 5: <b>ann'
    assert_equal "$(find found -name 'most-*' | wc -l)" 2
    assert_contains "$(<page.html)" 'fails: 1 of 5: &lt;b&gt;ann'
    assert_contains "$(<page.html)" 'Most of the class fails these'
    local first=$output
    grade --explore=found --cache=cache -j1
    assert_equal "$output" "$first"
    gamehost grade --submissions=class --build='cp source main' --exec=./main --csv=- checks |
        cmp - marks.csv
}

@test "a submission is built once, and is explored in the sandbox" {
    needs_sandbox
    enrol ann:takes-zero
    script class/ann/main "touch '$PWD/escaped' 2>/dev/null" 'exec ./source'
    grade --explore=found --build=true
    assert_contains "$output" 'fails: 1 of 1: ann'
    [[ ! -e escaped ]]
    grade --explore=found --no-sandbox --build="sh -c 'echo built >>$PWD/builds'"
    [[ -e escaped ]]
    assert_equal "$(<builds)" built
}

@test "a wording that is accepted for one submission is no finding of its own, with --no-sandbox" {
    enrol ann:right
    sed 's/Too small/Low/; s/Too large/High/' "$EXERCISES/guess.c" | cc -x c -o class/ann/source -
    grade --no-sandbox --wordings=wordings.txt --explore=found
    assert_contains "$output" 'no submission passes every test'
    sed -i 's/^undecided/accept for ann/' wordings.txt
    grade --no-sandbox --wordings=wordings.txt --explore=found --tries=40
    assert_contains "$output" '+| High.'
    assert_lacks "$output" '+| Low.'
}

@test "a signal keeps what has been found, and the marks, with --no-sandbox" {
    enrol ann:takes-zero
    mkdir class/bob scratch
    # With one worker, ann is done by the time that bob is given a variation.
    # shellcheck disable=SC2016 # for the script
    script class/bob/source 'printf "Level: "; read -r level' \
        "[ \"\$level\" = 10 ] || { touch '$PWD/reached'; while :; do :; done; }" \
        'printf "Guess: "; read -r _; printf "Too small.\nGuess: "; read -r _; echo Right, in 2 tries.'
    TMPDIR=$PWD/scratch "$GAMEHOST" grade --submissions=class --exec=./source --reference="$RIGHT" \
        --no-sandbox --explore=found --tries=4 -j1 --timeout=100 --csv=marks.csv checks >printed &
    wait_until test -e reached
    kill -TERM $!
    local ended=0
    wait $! || ended=$?
    assert_equal $ended 143
    assert_contains "$(<printed)" '1 finding before the search was stopped'
    assert_contains "$(<found/0-at-guess.transcript)" ann
    assert_contains "$(<marks.csv)" bob,1,1
    assert_equal "$(ls scratch)" ""
}

@test "the manual's Lights Out example prints what it says" {
    needs g++
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    sed -n '/^## Finding the missing tests/,/^## /{/^```console$/,/^```$/{/^```/!p}}' \
        "$SRCDIR/docs/testing-a-program.md" >example
    cp -R --no-preserve=mode "$SRCDIR/docs/examples/assignments/lightsout" .
    sed -n 's/^\$ //p' example >commands
    PATH=$BUILDDIR:$PATH run -1 env -C lightsout bash -e ../commands
    # What else it exposes depends on how the program fares outside its array.
    diff <(grep -v '^\$ \|^likewise' example) <(grep -v '^likewise' <<<"$output")
}
