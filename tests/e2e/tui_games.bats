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
    wait_for '3BV: 2 3BV a second: '
    eventually shows 'You won!'
    assert_contains "$(texts_on 28)" ',F,Youwon!'
}

@test "a caption under a board that fills the window has its line to itself" {
    play "--game=mines --layout=*.........$(printf '/..........%.0s' {1..9})"
    click 0 5 5
    settle_on '3BV: 1'
    [[ $(screen | grep 3BV) != *▀* ]] || fail "$(screen)"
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
    wait_for 'Par: 1'
    click 0 1 1
    wait_for 'Par: 1 A perfect game!'
    shows 'Moves: 1' && lacks Presses || fail "the presses are not shown once"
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

@test "mines labels the cursor's row and column, also where labels are stacked or it has scrolled" {
    local -r accent=25
    play --game=mines --level=expert
    wait_for $' 2 2 3\n 1 2 3 4 5 6 7 8 9 0 1 2 3 '
    eventually has_texts_on $accent mines,1,5,8
    keys Right Down
    eventually has_texts_on $accent mines,1,6,9
    keys q
    play --game=mines --rows=99 --cols=99
    keys -N 6 NPage
    keys End Left
    eventually has_texts_on $accent mines,9,←,8,↑,99
}

@test "a hint in mines lights the number and the mine that its reason names, for one key" {
    local -r lit=220 bad=160
    play --game=mines --level=beginner --seed=3
    keys Enter t
    wait_for 'the 1 at 4 5 has its mine at 3 5'
    eventually has_texts_on $lit 1
    eventually has_texts_on $bad .
    keys Left
    eventually has_texts_on $lit ''
    eventually has_texts_on $bad ''
}

@test "mines leaves empty cells blank, and shows a chance on each covered cell of expert" {
    play --game=mines --level=expert --seed=4
    keys Enter
    settle_on 'Moves: 1'
    shows ' 8 . . . . . . . . . . . . . 1[ ] 2 . '
    keys c
    wait_for 'The chance of a mine, in percent.'
    lacks ' . '
    shows ' 21 21 21 21 '
    run ! grep -E '[0-9]{3}' <(screen)
}

@test "expert has cells of two lines in a window of 120 by 40" {
    open_terminal 120 40
    play --game=mines --level=expert
    settle_on ' 28 29 30'
    read -r _ first < <(find_cell 1 1)
    read -r _ last < <(find_cell 16 1)
    assert_equal $((last - first)) 30
}

@test "a click on a number that lacks its flags shows the cells that it counts, for one key" {
    local -r counted=141
    play "--game=mines '--layout=*..*/....'"
    click 0 2 1
    click 0 2 1
    wait_for 'needs 1 flag around it'
    eventually has_texts_on $counted .,.,.
    keys Right
    eventually has_texts_on $counted ''
    keys c Left Enter
    eventually has_texts_on $counted 33,33,33
}

# assert_presets NAME:ROWS:TEXT... starts each preset in turn, and finds its last row and that text.
assert_presets() {
    local preset name rows text
    for preset; do
        IFS=: read -r name rows text <<<"$preset"
        wait_for "> $name"$'\n'
        keys Enter
        wait_for 'q menu'
        wait_for $'\n'" $rows "
        lacks $'\n'" $((rows + 1)) "
        keys '?'
        wait_for "$text"$'\n'
        keys Enter q Down
    done
}

@test "the menu starts Lights Out's sizes, and mines' levels with and without guessing" {
    open_terminal 200 50
    enter 'gamehost --seed=1'
    wait_for '> lightsout'
    keys Enter
    assert_presets '5 by 5, classic:5:--seed=1' '3 by 3:3:=3' '4 by 4:4:=4' '6 by 6:6:=6' \
        '7 by 7:7:=7' '9 by 9:9:=9'
    keys Left End Enter
    local -r sure=' --no-guess'
    assert_presets classic:10: beginner:9:=beginner intermediate:16:=intermediate \
        expert:16:=expert "classic, no guessing:10:$sure" "beginner, no guessing:9:=beginner$sure" \
        "intermediate, no guessing:16:=intermediate$sure" "expert, no guessing:16:=expert$sure"
}
