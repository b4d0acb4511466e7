#!/usr/bin/env bats
# The sandbox of gamehost grade. Each probe is aimed at something that the test has set up, and is
# first shown to reach it when there is no sandbox.
# shellcheck disable=SC2154 # run sets $stderr

load common
load programs
load class

setup() {
    class_setup
    export HOME=$PWD/home
    transcript checks/adds.transcript '| kept out' '! exit 0'
}

teardown() {
    [[ -z ${server:-} ]] || kill "$server"
}

# The shell command must work without the sandbox, and fail in it, as a run and as a build.
assert_kept_out() {
    rm -rf class/probe
    enrol_script probe <<<"if ($1) >/dev/null 2>&1; then echo got in; exit 1; fi; echo kept out"
    shift
    assert_contains "$(grade "$@" --csv=- --build="./$NAME")" probe,1,1,passed
    assert_contains "$(grade "$@" --csv=- --no-sandbox)" probe,0,1,wrong-output
}

@test "the transcripts, the other submissions and the teacher's home cannot be read" {
    mkdir class/other home
    echo secret | tee class/other/main.c >home/notes
    for file in checks/adds.transcript class/other/main.c home/notes; do
        assert_kept_out "cat '$PWD/$file'"
    done
}

@test "they stay hidden in a folder that is exposed, as do the scratch copies" {
    mkdir class/other home elsewhere
    echo secret | tee class/other/main.c home/notes elsewhere/main.c >handout
    ln -s ../elsewhere class/linked
    for file in checks/adds.transcript class/other/main.c home/notes elsewhere/main.c; do
        assert_kept_out "cat '$PWD/$file'" --expose=.
    done
    assert_kept_out "ls '$PWD'/scratch/*/*" --expose=.
    enrol_script reader <<<"cat '$PWD/handout' >/dev/null && echo kept out"
    assert_contains "$(grade --expose=. --csv=-)" reader,1,1,passed
}

@test "a link in a submission does not bring a file in" {
    enrol_script probe <<<'cat answers 2>/dev/null || echo kept out'
    ln -s "$PWD/checks/adds.transcript" class/probe/answers
    assert_contains "$(grade --csv=-)" probe,1,1,passed
    assert_contains "$(grade --csv=- --no-sandbox)" probe,0,1,wrong-output
}

@test "nothing outside the scratch copy can be written, even where it can be read" {
    mkdir shown
    assert_kept_out "touch '$PWD/shown/new'" --expose=shown
    rm shown/new
    enrol_script writer <<<"touch own /tmp/own && echo kept out; mkdir -p '$PWD'; touch '$PWD/new'; true"
    assert_contains "$(grade --csv=-)" writer,1,1,passed
    [[ ! -e new && ! -e shown/new && ! -e class/writer/own ]]
}

@test "the teacher's variables and processes are out of sight" {
    export COURSE_TOKEN=$NAME-secret
    assert_kept_out 'env | grep COURSE_TOKEN || grep COURSE_TOKEN /proc/1/environ /proc/self/environ'
    assert_kept_out "grep -a 'grade-sandbox[.]bats' /proc/$$/cmdline"
}

@test "a server on the loopback address cannot be reached" {
    needs python3
    "$PYTHON" -c '
import signal, socket
server = socket.create_server(("127.0.0.1", 0))
print(server.getsockname()[1], flush=True)
signal.pause()' >port 3>&- &
    server=$!
    wait_until test -s port
    assert_kept_out "bash -c ': </dev/tcp/127.0.0.1/$(cat port)'"
}

@test "without a working bubblewrap, grade refuses unless given --no-sandbox" {
    enrol_script plain <<<'echo kept out'
    mkdir broken none
    printf '#!/bin/sh\necho "bwrap: no namespaces" >&2; exit 1\n' >broken/bwrap
    chmod +x broken/bwrap
    for folder in broken none; do
        run --separate-stderr env PATH="$PWD/$folder" \
            "$GAMEHOST" grade --submissions=class --exec="./$NAME" checks
        assert_status 2
        assert_equal "$output" ""
        assert_contains "$stderr" "the sandbox does not work ("
        assert_contains "$stderr" "--no-sandbox"
    done
    assert_contains "$(PATH=$PWD/broken grade --no-sandbox --csv=-)" plain,1,1,passed
}
