#!/usr/bin/env bats
# --tui with no terminal, which is also all that a build without curses can do with it.

load common

@test "with no terminal, --tui says why and plays in line mode" {
    reason='the full screen needs a terminal, and standard input is not one'
    [[ $HAVE_CURSES != no ]] || reason='this gamehost was built without the full screen'
    run --separate-stderr gamehost --tui --game=lightsout 35 <<<'1 1'
    assert_status 0
    # shellcheck disable=SC2154 # bats sets it
    assert_equal "$stderr" "gamehost: $reason; using line mode"
    assert_equal "$output" "$(gamehost --game=lightsout 35 <<<'1 1')"
}
