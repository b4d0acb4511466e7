#!/usr/bin/env bats
# A game is added to a copy of the tree, and no other file is touched.

load common

# The copy keeps one test file, so that its `make check` is quick and does not run this one.
copy_tree() {
    mkdir -p tree/{tests/e2e,transcripts}
    (cd "$SRCDIR" && find configure configure.ac aclocal.m4 config.h.in Makefile.am Makefile.in \
        README.md build-aux docs src plugins tests/{local.am,run,support,e2e/common.bash} -type f \
        ! -name '*.[oa]' ! -name '*.so' ! -path '*/.deps/*' ! -path 'plugins/*/*' -print0 |
        tar --null --create --files-from=-) | tar --extract --directory=tree
    chmod -R u+w tree
    awk '/^@test/ && ++tests == 2 { exit } { print }' "$SRCDIR/tests/e2e/validate.bats" \
        >tree/tests/e2e/validate.bats
}

# Takes the built host rather than compile it again. -o has make treat a file as up to date.
make_in_tree() {
    run env -u SRCDIR -u BUILDDIR -u ONLY make -s -C tree AM_MAKEFLAGS="${reuse[*]}" "${reuse[@]}" "$@"
}

@test "a folder in plugins/ and one in transcripts/ are built, replayed and validated" {
    copy_tree
    (cd tree && ./configure -q --disable-dependency-tracking CFLAGS=-O0 ${SANITIZE:+--enable-sanitizers})
    cp "$GAMEHOST" tree/gamehost
    reuse=(-o gamehost -o gamehost-grade -o gamehost-enter -o src/libhost.a)

    gamehost new sticks
    mkdir -p tree/plugins/sticks/deep/er tree/transcripts/sticks
    cp sticks/sticks.c tree/plugins/sticks
    echo '#define LUCK 2' >tree/plugins/sticks/deep/luck.h
    printf '#include "../luck.h"\nint luck(void); int luck(void) { return LUCK; }\n' \
        >tree/plugins/sticks/deep/er/luck.c
    cp sticks/sticks.transcript tree/transcripts/sticks

    make_in_tree
    assert_status 0
    assert_contains "$(tree/gamehost --list)" "sticks"
    make_in_tree check
    assert_status 0
    assert_contains "$output" "2 passed, 0 failed"

    # Each half of the check can fail: this changes a screen, and a header in a subfolder so that
    # it imports what validate forbids.
    sed -i 's/You win!/Well done./' tree/plugins/sticks/sticks.c
    printf 'int rand(void);\n#define LUCK rand()\n' >tree/plugins/sticks/deep/luck.h
    make_in_tree check
    assert_status 2
    assert_contains "$output" "Well done."
    assert_contains "$output" "plugins/sticks does not validate"
    assert_contains "$output" "0 passed, 2 failed"
}
