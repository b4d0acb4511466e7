#!/usr/bin/env bats
# The state folder that release 2 wrote still opens. Its files are never edited or updated.

load tmux

open_released_menu() {
    cp -r --no-preserve=mode "$SRCDIR/tests/fixtures/release-2/state" "$XDG_STATE_HOME"
    open_terminal
    enter gamehost
    wait_for '> Continue mines'
}

@test "release 2's unfinished game is continued, with its moves and its clock" {
    open_released_menu
    wait_for '2 moves in 0:02'
    keys Enter
    wait_for 'Mines left: 12 Moves: 2'
}

@test "release 2's scores are listed, and the best game can be watched" {
    open_released_menu
    click_on_text 'Turn all the lights out'
    keys a 3 5 Escape
    wait_for 'won 1 of 1'
    keys Enter End
    wait_for 'b best times'
    keys b
    wait_for 'Best times: 35'
    keys Enter End
    wait_for 'All lights are out'
}
