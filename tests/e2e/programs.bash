# What the tests of outside programs share.
# shellcheck disable=SC2034 # the tests use these variables

PROGRAMS=$SRCDIR/tests/fixtures/programs
ADDER=$BATS_FILE_TMPDIR/adder
ADDS=$PROGRAMS/adder.transcript

# The system's own, where there is one: a version manager's stand-in is slow to start.
PYTHON=$(PATH=/usr/bin:$PATH command -v python3 || true)

build_adder() {
    cc -D_GNU_SOURCE -pthread -o "$ADDER" "$PROGRAMS/adder.c"
}

# Writes a transcript whose lines, after the first, are the other arguments.
transcript() {
    local file=$1
    shift
    printf '%s\n' 'gamehost transcript 1' "$@" >"$file"
}

transcript_2() {
    transcript "$@"
    sed -i '1s/1$/2/' "$1"
}

assert_passes() {
    run --separate-stderr gamehost replay "$@"
    assert_status 0
    # shellcheck disable=SC2154 # run sets it
    assert_equal "$stderr" ""
}

# A name for a program that no other process on the machine has.
unique_name() {
    echo "t$BASHPID$RANDOM"
}

is_running() {
    pgrep -x "$1" >/dev/null
}

assert_none_running() {
    ! is_running "$1" || fail "left running:" "$(pgrep -ax "$1")"
}

# From now on Python imports random as it starts, as some installed packages make it do.
import_random_early() {
    export PYTHONUSERBASE=$PWD/user
    local packages
    packages=$("$PYTHON" -c 'import site; print(site.getusersitepackages())')
    mkdir -p "$packages"
    echo 'import random' >"$packages/early.pth"
    "$PYTHON" -c 'import sys; assert "random" in sys.modules' || skip "this Python has no user site"
}
