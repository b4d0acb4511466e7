#!/usr/bin/env bats
# The recipes of docs/testing-a-program.md, in a folder whose name has a space.

load common

setup() {
    common_setup
    mkdir -p bin 'my code/tests'
    ln -s "$GAMEHOST" bin/gamehost
    PATH=$PWD/bin:$PATH
    cd 'my code' || return
    cp "$SRCDIR/docs/example-class/hw1/reference.c" guess.c
    chmod u+w guess.c
    cc -o guess guess.c
    printf '50\n5\n8\n' | gamehost record --exec=./guess --seed=1 tests/win.transcript
    unset CFLAGS LDFLAGS MAKEFLAGS
}

# Prints the page's first block in this language below this heading.
block() {
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    sed -n "/^## $2\$/,\$p" "$SRCDIR/docs/testing-a-program.md" | sed '1,/^```'"$1"'$/d' |
        sed '/^```$/,$d'
}

spoil_the_program() {
    sed -i 's/Too high/Too big/' guess.c
    find . -name 'guess*.o' -delete
}

@test "a path with spaces" {
    assert_equal "$(eval "$(block sh 'The command')")" "1 passed, 0 failed"
}

@test "a program that keeps a file at home leaves the real home alone" {
    printf '%s\n' '#!/bin/sh' 'echo played >>~/.scores' >scores
    chmod +x scores
    export HOME=$BATS_TEST_TMPDIR
    eval "$(grep -F 'env HOME=.' "$SRCDIR/docs/testing-a-program.md")" </dev/null
    assert_equal "$(tail -n 2 scores.transcript)" $'@ written .scores\n| played'
    [[ ! -e ~/.scores && ! -e .scores ]]
}

@test "a test that ends with the end of input counts in the coverage" {
    needs gcov
    [[ $(cc --version) != *clang* ]] || skip "gcov goes with GCC"
    assert_contains "$(eval "$(block sh Coverage)")" "Lines executed:100.00%"
}

@test "Automake runs each transcript as a test" {
    needs autoreconf automake
    rm guess
    printf '%s\n' 'AC_INIT([guess], [1])' 'AM_INIT_AUTOMAKE([foreign no-dependencies])' AC_PROG_CC \
        'AC_CONFIG_FILES([Makefile])' AC_OUTPUT >configure.ac
    block automake 'In your build' >Makefile.am
    autoreconf --install
    ./configure
    assert_contains "$(make check)" "PASS: tests/win.transcript"
    spoil_the_program
    run ! make check
    assert_contains "$(<tests/win.log)" "+| Too big."
}

@test "CMake runs the folder as a test" {
    needs cmake ctest
    rm guess
    printf '%s\n' 'cmake_minimum_required(VERSION 3.13)' 'project(guess C)' >CMakeLists.txt
    block cmake 'In your build' >>CMakeLists.txt
    cmake -B build
    cmake --build build
    assert_contains "$(ctest --test-dir build --verbose)" "1 passed, 0 failed"
    spoil_the_program
    cmake --build build
    run ! ctest --test-dir build --output-on-failure
    assert_contains "$output" "+| Too big."
}
