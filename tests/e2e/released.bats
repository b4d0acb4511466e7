#!/usr/bin/env bats
# What release 1 wrote still replays and resumes. Those files are never edited or updated.

load common
load programs

RELEASE_1=$SRCDIR/tests/fixtures/release-1

# Resumes a copy of the saved game, plays a line, and replays the result.
assert_resumes() {
    cp --no-preserve=mode "$RELEASE_1/$1.transcript" saved.transcript
    run gamehost --resume=saved.transcript <<<"$2"
    assert_status 0
    assert_contains "$(<saved.transcript)" "$(sed '$d' "$RELEASE_1/$1.transcript")"$'\n'"> $2"
    gamehost replay saved.transcript
}

@test "release 1's saved games replay" {
    run gamehost replay "$RELEASE_1"/{lightsout,memory,mines}.transcript
    assert_status 0
    assert_contains "$output" '3 passed'
}

@test "release 1's saved lightsout resumes" {
    assert_resumes lightsout :undo
}

@test "release 1's saved memory resumes" {
    assert_resumes memory r
}

@test "release 1's saved mines resumes" {
    assert_resumes mines 'f 2 2'
}

@test "format 1 ignores a C program's own seed and standard error, and pins its clock" {
    "${CC:-cc}" -o dice "$RELEASE_1/dice.c"
    gamehost replay --exec=./dice "$RELEASE_1/dice-c.transcript"
}

@test "format 1 keeps a Python program's own seed, ignores standard error, and pins its clock" {
    needs python3
    import_random_early # As where it was recorded. In format 1, os.urandom() shows that.
    gamehost replay --exec="$PYTHON '$RELEASE_1/dice.py'" "$RELEASE_1/dice-python.transcript"
}
