#!/usr/bin/env bats
# replay --update.
# shellcheck disable=SC2154,SC2016 # bats sets stderr; a $ ends a transcript's line

load harness

@test "a changed golden transcript comes back byte for byte" {
    sed 's/^~ 25/~ 24/;s/Welcome/Hello/;s/^! exit 0/! waiting/' "$HANDOUT" >t.transcript
    run -0 gamehost replay --update t.transcript
    assert_contains "${lines[0]}" "updated t.transcript"
    assert_same_file t.transcript "$HANDOUT"
}

@test "headers and input alone are completed" {
    grep -v '^[|?~!]' "$HANDOUT" | head -c -1 >t.transcript
    assert_replays --update t.transcript
    assert_same_file t.transcript "$HANDOUT"
}

@test "comments, headers, input, passing turns, line ends, mode and links are kept" {
    body() {
        printf '\xef\xbb\xbf'
        printf '%s\r\n' '# top' 'gamehost transcript 1' 'GAME:   parrot' '? \x30> $  ' '# next' \
            '> \x61' '# inside' "| $1" '/ [0-9]> *' '! waiting' '# end'
    }
    { body old && body a && body old; } >real
    chmod 640 real
    ln -s real t.transcript
    inode=$(stat -c %i real)
    assert_replays --update t.transcript
    assert_same_file real <(body a && body a && body a)
    assert_equal "$(stat -c %a real)" 640
    [[ -L t.transcript && $(stat -c %i real) != "$inode" ]]
}

@test "a file that passes is not rewritten" {
    cp "$ONE_PRESS" t.transcript
    inode=$(stat -c %i t.transcript)
    assert_replays --update t.transcript
    assert_equal "$(stat -c %i t.transcript)" "$inode"
}

@test "a dropped pattern gets a warning" {
    parrot_transcript '> a' '/ [0-9]' '? 1> $' '! waiting' >t.transcript
    run -0 --separate-stderr gamehost replay --update --in-process t.transcript
    assert_contains "$stderr" "gamehost: warning: t.transcript:5: dropped the pattern '/ [0-9]'"
    assert_replays t.transcript
}

@test "after a crash, a time-out or unread input, the transcript stays and fails" {
    for last in crash hang win; do
        parrot_transcript '> a' '| wrong' "> $last" '> more' '! waiting' | tee before >t.transcript
        run -1 gamehost replay --update --timeout=0.3 t.transcript
        assert_same_file t.transcript before
    done
}

@test "one transcript's crash does not keep its neighbour from being updated" {
    { parrot_transcript '> a' && parrot_transcript '> crash'; } >t.transcript
    run -1 gamehost replay --update t.transcript
    assert_same_file t.transcript <(parrot_transcript '> a' '| a' '? 1> $' '! waiting' &&
        parrot_transcript '> crash')
}

@test "a file that cannot be written stays whole and fails" {
    mkdir all
    sed s/Welcome/Hello/ "$HANDOUT" | tee before >all/t.transcript
    run -1 bash -c "ulimit -f 1; '$GAMEHOST' replay --update all"
    assert_contains "$output" "all/t.transcript: not updated: File too large"
    assert_same_file all/t.transcript before
    assert_equal "$(ls -A all)" t.transcript
}

@test "a pair's output is written, or rewritten with its own line ends" {
    echo a | tee new.in >old.in
    printf 'wrong\r\n' >old.out
    assert_replays --update --game=parrot .
    assert_same_file new.out <(printf '0> a\n1> ')
    assert_same_file old.out <(printf '0> a\r\n1> ')
}

@test "a run that printed nothing and failed replaces nothing, and its error is shown" {
    mkdir all
    echo 1 | tee all/new.in >all/old.in
    echo 2 >all/old.out
    typed 'gamehost transcript 1' '| 2' '! exit 0' >all/text.transcript
    typed 'gamehost transcript 1' '*' '! exit 0' >all/pattern.transcript
    cp -r all before
    run -1 gamehost replay --update --exec="sh -c 'echo no such file >&2; exit 2'" all
    assert_contains "$output" "all/old.in:1: not updated: the program printed nothing, and exited \
with status 2"$'\nstandard error:\n  no such file'
    assert_contains "$output" "0 passed, 4 failed"
    diff -r before all
}

@test "silence updates a test if the run succeeds, and so does a failure that has printed" {
    echo 1 | tee old.in >old.out
    assert_replays --update --exec=true old.in
    assert_same_file old.out /dev/null
    assert_replays --update --exec="sh -c 'echo no; exit 1'" old.in
    assert_same_file old.out <(echo no)
}

@test "a test of bad arguments is completed" {
    typed 'gamehost transcript 1' 'game: lightsout' 'args: x' >t.transcript
    assert_replays --update t.transcript
    assert_equal "$(tail -n 1 t.transcript)" '! exit 2'
}

@test "under the weaker check, it says that it cannot update" {
    "${CC:-cc}" -D_GNU_SOURCE -pthread -o adder "$SRCDIR/tests/fixtures/programs/adder.c"
    sed 's/Sum: 42/Sum: 43/' "$SRCDIR/tests/fixtures/programs/adder.transcript" |
        tee before >t.transcript
    run -1 gamehost replay --update --exec="./adder never-blocks" t.transcript
    assert_contains "$output" "wrong output; it cannot be updated without knowing the turns"
    assert_same_file t.transcript before
}

@test "hard links stay, and no draft is left" {
    printf '%s\n' 'gamehost transcript 2' '| a much longer line' '! exit 0' >t.transcript
    ln t.transcript other
    gamehost replay --update --exec='echo new' t.transcript
    assert_equal "$(<other)" $'gamehost transcript 2\n| new\n! exit 0'
    [[ other -ef t.transcript ]]
    assert_equal "$(find . -name '.gamehost-*')" ""
}

@test "a transcript with several names is updated once" {
    printf '%s\n' 'gamehost transcript 2' '| old' '! exit 0' >a.transcript
    ln a.transcript b.transcript
    ln -s a.transcript c.transcript
    run -0 gamehost replay --update --exec='echo new' .
    assert_contains "$output" "b.transcript is skipped: it is another name of an earlier test"
    assert_contains "$output" "1 passed, 0 failed"
    grep -qx '| new' b.transcript
}

@test "a report of undefined behaviour is refused in the colours that a terminal gets" {
    printf '\e[1mu.c:3:9:\e[1m\e[31m runtime error: \e[1m\e[0m\e[1msigned overflow\e[0m\n' >report
    printf '%s\n' 'gamehost transcript 2' '| old' '! exit 0' | tee before >t.transcript
    run -1 gamehost replay --update --exec="cat $PWD/report" t.transcript
    assert_contains "$output" "not updated: the program crashed with a sanitizer's report"
    cmp before t.transcript
}

@test "a sanitizer's report is refused as a crash, with its first lines" {
    cat >overflow.c <<'EOF'
#include <stdio.h>
#include <stdlib.h>
int main(void) { char *word = malloc(4); puts("Word?"); return scanf("%s", word) != 1; }
EOF
    cc -fsanitize=address -o overflow overflow.c || skip "there is no AddressSanitizer"
    for format in 1 2; do
        printf '%s\n' "gamehost transcript $format" '| Word?' '> too-long' '! exit 0' |
            tee before >t.transcript
        run -1 gamehost replay --update --format=junit --exec=./overflow t.transcript
        assert_contains "$output" '<failure type="crashed"'
        assert_contains "$output" "ERROR: AddressSanitizer: heap-buffer-overflow"
        assert_lacks "$output" "Shadow byte"
        cmp before t.transcript
    done
}

@test "a test that already expects a runtime error is updated" {
    printf '%s\n' 'gamehost transcript 2' '| a:1: runtime error: old' '! exit 0' >t.transcript
    gamehost replay --update --exec='echo a:1: runtime error: new' t.transcript
    grep -qx '| a:1: runtime error: new' t.transcript
}
