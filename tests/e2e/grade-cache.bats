#!/usr/bin/env bats
# gamehost grade --cache: it runs only what has changed, and gives what a fresh run gives.
# shellcheck disable=SC2016 # the submissions' shell expands those

load common
load programs

# Each build and play leaves a line in ./runs.
setup() {
    common_setup
    mkdir -p class/{ada,kurt} checks
    for name in ada kurt; do
        echo "echo $name:build >>'$PWD/runs'" >class/$name/build.sh
        echo "read -r line; echo $name:\$line >>'$PWD/runs'; echo \"Got \$line\$*\"" >class/$name/main.sh
    done
    sed -i s/Got/got/ class/kurt/main.sh
    transcript_2 checks/1.transcript '> a' '| Got a' '! exit 0'
    transcript_2 checks/2.transcript '> b' '| Got b' '! exit 0'
}

grade() {
    gamehost grade --no-sandbox -j1 --submissions=class --build='sh build.sh' --exec='sh main.sh' \
        --format=tap "$@" checks
}

# assert_runs EXPECTED [OPTION...]: what is run with the cache, whose report must be a fresh run's.
assert_runs() {
    local cached
    : >runs
    cached=$(grade --cache=cache "${@:2}")
    assert_equal "$(xargs <runs)" "$1"
    assert_equal "$cached" "$(grade "${@:2}")"
}

ADA='ada:build ada:a ada:b'
ALL="$ADA kurt:build kurt:a kurt:b"

@test "a change in judging runs nothing" {
    assert_runs "$ALL"
    assert_runs ""
    assert_runs "" --ignore=case
    assert_runs "" --loose-credit=50
    assert_runs "" --wordings=wordings.txt
    sed -i s/^undecided/accept/ wordings.txt
    assert_runs "" --wordings=wordings.txt
    transcript_2 checks/2.transcript 'points: 3' '> b' '| got b' '! exit 1'
    touch class/ada/main.sh
    assert_runs ""
}

@test "a change in a test runs that test" {
    assert_runs "$ALL"
    one='ada:build ada:c kurt:build kurt:c'
    for heading in '# another input' 'seed: 2' 'args: x' 'pin: none' 'stderr: ignored' \
        $'@ given data\n| 1\n@ play' $'@ given data\n| 2\n@ play'; do
        transcript_2 checks/2.transcript "$heading" '> c' '| Got c' '! exit 0'
        assert_runs "$one"
    done
}

@test "a change in a submission runs that submission" {
    assert_runs "$ALL"
    for change in 'echo >>main.sh' 'touch new' 'mv new other' 'chmod +x other' 'ln -s a link' \
        'ln -sf b link' 'mkdir folder' 'touch Makefile' 'touch -d yesterday main.sh'; do
        (cd class/ada && eval "$change")
        assert_runs "$ADA"
    done
}

@test "a change in a command, a limit, a variable or a tool runs everything" {
    mkdir shown bin
    PATH=$PWD/bin:$PATH
    assert_runs "$ALL" --expose=shown
    touch shown/header
    assert_runs "$ALL" --expose=shown
    assert_runs "$ALL"
    for option in '--build=sh -e build.sh' '--exec=sh main.sh x' --no-pin --windows --source=main.sh \
        --build-timeout=59 --max-memory=900M --max-disk=9M --max-output=9M --timeout=9; do
        assert_runs "$ALL" "$option"
    done
    LANG=other assert_runs "$ALL"
    ln -s /bin/sh bin/sh
    assert_runs "$ALL"
    echo '. ./build.sh' >teacher.sh
    assert_runs "$ALL" --build="sh '$PWD/teacher.sh'"
    echo 'exit 1' >>teacher.sh
    assert_runs "ada:build kurt:build" --build="sh '$PWD/teacher.sh'"
    assert_runs "" --build="sh '$PWD/teacher.sh'"
}

@test "a change in a folder that a command names runs everything" {
    mkdir -p course/{include,lib/python}
    build="--build=sh build.sh '-I$PWD/course'"
    assert_runs "$ALL" "$build"
    assert_runs "" "$build"
    for change in 'touch include/a.h' 'echo >>include/a.h' 'mkdir lib/python/new'; do
        (cd course && eval "$change")
        assert_runs "$ALL" "$build"
    done
}

@test "tests of format 1 share a folder, so they are run again together" {
    rm -r class/kurt
    echo 'cat left 2>/dev/null; echo "$line" >left' >>class/ada/main.sh
    transcript checks/1.transcript '> a' '| Got a' '! exit 0'
    transcript checks/2.transcript '> b' '| Got b' '| a' '! exit 0'
    transcript_2 checks/3.transcript '> z' '| Got z' '! exit 0'
    assert_runs "$ADA ada:z"
    assert_lacks "$(grade)" "not ok"
    sed -i 's/b$/c/' checks/2.transcript
    assert_runs "ada:build ada:a ada:c"
    sed -i 's/> a/> d/' checks/1.transcript
    assert_runs "ada:build ada:d ada:c"
    assert_runs ""
}

@test "a damaged entry is run again" {
    assert_runs "$ALL"
    LC_ALL=C sed -i 's/got/Got/g' cache/*
    assert_runs "kurt:build kurt:a kurt:b"
    truncate -s -1 cache/*
    assert_runs "$ALL"
    truncate -s 0 cache/*
    assert_runs "$ALL"
    assert_runs ""
}

@test "a run that is killed resumes, and shards share the folder" {
    echo "[ -e '$PWD/go' ] || { touch '$PWD/waits'; exec sleep 600; }" >>class/kurt/build.sh
    TMPDIR=$PWD/scratch
    mkdir scratch
    export TMPDIR
    "$GAMEHOST" grade --no-sandbox -j1 --submissions=class --build='sh build.sh' \
        --exec='sh main.sh' --cache=cache checks >/dev/null 3>&- &
    wait_until test -e waits
    kill -KILL $!
    wait $! || true
    touch go
    assert_runs "kurt:build kurt:a kurt:b"

    rm -r cache
    grade --cache=cache --shard=1/2 >/dev/null 3>&- &
    grade --cache=cache --shard=2/2 >/dev/null
    wait $!
    assert_runs ""
}
