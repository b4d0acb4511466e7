#!/usr/bin/env bats
# ./bootstrap, ./configure, the install rules and the test runner.

load common

# A make in the build tree that treats the host and the configuration as up to date.
make_in_build() {
    make -s -C "$BUILDDIR" -o Makefile -o config.h -o gamehost -o src/libhost.a "$@"
}

# Prints what make would run if the files that match $1 had changed.
commands_after_change() {
    local sources changed
    sources=$(sed -n 's/^srcdir = //p' "$BUILDDIR/Makefile")
    # shellcheck disable=SC2086 # the patterns are split and expanded on purpose
    mapfile -t changed < <(cd "$SRCDIR" && printf '%s\n' $1)
    (cd "$SRCDIR" && ls -- "${changed[@]}" >/dev/null) || return
    make_in_build --dry-run "${changed[@]/#/--what-if=$sources/}" "${@:2}"
}

# Takes a page, and a link on it such as other.md#a-heading.
leads_somewhere() {
    local file=${2%%#*} target=$1
    [[ -z $file ]] || target=${1%/*}/$file
    [[ -e $target ]] || return
    [[ $2 != *'#'* ]] || sed -nE '/^#+ /{s///; s/[^[:alnum:] _-]//g; s/ /-/g; p}' "$target" |
        grep -qixF -- "${2#*#}"
}

# Runs a copy of ./bootstrap where only the given packages are installed, and apt-get fails.
bootstrap_with() {
    mkdir -p bin tree/scripts
    cp "$SRCDIR/bootstrap" tree
    cp "$SRCDIR"/scripts/{install-packages,packages} tree/scripts
    touch tree/{configure,Makefile.in} && chmod +x tree/configure
    printf 'all:\n\ttouch built\n' >tree/Makefile
    # shellcheck disable=SC2016 # for the stand-ins' own shell
    printf '#!/bin/sh\ncase " %s " in *" $4 "*) echo installed ;; esac\n' "$*" >bin/dpkg-query
    printf '#!/bin/sh\nexit 100\n' | tee bin/apt-get >bin/sudo
    chmod +x bin/*
    PATH=$PWD/bin:$PATH run tree/bootstrap
}

@test "bootstrap builds with the build's own packages alone, and asks for nothing large" {
    bootstrap_with gcc libc6-dev make autoconf automake pkg-config
    assert_status 0
    [[ -f tree/built ]]
    assert_contains "$output" bubblewrap
    run ! grep -E 'jdk|g\+\+|tmux|python|rustc|clang' <<<"$output"
}

@test "bootstrap stops if it cannot install what the build needs" {
    bootstrap_with gcc libc6-dev make autoconf pkg-config
    [[ $status != 0 && ! -f tree/built ]]
    assert_contains "$output" automake
}

@test "make check names what it skipped, and SKIPS=forbidden makes that a failure" {
    mkdir -p tests/e2e
    printf '@%s\n' 'test one { true; }' 'test two { skip "cobol is missing"; }' >tests/e2e/a.bats
    run env SRCDIR="$PWD" ONLY= SKIPS= HAVE_CHECK=no "$SRCDIR/tests/run" unit.test
    assert_status 0
    assert_contains "$output" "1 cobol is missing"
    assert_contains "$output" "1 built without Check"
    assert_equal "${lines[-1]}" "1 passed, 0 failed, 2 skipped"
    run env SRCDIR="$PWD" ONLY= SKIPS=forbidden "$SRCDIR/tests/run"
    assert_status 1
}

@test "make check shows the transcripts first, then the Check suites, then the rest" {
    mkdir -p tests/e2e transcripts
    ln -s "$GAMEHOST" gamehost
    cp "$SRCDIR/transcripts/mines/win.transcript" transcripts
    printf '@%s\n' 'test one { true; }' >tests/e2e/a.bats
    run env SRCDIR="$PWD" ONLY= SKIPS= HAVE_CHECK=no "$SRCDIR/tests/run" unit.test
    assert_equal "$(awk '/^ok/ { print $2 }' <<<"$output" | xargs)" \
        "transcripts/win.transcript unit.test tests/e2e/a.bats"
}

@test "configure refuses musl, and says why" {
    needs musl-gcc
    mkdir build-aux src
    cp "$SRCDIR"/configure . && cp "$SRCDIR"/build-aux/* build-aux && touch src/gamehost.h
    run ./configure CC=musl-gcc
    assert_status 1
    assert_contains "$output" "needs glibc 2.34 or later"
}

@test "a packager's LDFLAGS have the last word on each shared object" {
    local object
    for object in plugins/mines.so src/exec/runtime/gamehost-pin.so; do
        run commands_after_change 'src/gamehost.h src/program/runtime/*.c' LDFLAGS=-Wl,-z,relro "$object"
        assert_equal "$(grep -oE -- '-z,(no)?relro' <<<"$output" | tail -n 1)" -z,relro
    done
}

@test "a test is rebuilt when a header that it includes changes, and not for another" {
    [[ $HAVE_CHECK == yes ]] || skip "built without Check"
    local object=tests/unit/util.test.o commands
    commands=$(commands_after_change src/util/text.h $object)
    assert_contains "$commands" "-o $object"
    commands=$(commands_after_change 'src/play/*.h' $object)
    assert_equal "$commands" ""
}

@test "every link in the installed manual leads to an installed file or heading" {
    local page link count=0
    make_in_build install-manual DESTDIR="$PWD" docdir=/doc
    assert_contains "$(<doc/README.md)" "](playing.md)"
    [[ -x doc/example-class/gradescope/run_autograder ]]
    while IFS=: read -r page link; do
        link=${link#](}
        [[ $link == *://* ]] || leads_somewhere "$page" "${link%)}" || fail "$page: dead ${link%)}"
        count=$((count + 1))
    done < <(grep -roE --include='*.md' '\]\([^) ]*\)' doc)
    ((count > 20)) || fail "only $count links were found"
    make_in_build uninstall-manual DESTDIR="$PWD" docdir=/doc
    assert_equal "$(find doc -type f)" ""
}
