#!/usr/bin/env bats
# The line that leads from line mode to :help and the full screen.

load tmux

TIP='Type :help for the commands, or start with --tui for the full screen.'

tips_are() {
    [[ $(screen | grep -cFx "$TIP") == "$1" && $(screen) == *'RC:' ]]
}

@test "a faint tip stands above the first prompt, and returns after help, ? or q" {
    open_terminal 80 50
    enter 'gamehost --game=lightsout --seed=7 --record=r'
    eventually tips_are 1
    assert_contains "$(screen -e)" $'\e[2mType :help'
    enter 11
    count=1
    for word in HELP '?' ' q'; do
        enter "$word"
        eventually tips_are $((++count))
    done
    enter :quit
    assert_ends_with 0
    printf '%s\n' 11 HELP '?' ' q' | gamehost --game=lightsout --seed=7 --record=piped >/dev/null
    cmp r piped
}

@test "a board that does not fit says so, until the window is large enough" {
    open_terminal 80 24
    enter 'gamehost --game=mines --level=expert'
    wait_for 'The board does not fit: start with --tui'
    resize 100 30
    enter 'f 1 1'
    wait_for '1 F .'
    wait_for 'x to exit ->'
    lacks '--tui'
}

@test "there is no tip on a terminal that takes no escape codes" {
    open_terminal 80 24
    enter 'TERM=dumb gamehost --game=lightsout'
    wait_for 'RC:'
    enter :quit
    assert_ends_with 0
    lacks ':help'
}

@test "a hint that is wider than the window breaks at a word" {
    open_terminal 30 40
    enter 'gamehost --game=lightsout --seed=1'
    wait_for 'RC:'
    enter :hint
    wait_for $'Hint: 1 1 (13 presses left on\na shortest solution)'
}

@test "an undo in a plain program says which line it took back, also on the full screen" {
    printf '#!/bin/sh\nwhile printf "go> "; read -r _; do :; done\n' >walk
    chmod +x walk
    open_terminal 80 24
    enter 'gamehost --game=./walk'
    wait_for 'go>'
    enter $'north\reast\r:undo'
    wait_for "Took back 'east'."
    enter :quit
    assert_ends_with 0
    enter 'gamehost --game=./walk --tui'
    wait_for 'send the line'
    enter $'west\r:undo'
    wait_for "Took back 'west'."
}
