#!/usr/bin/env bats
# gamehost grade when the machine runs short of processes, memory or terminals.
# shellcheck disable=SC2016 # for the inner shells

load common
load programs
load class

setup() {
    class_setup
    needs unshare
    transcript_2 checks/adds.transcript '| right' '! exit 0'
}

# Grades under this `ulimit -u`, as a user who is not root and has no other process.
grade_with_room() {
    local alone=(unshare --map-user=1000 --map-group=1000 --pid --fork --mount-proc)
    "${alone[@]}" bwrap --unshare-all --ro-bind / / --proc /proc true || skip "no such namespaces here"
    run "${alone[@]}" bash -c 'ulimit -u "$0" && "$@"' "$1" \
        "$GAMEHOST" grade --submissions=class --exec="./$NAME" "${@:2}" checks
}

# Grades after a mount of the test's own.
grade_after_mount() {
    unshare -rm sh -c "mount $1" || skip "no file system can be mounted here"
    run unshare -rm sh -c "mount $1"' && exec "$@"' - \
        "$GAMEHOST" grade --submissions=class --exec="./$NAME" "${@:2}" checks
}

@test "each submission gets a share of the teacher's processes, and never too small a one" {
    enrol_script ada <<<'awk "/Max processes/ { print (\$3 > 256 && \$3 < 350 ? \"right\" : \$3) }" /proc/self/limits'
    cp -r class/ada class/bob && cp -r class/ada class/cy
    grade_with_room 700 -j4 --csv=-
    assert_contains "$output" "leaves room for only -j2"
    assert_contains "$output" ada,1,1,passed
    grade_with_room 40
    assert_status 2
    assert_contains "$output" "more processes (ulimit -u)"
}

@test "a program that outgrows a small share gets no mark" {
    enrol_script ada <<<'exec ./threads'
    cc -pthread -o class/ada/threads -x c - <<'END'
#include <pthread.h>
#include <unistd.h>
static void *rest(void *unused) { pause(); return unused; }
int main(void) {
    pthread_t thread;
    for (int i = 0; i < 120; i++) pthread_create(&thread, NULL, rest, NULL);
    pause();
}
END
    grade_with_room 100 -j1
    assert_status 1
    assert_contains "$output" "ada was not graded"
    assert_contains "$output" "more threads and processes than this machine allows"
}

@test "with --no-sandbox, a machine without terminals gives no mark" {
    enrol_script ada <<<'echo right'
    grade_after_mount '-t tmpfs none /dev/pts' --no-sandbox
    assert_status 2
    assert_contains "$output" "cannot open a terminal"
}

@test "with --no-sandbox, a kill is the machine's only if that has run out of memory" {
    printf 'pgfault 1\noom_kill 0\n' >vmstat
    enrol_script ada <<<'kill -9 $$'
    enrol_script bob <<<"printf 'pgfault 1\noom_kill 1\n' >'$PWD/vmstat'; kill -9 \$\$"
    grade_after_mount '--bind vmstat /proc/vmstat' --no-sandbox -j1 --csv=-
    assert_contains "$output" ada,0,1,crashed
    assert_contains "$output" "bob was not graded"
    assert_contains "$output" "this machine ran out of memory"
}

@test "Java finds the system's crypto policies, which its settings may include" {
    mkdir -p etc/crypto-policies
    echo right >etc/crypto-policies/java.config
    enrol_script ada <<<'cat /etc/crypto-policies/java.config'
    grade_after_mount "-t overlay -o lowerdir=etc:/etc none /etc" --csv=-
    assert_contains "$output" ada,1,1,passed
}

@test "the advice says when the time went into sleeping" {
    enrol_script ada <<<'sleep 600'
    run gamehost grade --submission=class/ada --timeout=0.1 --exec="./$NAME" checks
    assert_contains "$output" "Shorten its pauses"
    [[ $output != *loop* ]]
}
