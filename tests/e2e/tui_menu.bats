#!/usr/bin/env bats
# gamehost alone on a terminal. Games from --plugin-dir are named to come first in the list.

load tmux

open_menu() {
    open_terminal
    enter "gamehost $*"
    wait_for 'q quit'
}

choose() {
    wait_for " $1 "
    shows "> $1 " || click_on_text " $1 "
    wait_for "> $1 "
}

@test "a summary that is too long for the window ends in an ellipsis" {
    open_terminal 40 24
    enter gamehost
    wait_for 'mines Minesweeper: open every'
    wait_for '…'
}

@test "the menu lists the games, plays one, and comes back" {
    open_menu --seed=1
    wait_for 'mines Minesweeper: open every cell that hides no mine'
    choose memory
    click_on_text ' memory '
    wait_for 'A X X O O X O'
    wait_for 'q menu'
    keys q
    wait_for '> memory'
    keys q
    assert_ends_with 0
}

@test "a game's options are shown, and its arguments can be typed and put right" {
    open_menu
    choose mines
    keys a
    wait_for '--level=LEVEL beginner (9x9, 10 mines)'
    enter "'--level=expert"
    wait_for 'quote'
    keys C-u
    enter '--level=exqert'
    wait_for "mines: "
    keys Left Left Left BSpace p Enter
    wait_for 'Mines left: 99'
    keys q
    wait_for '> --level=expert'
}

@test "a broken game says why, and the list goes on" {
    mkdir games
    echo 'This is no library, though it is long enough to be taken for one.' >games/0-broken.so
    cp "$FIXTURE_PLUGINS/view_odd.so" games/1-odd.so
    open_menu --plugin-dir=games
    wait_for '> 0-broken (broken)'
    wait_for 'games/0-broken.so'
    keys Enter
    wait_for 'This game cannot be loaded.'
    keys j Enter
    wait_for 'Fed <nothing>'
    keys c
    assert_ends_with 1
}

@test "a game with no view gets its text and an input line" {
    mkdir games
    cp "$FIXTURE_PLUGINS/bare.so" games/0-plain.so
    open_menu --plugin-dir=games
    keys Enter
    wait_for 'bare>'
    enter hello
    wait_for 'bare> hello'
    wait_for 'You lost.'
    keys q q
    assert_ends_with 0
}

@test "a long list scrolls" {
    mkdir games
    for number in {10..29}; do
        cp "$FIXTURE_PLUGINS/view_odd.so" "games/$number.so"
    done
    open_menu --plugin-dir=games
    lacks ' 21 An'
    keys NPage Down
    wait_for '> 21 An awkward view'
    keys Home
    wait_for '> 10 An awkward view'
}
