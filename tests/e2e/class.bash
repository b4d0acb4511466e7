# What the tests of grade share. The class is ./class, and its transcripts are in ./checks.
# shellcheck disable=SC2154 # bats sets $output, and programs.bash the rest

class_setup() {
    common_setup
    bwrap --unshare-all --ro-bind / / true || skip "bubblewrap does not work here"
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
