#!/usr/bin/env bats
# '! continue', where the checker plays on, and the header 'plays'.
# shellcheck disable=SC2154,SC2016 # bats sets stderr; the programs' own variables

load common
load programs

setup() {
    common_setup
    transcript_2 t.transcript 'check: rule' '*' '! continue'
    script asks 'while printf "Say: " && read -r line; do echo "got $line"; done; exit 3'
}

script() {
    printf '%s\n' '#!/bin/sh' "${@:2}" >"$1"
    chmod +x "$1"
}

# A checker whose `say` answers, and then keeps the turn that it caused.
checker() {
    script check 'hear() { read -r turn; printf "%s\n" "$turn" >>seen; }' \
        'say() { printf "%s\n" "$1"; hear; }' hear "$@"
}

@test "the checker hears the play so far, and then each turn that it causes" {
    checker "say '> a\\x21'" 'say ">"' 'say "< end"'
    transcript_2 t.transcript 'check: rule' '*' '> 1' '*' '! continue'
    assert_passes --checker=./check --exec=./asks t.transcript
    assert_equal "$(<seen)" '{"check": "rule", "args": [], "seed": "1", "exit": null, "turns": '\
'[{"input": null, "output": "Say: "}, {"input": "1", "output": "got 1\nSay: "}], '\
'"output": "got 1\nSay: "}
{"output": "got a!\nSay: ", "exit": null}
{"output": "got \nSay: ", "exit": null}
{"output": "", "exit": 3}'
}

@test "a failure shows the play, and input that repeats it" {
    checker 'say "> a b"' 'echo not so' 'say ">"' 'echo at all' 'exit 1'
    run -1 gamehost replay --checker=./check --exec=./asks t.transcript
    assert_contains "$output" "t.transcript:4: turn 3, after the input '': the check 'rule' failed: not so
  at all
the play:
  Say: a b
  got a b
  Say: [Enter]
  got
  Say:
to repeat it: seed 1; input 'a b' ''"
    run -1 gamehost replay --format=gradescope --checker=./check --exec=./asks t.transcript
    assert_contains "$output" 'input:\n  a b\n  [Enter]\n'
}

@test "a long play is folded, also under a checker that does not play" {
    script check 'exit 1'
    transcript_2 t.transcript 'check: rule' '*' '> x' '*' '! any'
    run -1 gamehost replay --checker=./check t.transcript \
        --exec="sh -c 'printf \"\\033[1mGo:\\033[m \"; read -r x; seq 500'"
    assert_contains "$output" $'the play:\n  Go: x\n  1\n'
    assert_contains "$output" $'  9\n... 441 lines left out\n  451\n'
}

@test "the checker starts only once the transcript's own turns have matched" {
    checker 'say "> a"'
    transcript_2 t.transcript 'check: rule' '*' '? say: $' '! continue'
    run -1 gamehost replay --checker=./check --exec=./asks t.transcript
    [[ ! -e seen ]]
    run -1 gamehost replay --loose-credit=50 --checker=./check --exec=./asks t.transcript
    assert_contains "$output" NEARLY
    assert_equal "$(wc -l <seen)" 2
}

@test "whatever the program does is its own failure" {
    checker 'say "> a"' 'say "> b"'
    for fault in 'kill -SEGV $$|crashed|the program crashed' \
        'while :; do :; done|timed-out|the program timed out' \
        "exit 0|wrong-exit|exited with status 0, but the check 'rule' went on to the input 'b'"; do
        IFS='|' read -r action verdict message <<<"$fault"
        script game 'read -r line' "$action"
        run -1 gamehost replay --timeout=0.5 --format=junit --checker=./check --exec=./game .
        assert_contains "$output" "type=\"$verdict\""
        run -1 gamehost replay --timeout=0.5 --checker=./check --exec=./game .
        assert_contains "$output" "turn 2, after the input 'a': "
        assert_contains "$output" "$message"
    done
}

@test "a program's traceback is its own failure, even if the checker stumbles over it" {
    checker 'say "> a"' 'exit 2'
    script game 'read -r line' 'echo "Traceback (most recent call last):" >&2' 'exit 1'
    run -1 gamehost replay --checker=./check --exec=./game .
    assert_contains "$output" "the program ended with an uncaught error"
    script game 'read -r line' 'echo "You lose"' 'exit 1'
    run -2 gamehost replay --checker=./check --exec=./game .
}

@test "a game that never ends fails after 10,000 turns" {
    transcript_2 t.transcript 'game: lightsout' 'args: 35' 'check: rule' '*' '! continue'
    run -1 gamehost replay --checker="yes '> x'" t.transcript
    assert_contains "$output" "the game was not over after 10000 turns"
    [[ ${#lines[@]} -lt 80 ]]
}

@test "a checker that does not answer, or answers nonsense, is the teacher's error" {
    for fault in 'cat >/dev/null|flush' 'printf "> a"; hear|flush' 'exec sleep 60|flush' \
        'say "^ Nokey"|the checker answered' 'say "> a"; exit 2|exited with status 2'; do
        checker "${fault%|*}"
        run -2 gamehost replay --timeout=0.5 --checker=./check --exec=./asks t.transcript
        assert_contains "$output" "${fault#*|}"
    done
}

@test "what a checker may have meant as an answer is shown" {
    checker 'echo ">a"; printf "> b"; hear'
    run -2 gamehost replay --checker=./check --exec=./asks t.transcript
    assert_contains "$output" $'flush its output\nits output:\n  >a\n  > b\n'
}

@test "it presses keys and sees the screen" {
    [[ $HAVE_VTERM == yes ]] || skip "built without libvterm"
    checker 'say "^ x"' 'exit 1'
    script game 'stty raw -echo; printf "old"; key=$(head -c1); printf "\033[Hnew $key"; head -c1'
    transcript_2 t.transcript 'check: rule' 'screen: 20x3' '*' '! continue'
    run -1 gamehost replay --checker=./check --exec=./game t.transcript
    assert_equal "$(tail -n 1 seen)" '{"output": "new x\n", "exit": null}'
    assert_contains "$output" $'the play:\n  old\n  [x]\n  new x\n'
}

@test "a plugin's time is not spent while the checker thinks" {
    checker 'for i in 1 2 3; do sleep 0.25; say "> x"; done'
    transcript_2 t.transcript 'game: lightsout' 'args: 35' 'check: rule' '*' '! continue'
    assert_passes --timeout=0.5 --checker=./check t.transcript
}

@test "a plugin that hangs as it finishes times out, also if the checker never starts" {
    printf '%s\n' '#include "broken_base.h"' '#include <unistd.h>' \
        'static void hang(void *state) { (void)state; sleep(600); }' 'GAME_WITH(.finish = hang);' >g.c
    $CC -shared -fPIC -I"$SRCDIR/src" -I"$SRCDIR/tests/fixtures/plugins" -o g.so g.c
    transcript_2 t.transcript 'game: g' 'check: rule' '| other' '! continue'
    run -1 timeout 60 "$BUILDDIR/gamehost" replay --timeout=0.3 --plugin-dir=. --checker=true t.transcript
    assert_contains "$output" "the game timed out"
}

@test "a plugin that crashes is shown with its seed and the checker's moves" {
    checker 'say "> a"' 'say "> crash"'
    transcript_2 t.transcript 'game: parrot' 'check: rule' '*' '! continue'
    run -1 gamehost replay --plugin-dir="$BUILDDIR/tests/fixtures/plugins" --checker=./check .
    assert_contains "$output" "turn 3, after the input 'crash': the game crashed (Segm"
    assert_contains "$output" "to repeat it: seed 1; input a crash"
}

@test "plays repeats a test with mixed seeds, and names the first that fails" {
    checker 'wc -l <seen'
    transcript_2 t.transcript 'check: rule' 'plays: 5' '*' '! continue'
    assert_passes --checker=./check --exec=./asks t.transcript
    mapfile -t seeds < <(sed 's/.*"seed": "\([0-9]*\)".*/\1/' seen)
    assert_equal "${seeds[*]}" "1 1294668924 1631396600 1568727337 893969238"
    assert_contains "$(sed -n 3p seen)" '"plays": 5, "earlier": ["1\n", "2\n"]}'
    checker "case \$turn in *${seeds[2]}* | *${seeds[3]}*) exit 1 ;; esac"
    run -1 gamehost replay --checker=./check --exec=./asks t.transcript
    assert_contains "$output" "with seed ${seeds[2]}, the check 'rule' failed"
    assert_equal "$(wc -l <seen)" 8
}

@test "the next play's checker starts ahead, and is stopped if that play never comes" {
    script check 'echo $$ >>started' 'read -r turn' \
        'until [ "$(wc -l <started)" = 2 ]; do sleep 0.01; done' 'exit 1'
    transcript_2 t.transcript 'check: rule' 'plays: 5' '*' '! continue'
    run -1 gamehost replay --in-process --checker=./check --exec=./asks t.transcript
    assert_equal "$(wc -l <started)" 2
    while read -r pid; do [[ ! -e /proc/$pid ]]; done <started
}

@test "each of the plays has its own random numbers" {
    checker
    transcript_2 t.transcript 'check: rule' 'plays: 5' '*' '! continue'
    assert_passes --checker=./check --exec="bash -c 'echo \$RANDOM'" t.transcript
    assert_equal "$(grep -o '"output": "[0-9][0-9]*' seen | sort -u | wc -l)" 5
}

@test "--update leaves such tests as they are" {
    checker
    transcript_2 t.transcript 'check: rule' '| other' '! continue'
    transcript_2 u.transcript 'plays: 2' '| other' '! waiting'
    before=$(cat ./*.transcript)
    run -1 gamehost replay --update --checker=./check --exec=./asks .
    assert_contains "$output" "0 passed, 2 failed"
    assert_equal "$(cat ./*.transcript)" "$before"
}

@test "what cannot be played is refused" {
    for bad in "title: x;! continue|needs the header 'check: NAME'" 'plays: 0|from 1 to 1000' \
        'plays: 1001|from 1 to 1000' "check: x;! continue;@ written f|cannot follow '! continue'"; do
        IFS=';' read -ra body <<<"${bad%|*}"
        transcript_2 t.transcript "${body[@]}"
        run -2 gamehost replay --checker=true --exec=./asks t.transcript
        assert_contains "$output" "${bad#*|}"
    done
}

@test "grade's cache serves a play only while the checker makes the same moves" {
    mkdir -p class/ann
    script class/ann/game "echo >>'$PWD/runs'" 'while read -r line; do echo "got $line"; done'
    checker '. ./rules'
    mark() {
        echo "$1" >rules
        run gamehost grade --no-sandbox --cache=cache --submissions=class --exec=./game \
            --checker=./check --csv=marks t.transcript
        assert_equal "$(tail -n 1 marks) $(wc -l <runs)" "$2"
    }
    mark 'say "> a"' 'ann,1,1,passed 1'
    mark 'say "> a"' 'ann,1,1,passed 1'
    mark 'say "> a"; exit 1' 'ann,0,1,wrong-output 1'
    mark 'say "> b"; case $turn in *"got b"*) ;; *) exit 1 ;; esac' 'ann,1,1,passed 2'
    mark 'say "> b"; say "> c"' 'ann,1,1,passed 3'
    mark 'say "> b"' 'ann,1,1,passed 4'
}

@test "the manual's checker passes two right games of Pig, and names the fault of each wrong one" {
    needs python3
    sed -n '/^## Games of chance/,/^## A/p' "$SRCDIR/docs/marking-a-class.md" >section
    sed -n '/^```python/,/^```$/{/```/!p}' section >pig.py
    sed -n '/^gamehost transcript/,/^! continue/p' section >t.transcript
    [[ $(wc -l <pig.py) -lt 40 ]]
    cc -o pig "$PROGRAMS/pig.c"
    assert_passes --checker="$PYTHON pig.py" --exec=./pig t.transcript
    assert_passes --checker="$PYTHON pig.py" --exec="./pig own-dice" t.transcript
    for fault in 'from-zero|from 1 to 6' 'no-six|never comes up' 'keeps-on-one|expected 0 at stake' \
        'keeps-on-hold|at stake' 'ends-early|should end at 100' 'never-ends|should end at 100'; do
        run -1 gamehost replay --checker="$PYTHON pig.py" --exec="./pig ${fault%|*}" t.transcript
        assert_contains "${lines[1]}" "${fault#*|}"
    done
}

@test "a very long turn reaches the checker whole" {
    needs python3
    printf '%s\n' 'import json' 'input()' 'print("> go")' \
        'exit(json.loads(input())["output"] != "é\t\n" * 500000)' >long.py
    script game 'read -r line' "yes 'é	' | head -n 500000"
    PYTHONUNBUFFERED=1 assert_passes --checker="$PYTHON long.py" --exec=./game t.transcript
}
