#!/usr/bin/env bats
# --list, with games that were dropped on the search path.
# shellcheck disable=SC2154 # bats sets $stderr

load common

setup() {
    common_setup
    games=$XDG_DATA_HOME/gamehost/plugins
    mkdir -p "$games"
}

@test "a dropped-in game is listed with its summary, in order, and plays" {
    cp "$FIXTURE_PLUGINS/broken_nothing.so" "$games/climb.so"
    run gamehost --list
    assert_status 0
    grep -qx 'climb  *Climb to the top' <<<"$output"
    LC_ALL=C sort --check <<<"$output"
    assert_contains "$(gamehost --game=climb </dev/null)" "at "
}

@test "each broken plugin is reported, and the listing goes on" {
    local sound
    sound=$(gamehost --list)
    cp "$FIXTURE_PLUGINS"/broken_{load_crash,load_hang,load_exit,abi,symbol}.so "$games"
    echo text >"$games/text.so"
    head -c 2000 "$FIXTURE_PLUGINS/bare.so" >"$games/torn.so"
    mkfifo "$games/fifo.so"
    ln -s nowhere "$games/dangling.so"
    run --separate-stderr gamehost --list
    assert_status 0
    assert_equal "$output" "$sound"
    assert_contains "$stderr" "broken_load_crash.so: crashed (Segmentation fault) while loading"
    assert_contains "$stderr" "broken_load_hang.so: timed out while loading"
    assert_contains "$stderr" "broken_load_exit.so: called exit(0) while loading"
    assert_contains "$stderr" "broken_abi.so: built for ABI version 4"
    assert_contains "$stderr" "broken_symbol.so: not a gamehost plugin"
    assert_contains "$stderr" "text.so: not a shared library"
    assert_contains "$stderr" "fifo.so: not a regular file"
    assert_equal "$(grep -c '^gamehost: ' <<<"$stderr")" 9
}

@test "a name or a summary cannot break the listing's lines" {
    cp "$FIXTURE_PLUGINS/broken_summary.so" "$games/a"$'\n\033'"b.so"
    run gamehost --list
    grep -qx 'a\\x0a\\x1bb  *Climb' <<<"$output" || fail "$output"
}
