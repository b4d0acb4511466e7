#!/usr/bin/env bats
# The games of docs/examples/games: built by their own Makefile, replayed, validated and played.

load tmux

setup_file() {
    export EXAMPLES=$BATS_FILE_TMPDIR/games
    cp -R "$SRCDIR/docs/examples/games" "$EXAMPLES"
    chmod -R u+w "$EXAMPLES"
    rm -f "$EXAMPLES"/*/*.so
    local flags='-O1 -Wall -Wextra -Wpedantic -Werror'
    local plugins=({2048/2048,sokoban/sokoban,sudoku/sudoku,snake/snake,blocks/blocks,nonogram/nonogram}.so)
    ! type -P g++ >/dev/null || plugins+=(fives/fives.so)
    MAKEFLAGS='' make -s -C "$EXAMPLES" GAMEHOST_CFLAGS="-I$SRCDIR/src" CFLAGS="$flags" \
        CXX=g++ CXXFLAGS="$flags" "${plugins[@]}"
}

check_game() {
    run gamehost replay --plugin-dir="$EXAMPLES/$1" "$EXAMPLES/$1"
    assert_status 0
    assert_contains "$output" '2 passed, 0 failed'
    run gamehost validate --games=3 "$EXAMPLES/$1/$1.so"
    assert_status 0
}

# play_example NAME TEXT [ARGUMENT]... starts it, and waits for that text.
play_example() {
    open_terminal 80 24
    enter "gamehost --tui --seed=1 --record=game.transcript --game=$EXAMPLES/$1/$1.so ${*:3}"
    wait_for "$2"
}

# The recording must replay with the plugin alone, away from its data file.
assert_recording_replays() {
    assert_ends_with 0
    mkdir alone
    cp "$EXAMPLES/$1/$1.so" alone
    gamehost replay --plugin-dir=alone game.transcript
}

# Presses the arrows that letters such as "rrdl" stand for.
arrows() {
    local i
    local -A names=([l]=Left [r]=Right [u]=Up [d]=Down [n]=Enter)
    local presses=()
    for ((i = 0; i < ${#1}; i++)); do
        presses+=("${names[${1:i:1}]}")
    done
    keys "${presses[@]}"
}

@test "2048 replays, validates, and is won with the arrows" {
    check_game 2048
    play_example 2048 'Arrows slide' 16
    arrows "$(inputs_of "$EXAMPLES/2048/win.transcript" | tr -d ,)"
    wait_for 'You made 16! Score: 76'
    keys q
    assert_recording_replays 2048
}

@test "Sokoban replays, validates, and each level of its file is solved with the arrows" {
    check_game sokoban
    play_example sokoban 'Level 1 of 5'
    arrows uu
    wait_for 'The way is blocked.'
    keys a
    arrows rr
    wait_for 'Enter next level'
    arrows nurulllrdrdll
    arrows nurrulldldlluluurdduurrddrdl
    arrows nuuurrdrddrrulruulddrdllruuldullulddldr
    arrows nrrrulrruululddlluuldllddrdrrrudrrul
    wait_for 'Level 5 of 5 is solved!'
    keys q
    assert_recording_replays sokoban
}

@test "Sokoban names the level that is wrong, and reads a file saved on Windows" {
    printf '#####\r\n#@$.#\r\n#####\r\n' >levels
    run gamehost --game="$EXAMPLES/sokoban/sokoban.so" levels <<<r
    assert_contains "$output" 'Level 1 of 1 is solved!'
    printf '\r\n#####\r\n#@$.\r\n#####\r\n' >>levels
    run gamehost --game="$EXAMPLES/sokoban/sokoban.so" levels <<<r
    assert_status 2
    assert_contains "$output" 'level 2 has a gap in its walls'
}

@test "Sudoku replays, validates, and takes digits at the cursor" {
    check_game sudoku
    play_example sudoku 'Cells to go: 30' easy
    wait_for '┼'
    keys 7
    wait_for 'That cell holds a clue.'
    keys Left 9
    wait_for '9!'
    keys BSpace
    eventually lacks '9!'
    keys 8
    wait_for 'Cells to go: 29'
    keys q
    assert_recording_replays sudoku
}

@test "Fives, in C++, replays, validates, and takes typed words" {
    needs g++
    check_game fives
    play_example fives 'Your guess:'
    enter 'quilt'
    wait_for 'Q (U) I L [T]'
    enter 'about'
    wait_for 'Yes! You got it in 2.'
    keys q
    assert_recording_replays fives
}

@test "Snake replays, validates, and runs into the wall by itself" {
    check_game snake
    run gamehost autoplay --game="$EXAMPLES/snake/snake.so" --games=20 --seed=1
    [[ $output =~ scores\ [1-9][0-9]*\ to ]] || fail "it ate no apple:" "$output"
    play_example snake 'Arrows turn'
    keys Up
    wait_for 'Crashed! Apples: 0'
    keys q
    assert_recording_replays snake
    assert_equal "$(grep -c '^> tick' game.transcript)" 9
}

@test "Blocks replays, validates, shows the next piece, and ends when the well is full" {
    check_game blocks
    play_example blocks 'Space drop'
    wait_for 'Next'
    wait_for 'Level 1'
    type_text "$(printf '%15s' '')"
    wait_for 'The well is full.'
    keys q
    assert_recording_replays blocks
}

@test "Nonogram replays, validates, shows its clues, and is solved by its hints" {
    check_game nonogram
    run gamehost autoplay --game="$EXAMPLES/nonogram/nonogram.so" --games=20
    assert_contains "$output" 'won 20 of 20'
    play_example nonogram 'f cross' 5
    wait_for '4 2 2 1 1 4 3 1'
    keys Right Enter
    wait_for 'Moves: 1'
    keys q
    assert_recording_replays nonogram
    assert_equal "$(inputs_of game.transcript)" 'f 1 2'
}
