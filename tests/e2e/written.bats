#!/usr/bin/env bats
# Judging and updating what format 2 adds: written files, and standard error in the output.
# shellcheck disable=SC2016 # the programs' own variables

load common
load programs

SAVES="sh -c 'read -r score; echo Best: \$score >best.txt; date +%N >>best.txt'"

@test "a written file takes patterns and --ignore, and a wrong one gets a diff" {
    transcript_2 t.transcript '> 5' '! exit 0' '@ written best.txt' '| best: 5' '/ [0-9]+'
    assert_passes --ignore=case --exec="$SAVES" t.transcript
    run -1 gamehost replay --format=junit --exec="$SAVES" t.transcript
    assert_contains "$output" 'type="wrong-output"'
    assert_contains "$output" "t.transcript:5: wrong output in the file best.txt; only letter case"
    assert_contains "$output" $'-| best: 5\n+| Best: 5'
}

@test "a missing file fails though it is to be empty, and is not updated" {
    transcript_2 t.transcript '! exit 0' '@ written empty.txt' '@ written best.txt' '| 5'
    cp t.transcript before
    run -1 gamehost replay --exec="sh -c 'echo 5 >best.txt'" t.transcript
    assert_contains "$output" "t.transcript:3: the program did not leave the file empty.txt"
    run -1 gamehost replay --update --exec="touch empty.txt" t.transcript
    assert_contains "$output" "t.transcript:4: the program did not leave the file best.txt"
    assert_contains "$output" "-| 5"
    cmp before t.transcript
}

@test "an update rewrites a written file, and keeps its patterns and the version" {
    transcript_2 t.transcript '> 5' '| gone' '! exit 3' '@ written best.txt' '| Best: 4' '/ [0-9]+'
    transcript_2 right '> 5' '! exit 0' '@ written best.txt' '| Best: 5' '/ [0-9]+'
    assert_passes --update --exec="$SAVES" t.transcript
    diff right t.transcript
}

@test "an error message does not take the place of the expected output" {
    local fails="sh -c 'echo no such file >&2; exit 2'"
    transcript_2 a.transcript '| Hello' '! exit 0'
    transcript_2 b.transcript '? Name: $' '> Ann' '! exit 0'
    cat ./?.transcript >before
    run -1 gamehost replay --update --exec="$fails" a.transcript b.transcript
    assert_contains "$output" "not updated: the program exited at once with status 2; if it should"
    assert_equal "$(grep -c '^  no such file' <<<"$output")" 2
    cat ./?.transcript | cmp - before
    sed -i 's/exit 0/exit 2/' a.transcript
    assert_passes --update --exec="$fails" a.transcript
    grep -qx '| no such file' a.transcript
}

@test "a plugin takes no key and leaves no file" {
    local play=('game: lightsout' 'args: 35' '*')
    transcript_2 t.transcript "${play[@]}" '^ Up' '! waiting'
    run -2 gamehost replay t.transcript
    assert_contains "$output" "t.transcript:5: a game takes lines, not keys"
    transcript_2 t.transcript "${play[@]}" '! waiting' '@ written best.txt'
    run -1 gamehost replay t.transcript
    assert_contains "$output" "the game did not leave the file best.txt"
}
