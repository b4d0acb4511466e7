#!/usr/bin/env bats
# The examples of docs/writing-a-game.md, and what validate makes of a runtime that is linked in.

load tmux

EXAMPLES=$SRCDIR/docs/examples/plugins
PAGE=$SRCDIR/docs/writing-a-game.md

setup() {
    common_setup
    unset TMUX LINES COLUMNS ENV
    export LC_ALL=C.UTF-8
}

build_pegs() {
    "${CC:-cc}" -std=c99 -Wall -Wextra -Wconversion -Werror -shared -fPIC -fvisibility=hidden \
        -I"$SRCDIR/src" -o pegs.so "$EXAMPLES/pegs.c"
}

# Builds the Rust example with the page's own command, and with this code at the start of feed().
build_rust() {
    needs rustc
    CODE=$1 awk '{ print } /fn feed\(/ { print ENVIRON["CODE"] }' "$EXAMPLES/sticks.rs" >sticks.rs
    eval "$(grep '^    rustc ' "$PAGE")"
}

@test "the page quotes the two-click move as the example has it" {
    local block
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    block=$(sed -n '/^### A move of two clicks/,/^```$/p' "$PAGE" | sed '1,/^```c$/d; $d')
    assert_contains "$block" GAMEHOST_INCOMPLETE
    assert_contains "$(<"$EXAMPLES/pegs.c")" "$block"
}

@test "the two-click game validates, and can be won" {
    build_pegs
    gamehost validate --games=20 pegs.so
    assert_contains "$(printf '%s\n' 4 2 1 3 6 4 3 5 | gamehost --game=./pegs.so)" "You win!"
}

@test "two clicks make one move, which one undo takes back" {
    [[ $HAVE_CURSES != no ]] || skip "built without curses"
    needs tmux
    build_pegs
    play --game=./pegs.so --record=pegs.transcript
    click 0 1 4
    wait_for 'To which hole?'
    click 0 1 2
    wait_for 'Moves: 1'
    keys u
    wait_for 'Moves: 0'
    assert_equal "$(inputs_of pegs.transcript)" 4,2,:undo
}

@test "the Rust game validates, with a HashMap too, and plays as the C one does" {
    build_rust 'std::collections::HashMap::new().insert(length, 1);'
    run gamehost validate --games=20 sticks.so
    assert_equal "${lines[-1]}" "11 passed, 0 failed, 2 skipped"
    gamehost new sticks
    gamehost replay --plugin-dir=. sticks/sticks.transcript
}

@test "a Rust game that prints, reads a file or asks the time is caught in the call" {
    build_rust 'match (host.seed, length) {
        (100..=199, 1) => println!("hello"),
        (200..=299, 1) => drop(std::fs::read("levels")),
        (300..=399, 1) => assert!(std::time::SystemTime::now() > std::time::UNIX_EPOCH),
        _ => () }'
    gamehost validate --games=5 --seed=1 sticks.so
    run -1 gamehost validate --games=5 --seed=100 sticks.so
    assert_contains "$output" "feed() calls write: print with host->print()"
    assert_contains "$output" "the shortest play found"
    run -1 gamehost validate --games=5 --seed=200 sticks.so
    assert_contains "$output" "feed() calls open: read data with host->read_file()"
    run -1 gamehost validate --games=5 --seed=300 sticks.so
    assert_contains "$output" "feed() calls clock_gettime: count moves"
}

@test "a Rust game that imports rand or time fails, even if no play comes to the call" {
    build_rust 'extern "C" { fn rand() -> c_int; fn time(out: *mut i64) -> i64; }
        if host.seed == 987654321 { game.sticks = (rand() as i64 + time(std::ptr::null_mut())) as u64; }'
    run -1 gamehost validate --games=1 sticks.so
    assert_contains "$output" "rand: draw from"
    assert_contains "$output" "time: count moves"
    assert_lacks "$output" write
}

@test "a C++ game with libstdc++ linked in validates" {
    needs c++
    c++ -std=c++20 -shared -fPIC -static-libstdc++ -static-libgcc -I"$SRCDIR/src" -o words.so \
        "$SRCDIR/tests/fixtures/abi/words.cpp"
    gamehost validate --games=5 words.so
}
