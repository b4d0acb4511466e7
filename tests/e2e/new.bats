#!/usr/bin/env bats
# gamehost new. scripts/check-install does the same with an installed host.
# shellcheck disable=SC2154 # bats sets $stderr

load common

@test "the new game builds without a warning, plays, and passes its own checks" {
    run gamehost new sticks
    assert_status 0
    assert_contains "$output" $'cd sticks\n    make play'
    assert_equal "$(find sticks -type f | LC_ALL=C sort | xargs)" \
        "sticks/Makefile sticks/sticks.c sticks/sticks.transcript"
    assert_contains "$(<sticks/sticks.transcript)" $'| You win!\n! exit 0'

    run make -C sticks CFLAGS='-std=c99 -Wall -Wextra -Wpedantic -Wconversion -Werror' check
    assert_status 0
    assert_contains "$output" "1 passed, 0 failed"
    assert_contains "$output" "9 passed, 0 failed"
    run make -s -C sticks play <<<1
    assert_contains "$output" "I take"
}

@test "make check fails after a change, and make update-transcripts accepts it" {
    gamehost new sticks
    sed -i 's/You win!/Well done./' sticks/sticks.c
    run make -C sticks CFLAGS= check
    assert_status 2
    assert_contains "$output" "+| Well done."
    make -C sticks update-transcripts check
}

@test "make install puts the game on the search path, and make uninstall takes it off" {
    gamehost new 2048
    make -C 2048 CFLAGS= install
    assert_contains "$(gamehost --list)" "2048"
    make -C 2048 uninstall
    assert_lacks "$(gamehost --list)" "2048"
}

@test "--dir is made if need be, and the printed cd can be typed" {
    run gamehost new my-game --dir="-it's/a b/"
    assert_status 0
    eval "$(grep ' cd ' <<<"$output")"
    [[ -f my-game.c ]]
}

@test "the Makefile finds a host that was moved to a folder with an awkward name" {
    local home="it's a #1 \$home"
    mkdir -p "$home/bin" "$home/include"
    cp "$GAMEHOST" "$home/bin"
    cp "$SRCDIR/src/gamehost.h" "$home/include"
    "$home/bin/gamehost" new sticks
    run make -C sticks CFLAGS= check
    assert_status 0
    assert_contains "$output" "a #1 \$home/include"
}

@test "a bad name is refused, and nothing is written" {
    local name
    mkdir empty && cd empty
    for name in '' . .. ../up a/b 'a b' .hidden _x -x a.b "a\$b" $'a\nb' é "$(printf 'a%.0s' {1..65})"; do
        run --separate-stderr gamehost new -- "$name"
        assert_status 2
        assert_contains "$stderr" "cannot name a game"
    done
    run gamehost new
    assert_status 2
    run gamehost new one two
    assert_status 2
    assert_equal "$(ls -A)" ""
}

@test "an existing folder, file or link is refused and left alone" {
    mkdir folder
    echo mine >file
    ln -s nowhere link
    local name
    for name in folder file link; do
        run --separate-stderr gamehost new $name
        assert_status 2
        assert_contains "$stderr" "$name: it exists"
    done
    assert_equal "$(ls -A folder)$(<file)$(readlink link)" minenowhere
}

@test "a failed write leaves no half-made folder" {
    # The Makefile fits in 2 KiB, and the C file does not.
    run bash -c 'ulimit -f 2 && "$0" new sticks' "$GAMEHOST"
    assert_status 1
    assert_contains "$output" "sticks.c: File too large"
    [[ ! -e sticks ]]
}
