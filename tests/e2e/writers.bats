#!/usr/bin/env bats
# No command replaces a file that a host is recording into.

load harness

REFUSAL="another gamehost is recording into this file"

start_recording() {
    start_host --game=parrot --record="$1"
    typed a >&9
    wait_until grep -q '1>' screen
}

# The moves made after the attempt must be in the file.
assert_recording_goes_on() {
    typed later >&9
    exec 9>&-
    wait_for_host
    assert_contains "$(cat "$1")" '> later'
    assert_replays "$1"
    assert_equal "$(find . -name '.gamehost-*')" ""
}

# Makes a class of one, whose program waits until there is a file named go.
make_class() {
    mkdir -p class/one
    printf '#!/bin/sh\ntouch "%s/started"; until [ -e "%s/go" ]; do sleep 0.02; done\n' \
        "$PWD" "$PWD" >class/one/main
    chmod +x class/one/main
    typed 'gamehost transcript 1' '! exit 0' >t.transcript
}

grade() {
    gamehost grade --no-sandbox --submissions=class --exec=./main --timeout=60 "$@" t.transcript
}

@test "replay --update leaves a recording in progress alone, under any of its names" {
    start_recording r
    ln -s r link
    for name in r link; do
        run gamehost replay --update $name
        assert_status 1
        assert_contains "$output" "$name: not updated: $REFUSAL"
    done
    assert_recording_goes_on r
}

@test "replay --update leaves a file alone that grew while it was being replayed" {
    typed 'gamehost transcript 1' '| old' >r
    run -1 gamehost replay --update --exec="sh -c 'echo new; echo \"> later\" >>\"$PWD/r\"'" r
    assert_contains "$output" "the file changed while it was being replayed"
    assert_lacks "$(cat r)" new
}

@test "grade's files leave it alone" {
    make_class
    start_recording r
    for option in --csv --html; do
        run -1 grade $option=r
        assert_contains "$output" "cannot write r: $REFUSAL"
    done
    assert_recording_goes_on r
}

@test "a recording that begins while a new file is being written is kept" {
    make_class
    grade --csv=r >graded 2>&1 3>&- &
    grader=$!
    wait_until test -e started
    start_recording r
    touch go
    wait $grader && fail "grade succeeded"
    assert_contains "$(cat graded)" "cannot write r: $REFUSAL"
    assert_recording_goes_on r
}

@test "no recording begins in a file that is being replaced" {
    make_class
    echo old >r
    grade --csv=r >graded 2>&1 3>&- &
    wait_until test -e started
    run gamehost --game=parrot --record=r --force </dev/null
    touch go
    wait $!
    assert_status 2
    assert_contains "$(cat r)" one,1,1,passed
}
