#!/usr/bin/env bats
# What format 2 and plain pairs add to the pinning of C, and the waits that either format corrects.

load common
load programs
load pinning

SEEDS=$BATS_FILE_TMPDIR/seeds
WAITS=$BATS_FILE_TMPDIR/waits
DATES='semaphore semaphore-clock mutex read-lock write-lock join condition c11-condition futex'
DATES+=' sleep-until timerfd-until timer-until'
LENGTHS='monotonic-condition poll select epoll c11-sleep timerfd alarm'

setup_file() {
    cc -D_GNU_SOURCE -o "$SEEDS" "$PROGRAMS/seeds.c"
    cc -D_GNU_SOURCE -pthread -o "$WAITS" "$PROGRAMS/waits.c"
}

# Prints "WAY:NUMBER" for each of the ways, as the waits fixture does.
each() {
    local words
    read -ra words <<<"$1"
    echo "${words[@]/%/:$2}"
}

# Prints the runs of the seeds fixture as one command. Each is offered the seed $1.
seeding() {
    echo "sh -c 'for way in ${*:2}; do printf \$way:; echo $1 | $SEEDS \$way $1; done'"
}

@test "seeding from the clock, in any of the usual ways, or not at all gives Park and Miller's" {
    ways='never time twice plus xor times negated squared divided remainder masked pid'
    ways+=' time-times-pid time-xor-pid clock time-plus-clock usec msec sec-times-usec nsec'
    ways+=' usec-xor-pid monotonic urandom srandom own-then-time'
    for seed in 1 42 98765432123; do
        assert_equal "$(printed 2 $seed "$(seeding 9 "$ways")")" \
            "$(each "$ways" $((seed % 2147483647 * 16807 % 2147483647)))"
    done
}

@test "a program's own seed gives the C library's numbers, also if it has read the clock" {
    command=$(seeding 1 constant zero one variable large typed argument time-then-own again \
        initstate)
    expected=$(eval "$command" | paste -sd ' ')
    for seed in 1 42; do
        assert_equal "$(printed 2 $seed "$command")" "$expected"
    done
}

@test "a seed that equals the clock's first microsecond is told from that at any -O" {
    [[ $(uname -m) == x86_64 ]] || skip "variables are followed only in x86-64 code"
    cat >seed.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
static void start(unsigned seed) { srand(seed); }
static int draw(void) { return printf("%d\n", rand()); }
int main(void) {
    char far[FAR] = "";
    unsigned seed = 1, other = 1;
    struct timeval now;
    gettimeofday(&now, NULL);
    fputs(far, stdout);
    srand(seed), draw();
    start(seed), draw();
    other = now.tv_usec;
    srand(other), draw();
    start(other), draw();
}
END
    for options in '-O0 -DFAR=1' '-O0 -DFAR=500' '-Og -DFAR=1' '-O2 -DFAR=1'; do
        # shellcheck disable=SC2086 # several words
        cc $options -o seed seed.c
        assert_equal "$(printed 2 1 ./seed)" "1804289383 1804289383 16807 282475249"
    done
}

@test "format 1 ignores a program's own seed, and a plain pair keeps it" {
    assert_equal "$(printed 1 1 "$SEEDS constant")" 16807
    echo 99 >own.in
    "$SEEDS" typed <own.in >own.out
    assert_passes --exec="$SEEDS typed" own.in
    run gamehost replay --exec="$SEEDS never" own.in
    assert_status 1
}

@test "drand48 repeats when it is seeded from the process number, and keeps a seed of its own" {
    cat >lots.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
int main(int argc, char **argv) {
    srand48(argc > 1 ? atoi(argv[1]) : time(NULL) ^ getpid() << 16);
    printf("%ld\n", lrand48());
}
END
    cc -o lots lots.c
    assert_equal "$(printed 2 7 ./lots) $(printed 2 7 './lots 9')" "$(./lots 7) $(./lots 9)"
}

@test "record warns of a program that sets a short alarm" {
    run gamehost record --exec="$WAITS alarm" alarm.transcript </dev/null
    assert_status 0
    assert_contains "$output" "warning: the program sets an alarm"
    run gamehost record --exec="$WAITS poll" poll.transcript </dev/null
    assert_equal "$output" poll:20
}

@test "a student's solution that seeds from the clock passes the handout in format 2" {
    needs g++
    g++ -o memory "$PROGRAMS/memory.cpp"
    sed '1s/1$/2/' "$SRCDIR/transcripts/memory/handout.transcript" >handout.transcript
    assert_passes --exec=./memory handout.transcript
}

@test "a wait for a date lasts, and moves the clock there, in both formats" {
    for format in 1 2; do
        assert_equal "$(printed $format 7 "$WAITS $DATES thread")" "$(each "$DATES thread" 20)"
    done
}

@test "a timeout or a timer moves the clock in format 2 only" {
    assert_equal "$(printed 2 7 "$WAITS $LENGTHS")" "$(each "$LENGTHS" 20)"
    assert_equal "$(printed 1 7 "$WAITS $LENGTHS")" "$(each "$LENGTHS" 0)"
}

@test "a timed wait ends when its worker is done" {
    cat >worker.c <<'END'
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>
static sem_t done;
static void *work(void *unused) { usleep(20000); sem_post(&done); return unused; }
int main(void) {
    pthread_t worker;
    struct timespec deadline = {time(NULL) + 500, 0};
    sem_init(&done, 0, 0);
    pthread_create(&worker, NULL, work, NULL);
    puts(sem_timedwait(&done, &deadline) == 0 ? "finished" : "gave up");
}
END
    cc -pthread -o worker worker.c
    assert_equal "$(printed 1 1 ./worker) $(printed 2 1 ./worker)" "finished finished"
}

@test "/dev/urandom follows the seed however it is read, and never ends" {
    echo 'od -An -N8 -tx8 /dev/urandom; head -c 8 </dev/random | od -An -tx8' >devices.sh
    assert_follows_seed 'sh devices.sh' 2
    assert_equal "$(printed 2 1 "sh -c 'head -c 2000000 /dev/urandom | wc -c'")" 2000000
    [[ $(printed 1 1 'sh devices.sh') != "$(printed 1 1 'sh devices.sh')" ]]
}

@test "'pin: none' leaves the clock and chance alone, for its own transcript only" {
    bytes='od -An -N8 -tx8 /dev/urandom'
    [[ $(printed 2 1 "$bytes" 'pin: none') != "$(printed 2 1 "$bytes" 'pin: none')" ]]
    before=$(date +%s)
    (($(printed 2 1 'date +%s' 'pin: none') >= before))
    (($(printed 2 1 'date +%s') < before))
    transcript_2 both.transcript 'pin: none' '*' '! exit 0'
    cat printed.transcript >>both.transcript
    assert_passes --exec='date +%s' both.transcript
}

@test "the locale is C.UTF-8 in format 2, pinned or not, and the caller's in format 1" {
    count="sh -c 'printf ♠ | wc -m'"
    assert_equal "$(LC_ALL=C printed 2 1 "$count")" 1
    assert_equal "$(LC_ALL=C printed 2 1 "$count" 'pin: none')" 1
    assert_equal "$(LC_ALL=C printed 1 1 "$count")" 3
}

@test "the commands of Windows add nothing to a transcript of lines" {
    cat >commands.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    printf("%d\n", system("CLS") + system("cls") + system("@cls||clear") + system("clear") +
        system("pause") + system("PAUSE >nul") + system("Color 0A") + system("title Bob's (game)") +
        system("mode con: cols=80") + system("chcp 65001"));
}
END
    cc -o commands commands.c
    assert_equal "$(printed 2 1 ./commands)" 0
    assert_equal "$(printed 2 1 "sh -c 'cls; pause; title Game; echo \$?'" 'pin: none')" 0
}

@test "a setgid binary gets a warning" {
    cp "$SEEDS" seeds
    group=$(id -G | tr ' ' '\n' | grep -vx "$(id -g)" | head -n 1)
    chgrp "${group:-1}" seeds || skip "this user has only one group"
    chmod g+s seeds
    run printed 2 1 './seeds never'
    assert_contains "$output" "./seeds is setgid or setuid, so its random numbers and clock cannot"
}
