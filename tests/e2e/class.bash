# What the tests of grade share. The class is ./class, and its transcripts are in ./checks.
# shellcheck disable=SC2154 # bats sets $output, and programs.bash the rest

break_bubblewrap() {
    mkdir "$BATS_TEST_TMPDIR/no-bubblewrap"
    ln -s "$(type -P false)" "$BATS_TEST_TMPDIR/no-bubblewrap/bwrap"
    PATH=$BATS_TEST_TMPDIR/no-bubblewrap:$PATH
}

# A test with --no-sandbox in its name runs on any machine, and never has a working bubblewrap.
class_setup() {
    common_setup
    needs pgrep
    if [[ $BATS_TEST_DESCRIPTION == *--no-sandbox* ]]; then break_bubblewrap; else needs_sandbox; fi
    mkdir class checks scratch
    cat "$ADDS" >checks/adds.transcript # A copy by cp would be as read-only as the source.
    export TMPDIR=$PWD/scratch
    # The name that the submissions' program runs under.
    NAME=$(unique_name)
}

# Adds a submission for each habit of the adder, named after it.
enrol() {
    local habit
    for habit in "$@"; do
        mkdir "class/$habit"
        cp "$ADDER" "class/$habit/$NAME"
        echo "$habit" >"class/$habit/habit"
    done
}

# Adds a submission whose program is the shell script on standard input.
enrol_script() {
    mkdir "class/$1"
    { echo '#!/bin/sh' && cat; } >"class/$1/$NAME"
    chmod +x "class/$1/$NAME"
}

grade() {
    gamehost grade --submissions=class --exec="./$NAME" "$@" checks
}

assert_nothing_left() {
    assert_none_running "$NAME"
    assert_equal "$(find scratch -mindepth 1)" ""
    assert_equal "$(find . -maxdepth 1 -name '.gamehost-*')" ""
}
