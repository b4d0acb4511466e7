#!/usr/bin/env bats
# gamehost new. scripts/check-install does the same with an installed host.
# shellcheck disable=SC2154 # bats sets $stderr

load common

# Takes the options of `new`, and what make check must end with.
assert_checks() {
    local strict='-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror'
    # shellcheck disable=SC2086 # the options are split into words on purpose
    gamehost new mine $1
    run make -s -C mine CFLAGS="-std=c99 $strict" CXXFLAGS="$strict -Wno-missing-field-initializers" check
    assert_status 0
    assert_contains "$output" "1 passed, 0 failed"
    assert_equal "${lines[-1]}" "$2"
}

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

@test "--grid writes a board game with a view" {
    assert_checks --grid "11 passed, 0 failed, 2 skipped"
    assert_contains "$(make -n -C mine play)" --tui
}

@test "--lang=c++ writes the same game in C++" {
    needs c++
    assert_checks --lang=c++ "9 passed, 0 failed, 4 skipped"
    [[ -f mine/mine.cpp && ! -e mine/mine.c ]]
}

@test "--lang=c++ --grid writes the same board game in C++" {
    needs c++
    assert_checks '--lang=c++ --grid' "11 passed, 0 failed, 2 skipped"
}

@test "the Makefile fails on a folder with no sources, even if a plugin is left there" {
    gamehost new sticks
    make -C sticks CFLAGS=
    mv sticks/sticks.c sticks/sticks.txt
    run -2 make -C sticks
    assert_contains "$output" "there is no .c, .cpp, .cc or .cxx file here"
    make -C sticks clean
    mv sticks/sticks.txt sticks/sticks.cpp
    assert_contains "$(make -n -C sticks CXX=for-c++)" "for-c++ -std=c++20"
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
    touch 2048/levels.txt
    make -C 2048 CFLAGS= DATA=levels.txt install
    assert_contains "$(gamehost --list)" "2048"
    [[ -f $XDG_DATA_HOME/gamehost/plugins/levels.txt ]]
    make -C 2048 DATA=levels.txt uninstall
    assert_equal "$(find "$XDG_DATA_HOME" -type f)" ""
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
    run gamehost new one --lang=rust
    assert_contains "$output" "expected c or c++, not 'rust'"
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
    # The Makefile fits in 3 KiB, and the C file does not.
    run bash -c 'ulimit -f 3 && "$0" new sticks --grid' "$GAMEHOST"
    assert_status 1
    assert_contains "$output" "sticks.c: File too large"
    [[ ! -e sticks ]]
}
