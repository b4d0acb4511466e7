#!/usr/bin/env bats
# What the three games add on the full screen.

load tmux

@test "mines shows the chances, blames a loss on luck, and flags the mines of a win" {
    play "--game=mines '--layout=*./../..'"
    click 0 3 1
    keys c
    wait_for '1 50 50'
    keys c
    click 0 1 1
    wait_for 'Bad luck: a guess was needed, and yours had a 50% risk.'
    keys u
    wait_for 'Mines left: 1'
    click 0 1 2
    wait_for 'You win!'
    wait_for '1 F 1'
}

@test "mines opens around a number by the middle button, and shows the cell that was safe" {
    play "--game=mines '--layout=.*../....'"
    click 0 1 4
    click 0 2 2
    click 2 1 1
    wait_for 'Mines left: 0'
    click 1 2 2
    wait_for 'No guess was needed: cell 1 1, marked +, could be proved safe.'
    wait_for '1 + X 1'
}

@test "Lights Out counts the presses against par" {
    play --game=lightsout 35
    wait_for 'Presses: 0 Par: 1'
    click 0 1 1
    wait_for 'Presses: 1 Par: 1 A perfect game!'
}

@test "memory shows its instructions, and its board stays in place through the flip" {
    play --game=memory
    settle_on 'look away while they flip one piece'
    local before
    before=$(find_cell F 6)
    [[ -n $before ]]
    keys Enter
    wait_for 'What piece do you think it was?'
    eventually shows 'Enter guess'
    assert_equal "$(find_cell F 6)" "$before"
}
