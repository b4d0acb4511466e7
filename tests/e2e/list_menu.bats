#!/usr/bin/env bats
# The menu, like --list, outlives plugins that fault while loading.

load tmux

@test "the menu opens, and plays, beside plugins that crash and hang while loading" {
    mkdir games
    cp "$FIXTURE_PLUGINS/broken_nothing.so" games/0-sound.so
    cp "$FIXTURE_PLUGINS/broken_load_crash.so" games/1-crashes.so
    cp "$FIXTURE_PLUGINS/broken_load_hang.so" games/2-hangs.so
    open_terminal
    enter "gamehost --plugin-dir=games"
    wait_for '1-crashes (broken)'
    wait_for '2-hangs (broken)'
    keys Enter
    wait_for 'Moves: 0'
    keys q
    wait_for '> 0-sound'
    keys q
    assert_ends_with 0
}
