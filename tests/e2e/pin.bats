#!/usr/bin/env bats
# Chance and the clock, pinned to the seed. The exact values are frozen: transcripts hold them.

load common
load programs

HANDOUT=$SRCDIR/transcripts/memory/handout.transcript
CHANCE=$BATS_FILE_TMPDIR/chance

setup_file() {
    ! type -P g++ >/dev/null || g++ -o "$CHANCE" "$PROGRAMS/chance.cpp"
}

setup() {
    needs g++
    common_setup
}

# Prints what a command prints under a seed, on one line. More options may follow.
pinned() {
    gamehost --seed="$1" --exec="$2" "${@:3}" --record=/dev/null </dev/null | paste -sd ' '
}

# Builds the student's solution, changed by a sed script.
build_memory() {
    sed "$1" "$PROGRAMS/memory.cpp" >memory.cpp
    g++ -o memory memory.cpp
}

@test "a student's solution that seeds from the clock passes the handout, but only when pinned" {
    build_memory ''
    assert_passes --exec=./memory "$HANDOUT" "$SRCDIR"/transcripts/memory/{exit,wrong-guess}.transcript
    run gamehost replay --no-pin --exec=./memory "$HANDOUT"
    assert_status 1
}

@test "24 blank lines for 25 fail readably" {
    build_memory 's/i < 25/i < 24/'
    run gamehost replay --exec=./memory "$HANDOUT"
    assert_status 1
    assert_contains "$output" "turn 4, after the input 'e1': wrong output; only white space differs"
    assert_contains "$output" $'-~ 25 blank lines\n+~ 24 blank lines'
}

@test "a wrong prompt fails readably" {
    build_memory 's/What piece/Which piece/'
    run gamehost replay --exec=./memory "$HANDOUT"
    assert_status 1
    assert_contains "$output" $'-? What piece do you think it was? -> $\n+? Which piece do you'
}

@test "rand and random are Park and Miller's, whatever srand is given" {
    assert_equal "$(pinned 1 "$CHANCE rand rand getrandom random" | cut -d ' ' -f 1,2,4)" \
        "16807 282475249 1622650073"
    assert_equal "$(pinned 2147483649 "$CHANCE rand")" $((2 * 16807))
    assert_equal "$(pinned 0 "$CHANCE rand")" $((123459876 * 16807 % 2147483647))
}

@test "random_device, getrandom and getentropy follow the seed" {
    # SplitMix64 from a state of 0 starts with 0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4.
    assert_equal "$(pinned 0 "$CHANCE random_device random_device")" \
        "$((0xe220a839)) $((0x6e789e6a))"
    for source in random_device getrandom getentropy; do
        assert_equal "$(pinned 5 "$CHANCE $source")" "$(pinned 5 "$CHANCE $source")"
        [[ $(pinned 5 "$CHANCE $source") != "$(pinned 6 "$CHANCE $source")" ]]
    done
}

@test "the wall clock starts at the seed, and ticks once for each reading" {
    assert_equal "$(pinned 5 "$CHANCE time gettimeofday system_clock")" \
        "946684805 946684805000002 946684805000003000"
    assert_equal "$(TZ=JST-9 pinned 61 'date +%FT%T')" 2000-01-01T00:01:01
    assert_equal "$(pinned 18446744073709551615 'date +%Y')" 2010
}

@test "a loop that waits for the wall clock ends" {
    assert_equal "$(pinned 0 "$CHANCE busy-wait")" 946684802
}

@test "--no-pin leaves the clock alone" {
    before=$(date +%s)
    (($(pinned 5 "$CHANCE time" --no-pin) >= before))
}

@test "Python's random is as after random.seed(SEED), and a seed of the program's own is kept" {
    needs python3
    expected=$("$PYTHON" -c 'import random; random.seed(9); print(random.random())')
    for start in pass 'random.seed()'; do
        assert_equal "$(pinned 9 "$PYTHON -c 'import random; $start; print(random.random())'")" \
            "$expected"
    done
    assert_equal "$(pinned 1 "$PYTHON -c 'import random; random.seed(9); print(random.random())'")" \
        "$expected"
}

@test "Python's random is the same where an installed package imports it at start-up" {
    needs python3
    draw="$PYTHON -c 'import random; print(random.random(), random.Random().random())'"
    expected=$(pinned 9 "$draw")
    import_random_early
    assert_equal "$(pinned 9 "$draw")" "$expected"
}

@test "Python's other sources repeat, and its sleeps move the clock" {
    needs python3
    cat >chance.py <<'END'
import os, random, time
start = time.time()
time.sleep(0.05)
print(round(time.time() - start, 3), time.time(), os.urandom(4).hex(), set("abcdefgh"))
print(random.Random().random(), random.SystemRandom().random())
END
    first=$(pinned 3 "$PYTHON chance.py")
    assert_equal "${first%% *}" 0.05
    assert_equal "$(pinned 3 "$PYTHON chance.py")" "$first"
}

@test "the user's own sitecustomize.py still runs" {
    needs python3
    echo 'print("customized")' >sitecustomize.py
    assert_equal "$(PYTHONPATH=$PWD pinned 1 "$PYTHON -c pass")" customized
}

@test "a program built with AddressSanitizer is pinned" {
    printf '#include <stdio.h>\n#include <stdlib.h>\nint main(void) { printf("%%d", rand()); }' >r.c
    cc -fsanitize=address -o r r.c || skip "there is no AddressSanitizer"
    assert_equal "$(pinned 1 ./r)" 16807
}

@test "a static binary gets a warning, and is still followed turn by turn" {
    cc -D_GNU_SOURCE -static -pthread -o adder "$PROGRAMS/adder.c" || skip "there is no static libc"
    run gamehost replay --exec=./adder "$ADDS"
    assert_equal "$output" "gamehost: warning: ./adder is a static binary, so its random numbers \
and clock cannot be pinned"$'\n1 passed, 0 failed'
    assert_passes --no-pin --exec=./adder "$ADDS"
}

@test "pinning works from a folder with a space in its name" {
    mkdir -p 'my build/src/exec'
    cp "$GAMEHOST" 'my build'
    cp -r "$BUILDDIR/src/exec/runtime" 'my build/src/exec'
    assert_equal "$(GAMEHOST='my build/gamehost' pinned 1 "$CHANCE rand")" 16807
}
