#!/usr/bin/env bats
# A game in real time, and with a score. No test measures time: that is for tests/bench/beat.sh.

load tmux

RUNNER=$FIXTURE_PLUGINS/runner.so
PAUSED='Paused. Press a key to go on.'

beats() {
    screen | sed -n 's/.*Beat \([0-9]*\),.*/\1/p'
}

has_passed() {
    (($(beats) > $1))
}

assert_beating() {
    eventually has_passed $(($(beats) + 1))
}

# Waits for the text, and then for as long as three beats would take.
assert_stopped_at() {
    wait_for "$1"
    local before
    before=$(grep -c tick r || true)
    sleep 0.15
    assert_equal "$(grep -c tick r || true)" "$before"
}

@test "on a pipe a beat is a line, and undo takes back a key with its beats, also after a resume" {
    run -0 gamehost --game="$RUNNER" --record=r <<<$'tick\njump\ntick\njump\ntick\noops\ntick\n:undo\n:redo'
    assert_equal "$output" "0/0> 1/0> 1/1> 2/1> 2/2> 3/2> 3/2> 4/2> 2/1> 4/2> "
    run -0 gamehost --game="$RUNNER" --resume=r <<<$':undo\ntick\n:redo\n:undo\n:undo'
    assert_equal "$output" $'4/2> 2/1> 3/1> There is nothing to redo.\n3/1> 1/0> 0/0> '
    gamehost replay --game="$RUNNER" r
}

@test "autoplay types a beat after each hint, waits where there is none, and sums up the scores" {
    run -0 gamehost autoplay --game="$RUNNER" --seed=1 --games=4 -- 3
    assert_equal "${lines[1]}, ${lines[2]}" "21 moves, 0 guesses, scores 1 to 3, 2.25 on average"
}

@test "the beat waits for a key, and pause, help, undo, suspending and a small window stop it" {
    play --game="$RUNNER" --record=r
    assert_stopped_at 'Press a key to start.'
    keys Up
    assert_beating
    keys p
    assert_stopped_at "$PAUSED"
    keys Space
    wait_for 'score 1.'
    assert_beating
    keys '?'
    assert_stopped_at 'back to the game'
    keys Enter
    assert_stopped_at "$PAUSED"
    keys Up
    wait_for 'score 2.'
    assert_beating
    keys u
    wait_for 'score 1.'
    assert_stopped_at "$PAUSED"
    keys p
    assert_beating
    resize 80 12
    assert_stopped_at 'the window is too small'
    local lines
    lines=$(inputs_of r)
    keys Down
    settle_on 'the window is too small'
    assert_equal "$(inputs_of r)" "$lines"
    resize 80 24
    assert_stopped_at "$PAUSED"
    keys Down C-z
    wait_for 'Stopped'
    enter fg
    assert_stopped_at "$PAUSED"
    keys q
    assert_ends_with 0
    gamehost replay --game="$RUNNER" r
}

@test "a view changes the rate, and a continued game starts paused" {
    play --game="$RUNNER" --record=r
    keys w Up
    assert_stopped_at 'score 1.'
    keys w
    assert_beating
    keys q
    assert_ends_with 0
    play --game="$RUNNER" --resume=r
    assert_stopped_at "$PAUSED"
    keys Space
    assert_beating
}

@test "the ending gives the score, the menu ranks it, and the best game can be watched" {
    mkdir games
    cp "$RUNNER" games/aa.so
    open_terminal 80 24
    enter 'gamehost --plugin-dir=games'
    wait_for 'Choose a game'
    keys a 1 Enter
    wait_for 'Press a key to start.'
    keys Up
    wait_for 'Game over. 1 is your best score.'
    keys n Down
    wait_for 'Game over. -1 is number 2 of your best scores.'
    keys u Up
    wait_for 'Game over. You scored 1. This game does not count'
    keys q
    wait_for 'played 2, best 1'
    keys b
    wait_for 'Best scores: 1'
    wait_for '2. -1'
    keys Enter Enter
    wait_for 'Move 2 of 2'
}
