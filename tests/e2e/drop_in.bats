#!/usr/bin/env bats
# A game is added to a copy of the tree, and no other file is touched.

load common

# The copy has no other games and no tests, so that its `make check` is quick.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir -p tree/transcripts
    (cd "$SRCDIR" && find configure configure.ac aclocal.m4 config.h.in Makefile.am Makefile.in \
        README.md build-aux docs src plugins tests/{local.am,run,support} -type f \
        ! -name '*.[oa]' ! -name '*.so' ! -path '*/.deps/*' ! -path 'plugins/*/*' -print0 |
        tar --null --create --files-from=-) | tar --extract --directory=tree
    chmod -R u+w tree
    (cd tree && ./configure -q --disable-dependency-tracking CFLAGS=-O0 CXXFLAGS=-O0 \
        ${SANITIZE:+--enable-sanitizers})
    cp "$GAMEHOST" tree/gamehost
}

setup() {
    common_setup
    cd "$BATS_FILE_TMPDIR/tree" || return
    rm -rf plugins/*/ plugins/*.so transcripts/*
}

# Takes the built host rather than compile it again. -o has make treat a file as up to date.
make_in_tree() {
    local reuse=(-o gamehost -o gamehost-grade -o gamehost-enter -o src/libhost.a)
    run env -u SRCDIR -u BUILDDIR -u ONLY make -s AM_MAKEFLAGS="${reuse[*]}" "${reuse[@]}" "$@"
}

@test "a new game in plugins/ is built, listed, replayed and validated" {
    run ./gamehost new sticks --dir=plugins
    assert_contains "$output" "make check ONLY=sticks"
    assert_contains "$output" "./gamehost --game=sticks"
    mkdir -p plugins/sticks/deep/er
    echo '#define LUCK 2' >plugins/sticks/deep/luck.h
    printf '#include "../luck.h"\nint luck(void); int luck(void) { return LUCK; }\n' \
        >plugins/sticks/deep/er/luck.c
    make_in_tree check
    assert_status 0
    assert_contains "$output" "2 passed, 0 failed"
    assert_contains "$(./gamehost --list)" "sticks"

    # Each half of the check can fail: this changes a screen, and a header in a subfolder so that
    # it imports what validate forbids.
    sed -i 's/You win!/Well done./' plugins/sticks/sticks.c
    printf 'int rand(void);\n#define LUCK rand()\n' >plugins/sticks/deep/luck.h
    make_in_tree check ONLY=sticks
    assert_status 2
    assert_contains "$output" "Well done."
    assert_contains "$output" "rand: draw from host->random_below()"
    assert_contains "$output" "0 passed, 2 failed"
}

@test "so is one in C++, with its transcripts in either folder" {
    needs g++
    ./gamehost new board --lang=c++ --grid --dir=plugins
    mkdir transcripts/board
    cp plugins/board/board.transcript transcripts/board
    make_in_tree check ONLY=board
    assert_status 0
    assert_contains "$output" "3 passed, 0 failed"
    assert_contains "$(./gamehost --list)" "board"
}

@test "a game that needs arguments is validated with those of a transcript" {
    mkdir plugins/quiz
    cp "$SRCDIR"/tests/fixtures/release-2/quiz.{c,transcript} plugins/quiz
    printf 'one\ntwo\n' >plugins/words.txt
    make_in_tree check
    assert_status 0
    assert_contains "$output" "2 passed, 0 failed"
}
