# What the end-to-end tests share. `make check` sets SRCDIR and BUILDDIR.
# shellcheck disable=SC2034,SC2154 # the tests use these variables, and bats sets those

bats_require_minimum_version 1.5.0

: "${SRCDIR:=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)}" "${BUILDDIR:=$SRCDIR}"
GAMEHOST=$BUILDDIR/gamehost
FIXTURE_PLUGINS=$BUILDDIR/tests/fixtures/plugins

# A host finds the games beside it, and the tests count on the three that ship. So where others have
# been dropped in, the tests get a copy of the host that stands beside those three alone.
leave_out_added_games() {
    local games=("$BUILDDIR"/plugins/*.so) host=$BATS_FILE_TMPDIR/host
    ((${#games[@]} > 3)) || return 0
    if [[ ! -d $host ]]; then
        mkdir -p "$host/plugins"
        cp -P "$BUILDDIR"/{gamehost,lightsout} "$host"
        ln -s "$BUILDDIR"/{gamehost-grade,gamehost-enter,src} "$host"
        ln -s "$BUILDDIR"/plugins/{lightsout,memory,mines}.so "$host/plugins"
    fi
    GAMEHOST=$host/gamehost
}

# Each test runs in an empty folder, out of reach of the user's own games and settings.
common_setup() {
    cd "$BATS_TEST_TMPDIR" || return
    leave_out_added_games
    unset GAMEHOST_PATH NO_COLOR
    export XDG_DATA_HOME=$BATS_TEST_TMPDIR/data XDG_STATE_HOME=$BATS_TEST_TMPDIR/state
}

setup() {
    common_setup
}

gamehost() {
    "$GAMEHOST" "$@"
}

# Skips the test unless each of these commands is installed.
needs() {
    local tool
    for tool in "$@"; do
        type -P "$tool" >/dev/null || skip "$tool is missing"
    done
}

needs_sandbox() {
    needs bwrap
    bwrap --unshare-all --ro-bind / / true || skip "bubblewrap does not work here"
}

fail() {
    printf '%s\n' "$@" >&2
    return 1
}

assert_status() {
    [[ $status == "$1" ]] || fail "exit status $status, not $1" "$output" "${stderr:-}"
}

# Each takes what happened, then what was expected.
assert_equal() {
    [[ $1 == "$2" ]] || fail "got:" "$1" "expected:" "$2"
}

assert_contains() {
    [[ $1 == *"$2"* ]] || fail "got:" "$1" "which lacks:" "$2"
}

assert_lacks() {
    [[ $1 != *"$2"* ]] || fail "got:" "$1" "which should not hold:" "$2"
}

# Runs a command until it succeeds. The deadline only guards against a hang.
wait_until() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*" || return
        sleep 0.02
    done
}
