#!/usr/bin/env bats
# What each release wrote still replays and resumes. Those files are never edited or updated.

load common
load programs

RELEASE_1=$SRCDIR/tests/fixtures/release-1
RELEASE_2=$SRCDIR/tests/fixtures/release-2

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

@test "format 2 keeps a program's files, standard error, clock and both kinds of seed" {
    "${CC:-cc}" -o diary "$RELEASE_2/diary.c"
    gamehost replay --exec=./diary "$RELEASE_2/diary.transcript"
}

@test "format 2 gives a Python program the same numbers" {
    needs python3
    gamehost replay --exec="$PYTHON '$RELEASE_1/dice.py'" "$RELEASE_2/dice-python.transcript"
}

@test "release 2's screen replays, with its styles" {
    [[ $HAVE_VTERM != no ]] || skip "built without libvterm"
    "${CC:-cc}" -o marker "$RELEASE_2/marker.c"
    gamehost replay --exec=./marker "$RELEASE_2/marker.transcript"
}

@test "release 2's saved game brings its data file, and resumes to the end" {
    "${CC:-cc}" -shared -fPIC -I "$SRCDIR/tests/fixtures/abi/2" -o quiz.so "$RELEASE_2/quiz.c"
    cp --no-preserve=mode "$RELEASE_2/quiz.transcript" .
    gamehost --plugin-dir=. --resume=quiz.transcript <<<$'two\nthree'
    assert_equal "$(tail -n 2 quiz.transcript)" $'> three\n! exit 0'
    gamehost replay --plugin-dir=. quiz.transcript
}

@test "release 2's wordings accept and reject what they did" {
    local replay=(replay --wordings="$RELEASE_2/wordings.txt" "$RELEASE_2/total.transcript")
    gamehost "${replay[@]}" --exec="sh -c 'printf \"Pick: \"; read n; echo Sum: 5'"
    run gamehost "${replay[@]}" --exec="sh -c 'printf \"Pick: \"; read n; echo Total: 0'"
    assert_status 1
}
