#!/usr/bin/env bats
# Line mode and replay when their output is a terminal.

load harness

# Runs a shell command on a pseudo-terminal, and prints all that it wrote there.
on_terminal() {
    TERM=${2:-xterm} script -qec "$1" /dev/null </dev/null
}

@test "mines is drawn in place and in colour" {
    run -0 on_terminal "echo 5 5 | '$GAMEHOST' --game=mines --seed=1 --record=r"
    assert_equal "$(grep -o $'\e\[2J' <<<"$output" | wc -l)" 2
    assert_contains "$output" $'\e[0;'
    assert_lacks "$(<r)" 'x1b'
    assert_replays r
}

@test "NO_COLOR and --color=never drop the colour, and TERM=dumb every escape" {
    for command in "NO_COLOR=1 '$GAMEHOST'" "'$GAMEHOST' --color=never"; do
        run -0 on_terminal "echo 5 5 | $command --game=mines"
        assert_contains "$output" $'\e[2J'
        assert_lacks "$output" $'\e[0'
    done
    run -0 on_terminal "echo 5 5 | '$GAMEHOST' --game=mines" dumb
    assert_lacks "$output" $'\e'
}

@test "a long replay shows progress on a terminal alone, and erases it" {
    parrot_transcript '> hang' '! waiting' >t.transcript
    run -1 on_terminal "'$GAMEHOST' replay --timeout=1 t.transcript"
    assert_contains "$output" $'0 of 1 files\r\e[K\e[1;31mFAIL'
    run -1 gamehost replay --timeout=0.4 t.transcript
    assert_lacks "$output" " of 1 files"
}
