# What the tests of playing and replaying share.
# shellcheck disable=SC2034 # the tests use these variables

load common

HANDOUT=$SRCDIR/transcripts/memory/handout.transcript
ONE_PRESS=$SRCDIR/transcripts/lightsout/one-press.transcript
export HANDOUT ONE_PRESS

setup() {
    common_setup
    mkdir games
    cp "$FIXTURE_PLUGINS/parrot.so" "$FIXTURE_PLUGINS/bare.so" games/
    export GAMEHOST_PATH=$PWD/games
}

# Types the given lines.
typed() {
    printf '%s\n' "$@"
}

# Writes a transcript of the parrot game whose turns after the first are the given lines.
parrot_transcript() {
    typed 'gamehost transcript 1' 'game: parrot' '? 0> $' "$@"
}

# Starts the host in the background, reading what is written to descriptor 9. Sets `host`.
start_host() {
    mkfifo keyboard
    env --default-signal "$GAMEHOST" "$@" <keyboard >screen 2>errors 3>&- &
    host=$!
    exec 9>keyboard
}

# Sets `status` as `run` does.
wait_for_host() {
    status=0
    wait "$host" || status=$?
}

assert_replays() {
    run gamehost replay "$@"
    assert_status 0
}

assert_same_file() {
    cmp "$1" "$2" || diff -u "$2" "$1"
}
