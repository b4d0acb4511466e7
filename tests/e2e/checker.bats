#!/usr/bin/env bats
# --checker.
# shellcheck disable=SC2154,SC2016 # bats sets stderr; the programs' own variables

load common
load programs

setup() {
    common_setup
    transcript t.transcript 'check: echoes' '> a' '*' '! any'
}

checker() {
    printf '%s\n' '#!/bin/sh' "$@" >check
    chmod +x check
}

@test "the checker reads the play as JSON" {
    checker 'cat >seen'
    transcript_2 t.transcript 'check: a "rule"' "args: 'x y'" 'seed: 18446744073709551615' '*' \
        "> é\\\\" '*' '< end' '! exit 3' '@ written f' '*'
    assert_passes --checker=./check t.transcript \
        --exec="sh -c 'printf \"\\\\t\\\\377\"; cat; echo z >f; exit 3'"
    assert_equal "$(<seen)" '{"check": "a \"rule\"", "args": ["x y"], '\
'"seed": "18446744073709551615", "exit": 3, "turns": [{"input": null, "output": "\u0009\ufffd"}, '\
'{"input": "é\\", "output": "é\\\n"}, {"input": null, "output": ""}], "files": {"f": "z\n"}}'
}

@test "a plugin's play is checked too, and one that still waits has no status" {
    checker 'cat >seen'
    transcript t.transcript 'game: lightsout' 'args: 35' 'check: x' '*' '! waiting'
    assert_passes --checker=./check t.transcript
    assert_contains "$(<seen)" '"exit": null'
}

@test "status 1 is wrong output, and what it printed is the reason" {
    checker 'printf "row A is even\n\033[2J-second line\n"' 'exit 1'
    run -1 gamehost replay --checker=./check --exec=cat t.transcript
    assert_contains "$output" "t.transcript:1: the check 'echoes' failed: row A is even
  \\x1b[2J-second line"
    checker 'echo said on the side >&2' 'exit 1'
    run -1 gamehost replay --format=junit --checker=./check --exec=cat t.transcript
    assert_contains "$output" 'type="wrong-output"'
    assert_contains "$output" "failed: said on the side"
}

@test "it is asked only once the turns have matched, and stops loose credit and an update" {
    checker 'touch asked' 'exit 1'
    transcript t.transcript 'check: x' '> a' '| A' '! any'
    cp t.transcript before
    run -1 gamehost replay --checker=./check --exec=cat t.transcript
    [[ ! -e asked ]]
    run -1 gamehost replay --loose-credit=50 --format=gradescope --checker=./check --exec=cat .
    assert_contains "$output" '"score": 0,'
    run -1 gamehost replay --update --checker=./check --exec=cat t.transcript
    cmp before t.transcript
}

@test "a checker that goes wrong is the teacher's error" {
    for fault in 'exit 2|exited with status 2' 'kill -SEGV $$|checker crashed' \
        'exec sleep 60|checker timed out' \
        'echo "Traceback (most recent call last):" >&2; exit 1|uncaught exception'; do
        checker "${fault%|*}"
        run -2 gamehost replay --timeout=0.5 --checker=./check --exec=cat t.transcript
        assert_contains "$output" "${fault#*|}"
    done
    run -2 gamehost replay --exec=cat t.transcript
    assert_contains "$output" "t.transcript:1: the header 'check: echoes' needs a --checker"
    run -2 gamehost replay --checker=./absent --exec=cat t.transcript
    assert_contains "$output" "--checker: cannot run './absent'"
}

@test "in grade it runs outside the sandbox, and its fault is nobody's zero" {
    needs_sandbox
    mkdir -p class/{ann,bob,cy}
    for name in ann bob cy; do echo "$name" >"class/$name/name"; done
    checker 'case $(tee -a seen) in *ann*) exit 0 ;; *bob*) exit 1 ;; *) exit 3 ;; esac'
    transcript t.transcript 'check: x' '*' '! any'
    run -1 --separate-stderr gamehost grade --submissions=class --exec='cat name' --csv=- \
        --checker=./check t.transcript
    assert_equal "${lines[*]:1}" "ann,1,1,passed bob,0,1,wrong-output"
    assert_contains "$stderr" "cy was not graded: t.transcript:1: the checker exited with status 3"
    assert_equal "$(wc -l <seen)" 3
    run -2 gamehost grade --submissions=class --exec='cat name' t.transcript
    assert_contains "$output" "nobody was graded"
}

@test "a checker in Python passes a possible roll alone, and its own fault is no verdict" {
    needs python3
    cat >die.py <<'END'
import json, re, sys

turn = json.load(sys.stdin)["turns"][1]
rolls = re.findall(r"-?\d+", turn["output"])
if len(rolls) != 1 or not 1 <= int(rolls[0]) <= int(turn["input"]):
    sys.exit(f"expected one number from 1 to {turn['input']}")
END
    transcript t.transcript 'check: die' '*' '> 6' '*' '! any'
    assert_passes --checker="$PYTHON die.py" --exec="sh -c 'read -r n; echo Rolled 4'" t.transcript
    run -1 gamehost replay --checker="$PYTHON die.py" --exec="sh -c 'read -r n; echo 7'" .
    assert_contains "$output" "the check 'die' failed: expected one number from 1 to 6"
    transcript t.transcript 'check: die' '! any'
    run -2 gamehost replay --checker="$PYTHON die.py" --exec=true t.transcript
    assert_contains "$output" "uncaught exception: IndexError"
}
