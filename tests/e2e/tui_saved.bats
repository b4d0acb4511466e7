#!/usr/bin/env bats
# What brings a player back: presets, Continue, scores, best games, and another try after a loss.

load tmux

# The fixture comes first in the menu. Its w wins, and its x loses.
open_menu() {
    mkdir -p games
    cp "$FIXTURE_PLUGINS/view_kinds.so" games/0-kinds.so
    [[ -S tmux.socket ]] || open_terminal
    enter 'clear; gamehost --plugin-dir=games'
    wait_for 'Choose a game'
}

start_usual() {
    open_menu
    keys Enter Enter
    wait_for 'Fed <>'
}

wait_for_a_second_of_play() {
    wait_for 'Moves: 1 Time:'
    eventually lacks 'Time: 0:00'
}

@test "a preset is started by its name, with keys or clicks" {
    open_menu
    wait_for $'usual\n only text\n hangman'
    keys Enter Down Down Enter
    wait_for 'a-z guess'
    keys M-q
    wait_for '> hangman'
    click_on_text 'only text'
    wait_for '> only text'
    click_on_text 'only text'
    wait_for 'Enter send the line'
}

@test "the menu opens on Continue after kill -9, and the clock goes on" {
    start_usual
    keys 1
    wait_for_a_second_of_play
    kill -9 "$(host_pid)"
    tmux kill-server
    rm -f tmux.socket
    open_menu
    wait_for '> Continue 0-kinds, usual: 1 move in 0:'
    keys Enter
    wait_for 'Fed <b=1> Moves: 1 Time: 0:'
    lacks 'Time: 0:00'
    keys w q
    wait_for '> 0-kinds'
    wait_for 'usual won 1 of 1'
    lacks Continue
}

@test "Continue finds a game without the --plugin-dir that found it, and by name once it has moved" {
    start_usual
    keys 1 q q
    assert_ends_with 0
    enter 'clear; (cd / && gamehost)'
    wait_for '> Continue 0-kinds: 1 move'
    keys Enter Right 1 q q
    assert_ends_with 0
    mv games moved
    enter 'clear; gamehost --plugin-dir=moved'
    wait_for '> Continue 0-kinds, usual: 2 moves'
    keys Enter
    wait_for 'Fed <d=1>'
}

@test "a program that reads a file is continued in its folder, and elsewhere says so" {
    echo 'Once upon a time' >story
    printf '%s\n' '#!/bin/sh' 'cat story; while read -r _; do echo "And then?"; done' >tell
    chmod +x tell
    open_terminal
    enter 'gamehost --tui --game=./tell'
    wait_for 'Once upon a time'
    enter more
    enter :quit
    assert_ends_with 0
    enter 'clear; (cd / && gamehost)'
    wait_for '> Continue tell: 1 move'
    keys Enter
    wait_for 'continue it in the folder where it began'
    keys q
    assert_ends_with 0
    enter gamehost
    wait_for '> Continue'
    keys Enter
    wait_for $'Once upon a time\nmore\nAnd then?'
}

@test "a disk that fills in mid-game does not end it, and q then asks first" {
    open_terminal
    enter 'ulimit -f 4'
    play --game=mines
    keys f
    wait_for 'Moves: 1'
    keys -N 10 f
    wait_for 'Moves: 11'
    keys q
    wait_for 'Press q again'
    keys q
    assert_ends_with 0
    lacks 'The game is saved'
}

@test "any of several unfinished games is continued or discarded, but none that another window has" {
    start_usual
    keys 1 q
    wait_for 'Continue'
    keys Enter Enter 1 q
    keys Enter Right 1 Down 1
    wait_for 'Fed <h=1>'
    tmux new-window env TERM=tmux-256color "$GAMEHOST" --plugin-dir=games
    wait_for '> Continue'
    wait_for '0-kinds, usual 2 moves'
    wait_for '0-kinds, usual 1 move'
    assert_equal "$(screen | grep -c '^ *0-kinds, usual')" 2
    keys Enter DC
    wait_for 'Press Del again'
    keys Down Up DC DC
    wait_for '> Continue 0-kinds, usual: 1 move'
    keys DC DC
    eventually lacks Continue
}

@test "only the latest 20 unfinished games are kept, and play on a pipe keeps none" {
    gamehost --game=lightsout --seed=5 <<<'1 1' >/dev/null
    [[ ! -e $XDG_STATE_HOME ]]
    start_usual
    for _ in {1..22}; do
        keys 1 n n
    done
    keys Right 1 q
    wait_for 'Choose a game'
    local kept=("$XDG_STATE_HOME"/gamehost/games/*.transcript)
    assert_equal "${#kept[@]}" 20
    grep -q '^> d=1' "${kept[@]}"
}

@test "wins and streaks are counted, and a best game is watched move by move" {
    start_usual
    keys Right 1 Down 1 w
    wait_for 'is your best time.'
    keys n x n t Escape w
    wait_for 'You won! This game does not count'
    keys R w
    wait_for 'Moves: 2'
    keys q
    wait_for 'usual won 1 of 2, streak 0 (longest 1), best 0:'
    keys b
    wait_for 'Best times: usual'
    keys Enter
    wait_for 'Fed <> Move 0 of 3'
    keys Right
    wait_for 'Fed <d=1> Move 1 of 3'
    wait_for '[d]'
    keys End Left
    wait_for 'Fed <h=1> Move 2 of 3'
    keys Enter
    wait_for 'Fed <win> Move 3 of 3'
    keys q q
    wait_for 'usual won 1 of 2'
    lacks Continue
}

@test "notes, an undo and a given seed each keep a game out of the scores" {
    play "--game=$FIXTURE_PLUGINS/view_kinds.so" --seed=1
    for help in 1 'n c' 'n 1 u'; do
        # shellcheck disable=SC2086 # several keys
        keys $help w
        wait_for 'does not count'
        keys n
        wait_for 'Moves: 0'
    done
    keys w
    wait_for 'is your best time.'
}

@test "a state folder that cannot be written costs one notice, and q then asks first" {
    touch state
    play "--game=$FIXTURE_PLUGINS/view_kinds.so"
    keys 1
    wait_for 'Games and scores are not saved'
    keys Right 1
    settle_on 'Fed <d=1>'
    lacks 'not saved'
    keys q
    wait_for 'Press q again'
    keys q
    assert_ends_with 0
}

@test "a pause hides the board and stops the clock" {
    play --game=lightsout --seed=5
    keys Enter p
    wait_for 'Paused.'
    lacks '#'
    local stood
    stood=$(screen | grep -o 'Time: [0-9:]*')
    # Another game's clock shows that time has passed.
    tmux new-window env TERM=tmux-256color "$GAMEHOST" --tui --game=lightsout --seed=5
    wait_for 'q quit'
    keys Enter
    wait_for_a_second_of_play
    keys q
    wait_for 'Paused.'
    resize 80 25
    wait_for "Moves: 1 $stood"
    keys x
    wait_for '#'
}

@test "mines: a fatal move is undone, the board is tried again, and the recording replays" {
    play --game=mines --level=beginner --seed=3 --record=game.transcript
    keys Enter
    settle_on 'Moves: 1'
    local opened
    opened=$(screen | sed 1d)
    click 0 4 1
    wait_for 'You lost.'
    wait_for 'could be proved safe'
    keys u
    wait_for 'Mines left: 10 Moves: 1'
    keys Enter
    wait_for 'You lost.'
    keys R
    settle_on 'Mines left: 10 Moves: 1'
    assert_equal "$(screen | sed 1d)" "$opened"
    keys q
    assert_ends_with 0
    assert_equal "$(inputs_of game.transcript)" 'o 5 5,o 4 1,:undo,o 4 1,o 5 5'
    assert_contains "$(gamehost replay game.transcript)" '2 passed, 0 failed'
}

@test "mines: a board that fills the window leaves room for the line after a loss" {
    play --game=mines --seed=11
    keys Enter
    settle_on 'Moves: 1'
    click 0 2 5
    wait_for 'You lost.'
    wait_for 'could be proved safe'
}

@test "mines: the middle button opens around a number" {
    play --game=mines --level=beginner --seed=3 --record=game.transcript
    keys Enter Up Up f Right Right f
    settle_on 'Moves: 3'
    click 1 4 6
    wait_for '3 . 1 1 2 F 2 F'
    keys q
    assert_ends_with 0
    assert_equal "$(inputs_of game.transcript)" 'o 5 5,f 3 5,f 3 7,o 4 6'
}

@test "s offers the file that was resumed, which a new game leaves as it was" {
    gamehost --game=lightsout --seed=5 --record=mine.transcript <<<'1 1' >/dev/null
    play --resume=mine.transcript
    keys Enter s
    wait_for 'Save as: mine.transcript'
    keys Enter
    wait_for 'gamehost --resume=mine.transcript --tui'
    keys n n Enter q
    assert_ends_with 0
    shows 'choose Continue'
    assert_equal "$(inputs_of mine.transcript)" '1 1,3 3'
}
