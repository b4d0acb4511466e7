#!/usr/bin/env bats
# The sandbox of gamehost grade. Each probe is aimed at something that the test has set up, and is
# first shown to reach it when there is no sandbox.
# shellcheck disable=SC2154,SC2016 # run sets $stderr, and the submissions have a shell of their own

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

@test "when AppArmor blocks bubblewrap, the cure comes before --no-sandbox" {
    enrol_script plain <<<'echo kept out'
    mkdir blocked
    printf '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1\n' >blocked/bwrap
    chmod +x blocked/bwrap
    PATH=$PWD/blocked run -2 grade
    [[ $output == *"Permission denied"*AppArmor*"apparmor_restrict_unprivileged_userns=0"*--no-sandbox* ]]
}

@test "a program that fills its disk costs only its own mark" {
    transcript_2 checks/fresh.transcript '| kept out' '! exit 0'
    fill='for i in 1 2 3; do head -c 400K /dev/zero >$folder/$i; done 2>/dev/null; echo kept out'
    enrol_script fills-folder <<<"folder=.; $fill"
    enrol_script fills-tmp <<<"folder=/tmp; $fill"
    enrol_script one-file <<<'exec head -c 2M /dev/zero >big'
    enrol_script within <<<'head -c 900K /dev/zero >big && rm big && echo kept out'
    head -c 2M /dev/zero >class/within/data
    run -0 grade --max-disk=1M --csv=- -j4 --html=marks.html
    assert_equal "$(printf '%s\n' "${lines[@]:1}")" "\
fills-folder,0,2,crashed,crashed
fills-tmp,0,2,crashed,crashed
one-file,0,2,crashed,crashed
within,2,2,passed,passed"
    assert_contains "$(cat marks.html)" "it wrote more than it may (--max-disk)"
    run grade --max-disk=1M --no-sandbox --only=within
    assert_contains "$output" "warning: --max-disk cannot be enforced without the sandbox"
}

@test "a play finds nothing that the one before it left" {
    transcript_2 checks/adds.transcript '| kept out' '! exit 0'
    transcript checks/before.transcript '| kept out' '! exit 0'
    cp checks/adds.transcript checks/later.transcript
    enrol_script tidy <<<'ls /tmp/left /dev/shm/left left 2>/dev/null
touch /tmp/left /dev/shm/left left && echo kept out'
    assert_contains "$(grade --csv=-)" tidy,3,3
}

@test "a command has no capability, and can make no user namespace" {
    needs unshare
    enrol_script rights <<<'grep "^Cap.*[1-9a-f]$" /proc/self/status
grep "^proc /proc " /proc/mounts | tail -n 1 | grep " rw,"; echo kept out'
    assert_contains "$(grade --csv=-)" rights,1,1,passed
    assert_kept_out 'unshare --user true'
}

@test "localhost resolves, the terminal has a name, and late output is heard" {
    transcript_2 checks/adds.transcript '| kept out' '! exit 0'
    enrol_script host <<<'getent hosts localhost "$(uname -n)" >/dev/null && tty -s && tty >/dev/null && echo kept out'
    enrol_script late <<<'(sleep 0.1; echo kept out) &'
    assert_contains "$(grade --csv=- | xargs)" "host,1,1,passed late,1,1,passed"
}

@test "an interpreter that the sandbox cannot see is named before grading" {
    mkdir -p class/ada venv/bin
    echo 'echo kept out' >class/ada/main.sh
    ln -s /bin/sh venv/bin/sh
    ln -s /bin/sh venv/bin/own-sh
    PATH=$PWD/venv/bin:$PATH
    run --separate-stderr -0 grade --exec='sh main.sh'
    assert_contains "$stderr" "your 'sh' is $PWD/venv/bin/sh, which the sandbox cannot see, so the submissions get /"
    run -2 grade --exec='own-sh main.sh'
    assert_contains "$output" "the sandbox cannot see $PWD/venv/bin/own-sh; --expose=DIR"
    run --separate-stderr -0 grade --exec='own-sh main.sh' --expose=venv
    assert_equal "$stderr" ""
    assert_contains "$output" "1 with full marks"
}

@test "a port that one play has used is free for the next" {
    needs perl
    cp checks/adds.transcript checks/again.transcript
    enrol_script server <<'END'
exec perl -MIO::Socket::INET -e '
    my $server = IO::Socket::INET->new(LocalAddr => "127.0.0.1:5000", Listen => 1) or die $!;
    my $client = IO::Socket::INET->new("127.0.0.1:5000") or die $!;
    close $server->accept;
    print "kept out\n"'
END
    assert_contains "$(grade --csv=-)" server,2,2,passed,passed
}
