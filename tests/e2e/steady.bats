#!/usr/bin/env bats
# A turn holds its whole answer, and a verdict does not depend on the machine's load.

load common
load programs

LATE=$BATS_FILE_TMPDIR/late
ANSWERS=$PROGRAMS/late.transcript

setup_file() {
    cc -D_GNU_SOURCE -pthread -o "$LATE" "$PROGRAMS/late.c"
}

in_format_1() {
    sed '1s/2/1/' "$1" >old.transcript
}

@test "a turn waits for a thread that sleeps or works, and for a timer" {
    for way in sleep semaphore work poll timerfd; do
        assert_passes --exec="$LATE $way 60" "$ANSWERS"
    done
}

@test "a turn waits for Python's timers" {
    needs python3
    assert_passes --exec="$PYTHON '$PROGRAMS/late.py'" "$ANSWERS"
    assert_passes --exec="$PYTHON '$PROGRAMS/late.py' loop" "$ANSWERS"
}

@test "a turn waits for Node's timers" {
    needs node
    assert_passes --exec="node '$PROGRAMS/late.js'" "$ANSWERS"
}

@test "a turn waits for Java's timers" {
    needs javac
    javac -J-XX:TieredStopAtLevel=1 -d . "$PROGRAMS/Late.java"
    assert_passes --exec='java -cp . Late' "$ANSWERS"
}

@test "a turn waits for a thread that has no room to write" {
    sed 's/^| got/\/ [ ]+got/' "$ANSWERS" >t.transcript
    assert_passes --exec="$LATE room 0" t.transcript
}

@test "a long timer is a time limit, and is not waited for" {
    transcript_2 t.transcript '| ready' '> one' '! waiting'
    assert_passes --exec="$LATE sleep 600000" t.transcript
}

@test "format 1 waits for a nap and for work, but not for a timer" {
    in_format_1 "$ANSWERS"
    assert_passes --exec="$LATE sleep 2" old.transcript
    assert_passes --exec="$LATE work 100" old.transcript
    transcript t.transcript '| ready' '> one' '! waiting'
    assert_passes --exec="$LATE poll 2900" t.transcript
    assert_passes --exec="$LATE sleep 2900" t.transcript
}

@test "a program that ticks for ever gets its turns, and that time is not counted" {
    assert_passes --timeout=1 --exec="$LATE tick 30" "$ANSWERS"
}

@test "a program that prints for ever gets its turns too" {
    transcript_2 t.transcript '| ready' '*' '> one' '*' '| got one' '*' '! waiting'
    assert_passes --timeout=1 --exec="$LATE chatter 100" t.transcript
}

@test "a tee that outlives its shell is heard out" {
    sed '$d' "$ANSWERS" >t.transcript
    printf '%s\n' '< end' '| bye' '! exit 0' >>t.transcript
    in_format_1 t.transcript
    printf 'one\n' >t.in
    printf 'ready\ngot one\nbye\n' >t.out
    assert_passes --exec="bash '$PROGRAMS/late.bash'" t.transcript old.transcript t.in
    transcript t.transcript '| bye' '! exit 3'
    assert_passes --exec="bash -c 'exec > >(sleep 0.2; cat); echo bye; exit 3'" t.transcript
}

@test "the program leads the foreground, so that timeout can wrap it" {
    assert_passes --exec="timeout 600 $LATE poll 1" "$ANSWERS"
}

@test "a program dies with a gamehost that is killed outright" {
    name=$(unique_name)
    cp "$(command -v sleep)" "$name"
    transcript t.transcript '! exit 0'
    "$GAMEHOST" replay --in-process --timeout=600 --exec="nohup ./$name 600" t.transcript 3>&- &
    wait_until is_running "$name"
    kill -KILL $!
    # A zombie may be left to an init that reaps none.
    has_gone() { ! pgrep -x -r R,S,D "$name" >/dev/null; }
    wait_until has_gone
}

# Twelve workers on one processor each take twelve times as long as they compute.
@test "time spent waiting for a processor does not count against the timeout" {
    needs taskset
    cc -o busy -x c - <<<'#include <time.h>
        int main(void) { while (clock() < CLOCKS_PER_SEC / 20) {} }'
    for i in {1..12}; do
        transcript "$i.transcript" '! exit 0'
    done
    local processor
    processor=$(taskset -cp $$ | sed 's/.*[ ,-]//')
    taskset -c "$processor" "$GAMEHOST" replay -j12 --timeout=0.3 --exec=./busy .
}

@test "a loop that meets the end of input for ever times out" {
    transcript_2 t.transcript '< end' '! exit 0'
    run gamehost replay --timeout=0.1 --exec="sh -c 'while :; do read -r line; done'" t.transcript
    assert_contains "$output" "the program timed out after 0.1 s (--timeout)"
}

@test "time spent asleep or at work does count, in any process" {
    transcript t.transcript '! exit 0'
    for command in 'sleep 600' 'while :; do :; done' 'while :; do /bin/true; done'; do
        run gamehost replay --timeout=0.1 --exec="sh -c '$command'" t.transcript
        assert_contains "$output" "the program timed out after 0.1 s (--timeout)"
    done
}

@test "sleep counts against its own turn alone, and a timeout says that the time went into it" {
    local command="sh -c 'while read -r pause; do sleep \$pause; done'"
    transcript_2 t.transcript '> 0.2' '> 0.2' '> 0.2' '> 0.2' '! waiting'
    assert_passes --timeout=0.6 --exec="$command" t.transcript
    transcript_2 t.transcript '> 600' '! waiting'
    run -1 gamehost replay --timeout=0.2 --exec="$command" t.transcript
    assert_contains "$output" "after 0.2 s (--timeout); most of that time went into sleeping"
}
