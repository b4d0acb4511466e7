#!/usr/bin/env bats
# Playing on the full screen, by key and by mouse.

load tmux

# One mine in a corner, and one that takes a second move to get around.
LAYOUT="--game=mines '--layout=*..../...../...../...../...*.'"

@test "a game is won by keys, stays until it is left, and replays" {
    play "$LAYOUT" --record=game.transcript
    wait_for 'mines Mines left: 2 Moves: 0 Time: 0:00'
    wait_for 'Arrows move Enter open f flag'
    wait_for 'u undo U redo t hint R restart n new game s save ? help q quit'
    keys Enter Up k Left h f
    wait_for '1 [F] 1'
    wait_for 'Mines left: 1 Moves: 2'
    keys Down j j j Right l l l Space
    wait_for 'You win! Every safe cell is open. Moves: 3'
    keys Enter x
    settle_on 'You won!'
    keys q
    assert_ends_with 0
    assert_equal "$(inputs_of game.transcript)" 'o 3 3,f 1 1,o 5 5'
    gamehost replay game.transcript
}

@test "a game is played by mouse, and resumes in line mode" {
    play "$LAYOUT" --record=game.transcript
    click 0 2 4
    wait_for 'Moves: 1'
    click 2 5 4
    wait_for '[F]'
    click 0 5 4
    wait_for 'Nothing to open here.'
    click_on_text 'undo'
    wait_for 'Mines left: 2 Moves: 1'
    click_at 0 1 3
    click_on_text 'quit'
    assert_ends_with 0
    assert_equal "$(inputs_of game.transcript)" 'o 2 4,f 5 4,:undo'
    run gamehost --resume=game.transcript <<<'o 5 5'
    assert_contains "$output" 'You win!'
}

@test "a click counts on release, and not if the mouse has slid off the cell or the key" {
    play "$LAYOUT" --record=game.transcript
    read -r x y < <(find_cell 1 1)
    read -r next_x _ < <(find_cell 1 2)
    drag "$x" "$y" "$next_x" "$y"
    read -r quit_x quit_y < <(find_text quit)
    drag "$quit_x" "$quit_y" "$x" "$y"
    drag "$x" "$y" "$quit_x" "$quit_y"
    type_text $'\e'"[<0;$next_x;${y}M"
    keys f
    wait_for 'Mines left: 1 Moves: 1'
    type_text $'\e'"[<0;$((next_x + 1));${y}m"
    keys q
    assert_ends_with 0
    assert_equal "$(inputs_of game.transcript)" 'f 3 3,o 1 2'
}

@test "the mouse reaches past column 223, and the old form of report is read too" {
    open_terminal 420 10
    play --game=mines --rows=2 --cols=99 --mines=1 --record=game.transcript
    click 2 2 99
    wait_for 'Moves: 1'
    read -r x y < <(find_cell 1 2)
    place=$(printf '%b%b' "\0$(printf %o $((x + 32)))" "\0$(printf %o $((y + 32)))")
    type_text $'\e[M"'"$place"$'\e[M#'"$place"
    keys q
    assert_ends_with 0
    assert_equal "$(inputs_of game.transcript)" 'f 2 99,f 1 2'
}

@test "undo, redo, restart and a new game are recorded; the last two ask first" {
    play --game=lightsout --seed=5 --record=game.transcript
    keys Enter u
    wait_for 'Moves: 0'
    keys u
    wait_for 'There is nothing to undo.'
    keys U R
    wait_for 'Press R again'
    keys Left R R Enter n
    wait_for 'Press n again'
    keys n Left Enter q
    assert_ends_with 0
    assert_equal "$(inputs_of game.transcript)" '3 3,:undo,:redo,:restart,3 3,3 2'
    assert_equal "$(grep '^seed' game.transcript | sort -u | wc -l)" 2
    run gamehost replay game.transcript
    assert_contains "$output" '2 passed, 0 failed'
}

@test "a lost game can be tried again" {
    play "$LAYOUT"
    keys Home PPage Enter
    wait_for 'Boom!'
    wait_for 'You lost.'
    keys R
    wait_for 'Mines left: 2 Moves: 0 Time: 0:00'
}

@test "a hint moves the cursor and says why, and Enter plays it" {
    play --game=lightsout 35
    keys t
    wait_for 'Hint: 1 1 (1 press left on a shortest solution)'
    wait_for 'Enter play the hint'
    wait_for '1 [#] # . . .'
    keys Enter
    wait_for 'Congratulations!'
}

@test "Enter plays the cell, not the hint, once the cursor has moved on" {
    play --game=lightsout 35 --record=game.transcript
    keys t Right Enter q
    assert_ends_with 0
    assert_equal "$(inputs_of game.transcript)" '1 2'
}

@test "the clock starts with the first move" {
    play "$LAYOUT"
    keys Enter
    eventually lacks 'Time: 0:00'
    wait_for 'Moves: 1 Time: 0:'
}

@test "a game is saved under a new name or a typed one, never over another file" {
    echo precious | tee mines.transcript >taken
    play "$LAYOUT"
    keys Enter s
    wait_for 'Save as: mines-2.transcript'
    keys C-u
    enter taken
    wait_for 'Not saved: taken: the file exists'
    keys s C-u
    enter 'é q.transcript'
    wait_for 'Saved.'
    keys s Escape
    eventually lacks 'Save'
    keys n n s
    wait_for 'Save as: mines-2.transcript'
    keys C-u Enter q
    assert_ends_with 0
    assert_equal "$(cat taken mines.transcript)" $'precious\nprecious'
    play "'--resume=é q.transcript'"
    wait_for 'Moves: 1'
}

@test "the help names the keys and the seed, and scrolls" {
    open_terminal 80 12
    play --game=mines --seed=7
    keys '?'
    wait_for 'f, right click flag'
    keys NPage NPage
    wait_for 'gamehost --game=mines --seed=7'
    keys q
    wait_for 'Mines left'
}

# Prints the screen after a flip of that piece, with every piece made to look the same.
screen_after_flip() {
    play --game=memory --seed=1
    click 0 "$1" "$2"
    settle_on 'What piece do you think it was?'
    screen | sed 's/Time: .*//; 2,$s/[XO]/./g'
    pane '#{cursor_x} #{cursor_y}'
    keys Enter
    wait_for '['
    screen | sed 's/Time: .*//; 2,$s/[XO]/./g'
    keys q
    assert_ends_with 0
}

@test "memory: nothing but the piece itself depends on which was flipped" {
    screen_after_flip E 1 >corner
    screen_after_flip C 3 >middle
    diff corner middle
}

@test "memory: the first board is gone for good, and the hint finds the piece" {
    play --game=memory --seed=1
    wait_for 'Enter flip r randomize'
    wait_for 'A X X O O X O'
    lacks undo
    click 0 A 1
    settle_on 'A O X O O X O'
    lacks '['
    keys u
    wait_for 'This game has no undo'
    keys R
    wait_for 'This game has no restart'
    keys t
    wait_for 'A [O] X O O X O'
    keys Enter
    wait_for 'Congratulations, you did it! It was A1.'
}

@test "a game that is over at once shows its board" {
    play --game=lightsout 0
    wait_for 'Congratulations!'
    keys q
    assert_ends_with 0
}

@test "any view is drawn as text, and its keys, lines and refusals get through" {
    play "--game=$FIXTURE_PLUGINS/view_odd.so" --record=game.transcript
    wait_for '1 [2048] \x1b[2J'
    wait_for '2 王'
    wait_for 'Q quaff b bad'
    keys Enter
    wait_for 'Fed <:colon>'
    keys Q
    wait_for 'Fed <quaff>'
    keys b
    wait_for 'That will not do.'
    keys t Enter
    wait_for 'Fed <unseen>'
    # An unknown sequence ends in a letter that would crash this game.
    type_text $'\e[?1;2c'
    keys x
    assert_ends_with 0
    assert_equal "$(inputs_of game.transcript)" '::colon,quaff,bad,unseen,leave'
}

@test "a view may have no grid, and a faulty one is reported" {
    open_terminal
    enter "gamehost --tui --game=$FIXTURE_PLUGINS/view_odd.so gridless"
    wait_for 'Move:'
    keys Down Escape
    wait_for 'Q quaff'
    keys Q
    wait_for 'Fed <quaff>'
    wait_for '[2048]'
    keys q
    assert_ends_with 0
    play "--game=$FIXTURE_PLUGINS/view_odd.so" faulty
    wait_for "The game's view is faulty: a cell is outside the grid."
}
