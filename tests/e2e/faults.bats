#!/usr/bin/env bats
# A faulty plugin costs one transcript.
# shellcheck disable=SC2154 # start_host sets host

load harness

good() {
    parrot_transcript '> a' '| a' '? 1> $' '! waiting'
}

@test "a crash, a hang, a flood or exit() fails that transcript alone, with the cause" {
    for pair in "crash:crashed (Segmentation fault)" "overflow:crashed" "hang:timed out after 1 s" \
        "exit:called exit(0)" "flood:printed too much output: more than 16 MiB"; do
        { good && parrot_transcript "> ${pair%%:*}" '! waiting' && good; } >t.transcript
        good >u.transcript
        run -1 gamehost replay --timeout=1 t.transcript u.transcript
        assert_contains "$output" "t.transcript:11: turn 2, after the input '${pair%%:*}': the game ${pair#*:}"
        assert_equal "${lines[-1]}" "3 passed, 1 failed"
    done
}

@test "exit(0) is no pass, even with no worker to outlive it" {
    parrot_transcript '> exit' '! exit 0' >t.transcript
    run -1 gamehost replay --in-process t.transcript
    assert_equal "$output" "gamehost: a game called exit(0)"
}

@test "--max-output counts from the expected length" {
    parrot_transcript '> 0123456789' '*' '! waiting' >t.transcript
    assert_replays --max-output=14 t.transcript
    run -1 gamehost replay --max-output=13 t.transcript
}

@test "a transcript is not blamed for what an earlier one left behind" {
    { parrot_transcript '> taint' '| taint' '? tainted 1> $' '! waiting' && good; } >t.transcript
    assert_replays t.transcript
    run -1 gamehost replay --in-process t.transcript
}

@test "what a plugin prints behind the host's back stays out of the report" {
    parrot_transcript '> stdout' '*' '! waiting' >t.transcript
    run -0 gamehost replay t.transcript
    assert_equal "$output" "1 passed, 0 failed"
}

@test "the report is the same for any -j" {
    for i in $(seq 100); do
        case $((i % 17)) in
        0) parrot_transcript '> crash' '! waiting' ;;
        1) parrot_transcript "> $i" '! waiting' ;;
        2) parrot_transcript '> taint' '*' '! waiting' ;;
        *) good ;;
        esac >"$i.transcript"
    done
    for format in text junit; do
        run -1 gamehost replay -j1 --format=$format .
        one=$output
        run -1 gamehost replay -j 7 --format=$format .
        assert_equal "$output" "$one"
    done
    assert_contains "$output" 'tests="100" failures="11"'
}

@test "thousands of transcripts in one file each get their result" {
    good >one
    for _ in $(seq 11); do cat one one >two && mv two one; done
    cat one <(parrot_transcript '> crash' '! waiting') one >t.transcript
    run -1 gamehost replay t.transcript
    assert_equal "${lines[-1]}" "4096 passed, 1 failed"
}

@test "Ctrl-C leaves no worker and no temporary file" {
    mkdir all
    parrot_transcript '> hang' | tee all/a.transcript >all/b.transcript
    TMPDIR=$PWD/all start_host replay -j2 --update --timeout=100 --format=junit all
    both_hang() { [[ -e hanging && $(wc -l <hanging) == 2 ]]; }
    wait_until both_hang
    kill -INT "$host"
    wait_for_host
    assert_status 130
    while read -r worker; do
        [[ ! -e /proc/$worker ]] || fail "worker $worker is still there"
    done <hanging
    assert_equal "$(ls -A all)" $'a.transcript\nb.transcript'
}
