#!/usr/bin/env bats
# What a program finds under format 2: its standard error, its terminal and its folder.

load common
load programs

setup() {
    common_setup
    mkdir scratch here
    export TMPDIR=$PWD/scratch
    cd here || return
}

@test "standard error is in the output, in order, unless the header leaves it out" {
    local command="sh -c 'echo one; echo two >&2; echo three'"
    transcript_2 both.transcript '| one' '| two' '| three' '! exit 0'
    transcript_2 ignored.transcript 'stderr: ignored' '| one' '| three' '! exit 0'
    transcript old.transcript '| one' '| three' '! exit 0'
    assert_passes --exec="$command" .
}

@test "every byte of a line arrives as typed" {
    local bytes
    bytes=$(seq 0 255 | grep -vx 10 | xargs printf '\\x%02x')
    transcript_2 t.transcript "> $bytes" "| $bytes" '< end' '! exit 0'
    printf -v bytes '%09000d' 7
    transcript_2 long.transcript "> $bytes" "| $bytes" '! waiting'
    assert_passes --exec=cat .
}

@test "in raw mode Enter is a carriage return, but not in format 1" {
    transcript_2 new.transcript '> a' '|  61 0d' '! exit 0'
    transcript old.transcript '> a' '|  61 0a' '! exit 0'
    assert_passes --exec="sh -c 'stty raw; od -An -tx1 -N2'" .
}

@test "a line editor's echo is no part of the output, but an answer that repeats the line is" {
    needs node
    echo 'require("readline").createInterface(process.stdin, process.stdout).on("line", console.log)' >same.js
    transcript_2 new.transcript '> Zoë' '| Zoë' '>' '|' '! waiting'
    transcript old.transcript '> a' '| a\r$' '| a' '! waiting'
    assert_passes --exec='node same.js' .
    assert_equal "$(echo a | gamehost record --exec='node same.js' t 2>/dev/null)" a
}

@test "the caller's settings for a language do not reach the program" {
    transcript_2 t.transcript '! exit 1'
    JAVA_TOOL_OPTIONS=-Da RUST_BACKTRACE=1 PYTHONIOENCODING=ascii assert_passes \
        --exec='printenv JAVA_TOOL_OPTIONS RUST_BACKTRACE PYTHONIOENCODING' t.transcript
}

@test "a pair's output goes to a file, and its folder is the caller's" {
    echo hello >t.in
    echo hello >t.out
    assert_passes --exec="sh -c 'test -f /dev/stdout && cat && touch made'" t.in
    [[ -e made ]]
    run gamehost replay --max-output=64K --exec=yes t.in
    assert_contains "$output" "printed too much"
}

@test "each play finds the folder's entries, and leaves them as they were" {
    mkdir -p saves/old
    echo 1 | tee best saves/old/best doomed >/dev/null
    cat >play <<'END'
cat best saves/old/best
echo $(ls . saves)
echo 2 | tee best saves/old/best saves/new new >/dev/null
rm doomed
END
    for i in 1 2 3; do
        transcript_2 $i.transcript '| 1' '| 1' '| .: best doomed play saves saves: old' '! exit 0'
    done
    local before
    before=$(find . -type f -exec cksum {} +)
    assert_passes -j1 --exec='sh play' .
    assert_equal "$(find . -type f -exec cksum {} +)" "$before"
    assert_equal "$(ls -A "$TMPDIR")" ""
}

@test "no change to a folder is passed on to the next play" {
    echo 1 >kept
    mkdir folder
    transcript_2 1.transcript '| 1' '| 700 600 folder kept' '! exit 0'
    cp 1.transcript 2.transcript
    chmod 600 kept
    # shellcheck disable=SC2016 # for the program's shell
    local look='cat kept; echo $(stat -c %a folder kept) $(find * )'
    for change in 'echo 2 >kept' 'chmod 400 kept' 'chmod 500 folder' 'mv kept other' 'touch folder/x' \
        'cp -p kept x; echo 2 >kept; touch -r x kept; rm x'; do
        assert_passes -j1 --exec="sh -c '$look; $change'" .
    done
}

@test "a command may lead out of the folder" {
    mkdir -p ../bin deep
    printf '#!/bin/sh\necho hello\n' >../bin/hello
    chmod +x ../bin/hello
    transcript_2 t.transcript '| hello' '! exit 0'
    run -0 gamehost replay --exec=../bin/hello t.transcript
    assert_contains "$output" "real ones: all else in ../"
    cd deep
    run -0 gamehost replay --exec='sh ../../bin/hello' ../t.transcript
    assert_contains "$output" "real ones: all else in ../../"
}

@test "the folder has one name in the output" {
    transcript_2 t.transcript '| /submission /submission' '! exit 0'
    # shellcheck disable=SC2016 # for the program's shell
    assert_passes --exec='sh -c "echo \$PWD \$(pwd -P)"' t.transcript
}

@test "a given file is no program, and is never written through a link" {
    mkdir ../outside
    echo precious | tee ../outside/a ../outside/b ../outside/c >/dev/null
    ln -s ../outside folder
    ln -s ../outside/b file
    transcript_2 t.transcript '@ given folder/a' '| 1' '@ given file' '| 2' '@ given new/deep/x' \
        '| 3' '@ play' '| 1' '| 2' '| 3' '| precious' '! exit 1'
    run -0 gamehost replay --exec="sh -c 'cat folder/a file new/deep/x folder/c; test -x file'" .
    assert_contains "$output" "real ones: file, folder/"
    assert_equal "$(cat ../outside/*)" $'precious\nprecious\nprecious'
}

@test "a data set, a full subfolder and a link within the folder are left as they were too" {
    mkdir many
    touch many/{1..300}
    truncate -s 5M large
    echo 1 >small
    ln -s small near
    ln -s "$PWD/many" far
    transcript_2 t.transcript '| 2' '! exit 0'
    local before
    before=$(find . -type f -exec cksum {} +)
    assert_passes --exec="sh -c 'echo 2 | tee large many/new near >far/2; rm many/1; cat small'" .
    assert_equal "$(find . -type f -exec cksum {} +)" "$before"
}

@test "what is huge, or belongs to a tool, is linked, and named once before the plays" {
    mkdir many venv node_modules
    touch many/{1..2500} venv/pyvenv.cfg
    truncate -s 64M huge
    truncate -s 1M large
    ln -s large near
    ln -s ../scratch outside
    transcript_2 1.transcript '| 2500' '| huge many near node_modules outside venv' '! exit 0'
    cp 1.transcript 2.transcript
    # shellcheck disable=SC2016 # for the program's shell
    run -0 --separate-stderr gamehost replay -j2 . \
        --exec='sh -c "ls many/ | wc -l; echo \$(find * -type l); touch changed"'
    # shellcheck disable=SC2154 # run sets it
    assert_equal "$stderr" "gamehost: warning: linked, not copied, so the program can change the \
real ones: huge, many/, node_modules/, outside/, venv/"
}

@test "a compiled program finds its own file in the copy, and a library further up" {
    cp "$(type -P readlink)" where
    transcript_2 t.transcript '| /submission/where' '! exit 0'
    run -0 --separate-stderr gamehost replay --exec='./where /proc/self/exe' t.transcript
    assert_equal "${stderr##*real ones: }" "all else in ../"
    cc -shared -o ../libup.so -x c - <<<'int up(void) { return 3; }'
    # shellcheck disable=SC2016 # for the loader
    cc -o needy -x c - -L.. -lup '-Wl,-rpath,$ORIGIN/..' <<<'int up(void); int main(void) { return up(); }'
    transcript_2 t.transcript '! exit 3'
    run -0 gamehost replay --exec=./needy t.transcript
    assert_contains "$output" "real ones: all else in ../"
}

@test "a program that starts from its own file finds ../assets, and saves beside itself in the copy" {
    cc -o ../seeker -x c - <<'C'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
    char path[4200];
    char *name = strrchr(realpath(argc > 1 ? argv[1] : argv[0], path), '/');
    strcpy(name, "/save");
    fclose(fopen(path, "w"));
    strcpy(name, "/../assets");
    return !fopen(path, "r");
}
C
    mkdir bin
    touch assets
    mv ../seeker bin
    echo mine >bin/save
    transcript_2 bin/1.transcript '! exit 0'
    cp bin/1.transcript bin/2.transcript
    assert_passes --exec=bin/seeker bin
    cd bin
    for command in ./seeker './seeker /proc/self/exe' 'sh -c ./seeker'; do
        run -0 --separate-stderr gamehost replay -j1 --exec="$command" .
        assert_equal "${stderr##*real ones: }" "all else in ../"
    done
    assert_equal "$(<save)" mine
    printf 'int main(void) {}' | cc -o plain -x c -
    assert_passes --exec=./plain .
}

@test "an absolute path with .. in it needs no way up" {
    transcript_2 t.transcript '! exit 0'
    assert_passes --exec="true '$PWD/../x'" t.transcript
}

@test "a runtime's own calls are no sign that a program looks above its folder" {
    local source='#include <stdio.h>
        int main(void) { return !fopen(PLACE, "r"); }'
    cc -static -o near -DPLACE='"near"' -x c - <<<"$source" || skip "no static C library"
    transcript_2 t.transcript '! exit 0'
    assert_passes --no-pin --exec=./near .
    cc -static -o far -DPLACE='"../assets"' -x c - <<<"$source"
    touch ../assets
    run -0 gamehost replay --no-pin --exec=./far .
    assert_contains "$output" "real ones: all else in ../"
}

@test "git works in the copy, and neither the real repository nor the next play sees what it did" {
    needs git
    export GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=a
    git init -q
    git commit -q --allow-empty -m first
    transcript_2 1.transcript '| first' '! exit 0'
    cp 1.transcript 2.transcript
    local before
    before=$(find .git -type f -exec cksum {} +)
    assert_passes -j1 --exec="sh -c 'git --no-pager log --format=%s; git commit -q --allow-empty -m x'" .
    assert_equal "$(find .git -type f -exec cksum {} +)" "$before"
    truncate -s 65M .git/large
    run -0 gamehost replay -j1 --exec="sh -c 'git --no-pager log --format=%s; touch other'" .
    assert_contains "$output" "real ones: .git/"
}

@test "a large file is copied again only if a play has touched it" {
    seq 100000 >large
    transcript_2 1.transcript '| 1' '! exit 0'
    cp 1.transcript 2.transcript
    local look="head -n 1 large; stat -c %i large >>$BATS_TEST_TMPDIR/inodes"
    assert_passes -j1 --exec="sh -c '$look; touch other'" .
    assert_equal "$(uniq ../inodes | wc -l)" 1
    for change in 'echo 2 >large' 'rm large' 'chmod 0 large' \
        'cp -p large x; echo 2 1<>large; sleep 0.02; touch -r x large'; do
        assert_passes -j1 --exec="sh -c '$look; $change'" .
    done
}

@test "a full disk is no failure of the program" {
    needs unshare
    unshare -rm mount -t tmpfs none "$TMPDIR" || skip "no file system can be mounted here"
    transcript_2 t.transcript '! exit 0'
    # shellcheck disable=SC2016 # for the inner shell
    run -2 unshare -rm sh -c 'mount -t tmpfs -o size=64k none "$TMPDIR" && exec "$@"' - \
        "$GAMEHOST" replay --exec='sh -c "seq 100000 >saved"' t.transcript
    assert_contains "$output" "the disk of the play's folder is full"
}

@test "without a place for scratch folders, only format 2 is refused" {
    transcript old.transcript '! exit 0'
    transcript_2 new.transcript '! exit 0'
    rmdir "$TMPDIR"
    gamehost replay --exec=true old.transcript
    run -2 gamehost replay --exec=true new.transcript
    assert_contains "$output" "cannot make a scratch folder in $TMPDIR: No such file"
}

@test "a stop signal leaves no scratch folder" {
    transcript_2 t.transcript '! exit 0'
    for workers in -j2 --in-process; do
        "$GAMEHOST" replay "$workers" --timeout=600 --exec="sh -c 'touch made; sleep 600'" . 3>&- &
        wait_until compgen -G "$TMPDIR/*/*/made"
        kill -TERM $!
        wait $! || assert_equal $? 143
        assert_equal "$(ls -A "$TMPDIR")" ""
    done
}

@test "whatever is found as a transcript is hidden from the program" {
    transcript_2 a.transcript '| notes.txt' '! exit 0'
    cp a.transcript b.transcript.txt
    cp a.transcript C.TRANSCRIPT
    touch notes.txt
    run -0 gamehost replay --exec=ls .
    assert_contains "$output" "3 passed"
}

@test "the draft of a recording is hidden too" {
    echo old >t.transcript
    gamehost record --force --exec='ls -A' t.transcript </dev/null
    assert_passes --exec='ls -A' t.transcript
}
