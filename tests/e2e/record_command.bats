#!/usr/bin/env bats
# gamehost record.
# shellcheck disable=SC2154,SC2016 # bats sets stderr; the dollars are for the scripts

load harness

# Writes the shell script ./program from these lines.
program() {
    typed '#!/bin/sh' "$@" >program
    chmod +x program
}

greeter() {
    program 'printf "Name: "; read -r name || { echo nobody; exit 3; }' \
        'echo "Hello, $name!" >&2' 'echo "Say \"more\":"; read -r word; echo "[$word]"'
}

record() {
    run --separate-stderr gamehost record --exec=./program --seed=1 "$@"
}

assert_turns() {
    assert_equal "$(sed '1,/^$/d' t)" "$(typed "$@")"
}

@test "the file is in format 2, with its headers, its arguments and standard error" {
    greeter
    record --title='a greeting' --points=2.5 t -- 'x y' --eof < <(typed Ann :undo)
    assert_status 0
    assert_equal "$output" $'Name: Hello, Ann!\nSay "more":\n[:undo]'
    assert_equal "$stderr" ""
    assert_equal "$(<t)" "$(typed 'gamehost transcript 2' 'title: a greeting' 'points: 2.5' \
        "args: 'x y' --eof" 'seed: 1' '' '? Name: $' '> Ann' '| Hello, Ann!' '| Say "more":' \
        '> :undo' '| [:undo]' '! exit 0')"
}

@test "--no-stderr and --no-pin are headers, so a replay needs no option" {
    greeter
    record --no-stderr --no-pin t < <(typed Ann more)
    assert_status 0
    assert_equal "$stderr" "Hello, Ann!"
    assert_equal "$(grep -cx 'stderr: ignored\|pin: none' t)" 2
    assert_lacks "$(<t)" Hello
    assert_replays --exec=./program t
}

@test "the end of input is recorded only with --eof, which a note names" {
    greeter
    record t </dev/null
    assert_status 0
    assert_contains "$stderr" "--eof"
    assert_turns '? Name: $' '! waiting'
    record --eof --force t </dev/null
    assert_equal "$status $stderr" "0 "
    assert_turns '? Name: $' '< end' '| nobody' '! exit 3'
}

@test "given and written files travel in the transcript, and the folder stays as it was" {
    program 'cat best data/names far; read -r score; echo "$score" >best; echo done >log; read -r _'
    mkdir data
    echo 3 >best
    echo Ann >data/names
    echo away >"$BATS_FILE_TMPDIR/far"
    record --given=./best --given="$(pwd -P)/data/names" --given="$BATS_FILE_TMPDIR/far" --written=best \
        --written=log t <<<5
    assert_status 0
    assert_turns '@ given best' '| 3' '@ given data/names' '| Ann' '@ given far' '| away' '@ play' \
        '| 3' '| Ann' '| away' '> 5' '! waiting' '@ written best' '| 5' '@ written log' '| done'
    assert_equal "$(<best)" 3
    [[ ! -e log ]]
    rm -r best data
    assert_replays --exec=./program t
}

@test "a written file that is not there is named, and the rest is kept" {
    program 'echo hello'
    record --written=log t
    assert_status 1
    assert_contains "$stderr" "--written=log is not recorded"
    assert_turns '| hello' '! exit 0'
}

@test "a program that does not repeat is caught, with the difference, unless --no-check" {
    program "echo . >>'$PWD/runs'; wc -l <'$PWD/runs'"
    record t
    assert_status 1
    assert_contains "$stderr" $'-| 1\n+| 2'
    assert_contains "$stderr" "t is kept, but does not replay: it "
    assert_turns '| 1' '! exit 0'
    record --no-check --force t
    assert_status 0
    assert_equal "$(wc -l <runs)" 3
}

@test "the likely cause names --no-pin, or a static binary" {
    program 'date +%N'
    record --no-pin t
    assert_status 1
    assert_contains "$stderr" "does not replay: --no-pin"
    printf '#include <stdio.h>\n#include <unistd.h>\nint main(void) { printf("%%d", getpid()); }' |
        cc -static -x c -o program -
    record --force t
    assert_status 1
    assert_contains "$stderr" "does not replay: ./program is a static binary"
}

@test "an uncaught exception is warned of, and a failure that is meant is not" {
    needs python3
    run --separate-stderr gamehost record --exec="python3 -c 'int(input())'" t <<<ten
    assert_status 0
    assert_contains "$stderr" "the last turn looks like an accident"
    program 'echo "usage: program N" >&2; exit 2'
    record usage
    assert_equal "$status $stderr" "0 "
}

@test "--force keeps the old file when the program fails before any input" {
    echo precious >t
    run -1 gamehost record --exec='sh mian.sh' --force t
    assert_contains "$output" "mian.sh"
    assert_contains "$output" "t is left as it was"
    assert_equal "$(<t)" precious
}

@test "--from takes the input from a sample, however that was saved" {
    greeter
    for sample in 'Name: Ann\nHello, Ann!\nSay "more":\nmore\n[more]\n' \
        '\xef\xbb\xbf  Name:\tAnn  \r\n\r\n  Hello,   Ann!\r\n  Say "more": \r\n  more\r\n  [more]' \
        'Name: Ann\nHello, Ann!\nSay "more": more\n[more]\n\n\n'; do
        printf '%b' "$sample" >sample
        record --from=sample --force t
        assert_equal "$status $stderr" "0 "
        assert_turns '? Name: $' '> Ann' '| Hello, Ann!' '| Say "more":' '> more' '| [more]' '! exit 0'
    done
}

@test "--from types a bare Enter, and may stop at a prompt" {
    greeter
    typed 'Name:' 'Hello, !' 'Say "more":' '' '[]' >sample
    record --from=sample t
    assert_turns '? Name: $' '>' '| Hello, !' '| Say "more":' '>' '| []' '! exit 0'
    typed 'Name:' >sample
    record --from=sample --force t
    assert_turns '? Name: $' '! waiting'
    record --from=sample --force --eof t
    assert_turns '? Name: $' '< end' '| nobody' '! exit 3'
}

@test "--from shows where the sample differs, and writes nothing" {
    greeter
    echo precious >t
    while IFS='|' read -r sample where shown; do
        printf '%b' "$sample" >sample
        record --from=sample --force t </dev/null
        assert_status 1
        assert_contains "$stderr" "gamehost: sample:$where"
        assert_contains "$stderr" "$shown"
        assert_equal "$(<t)" precious
    done <<'END'
Name: Ann\nHallo, Ann!\n|2: the program's output differs|-| Hallo, Ann!
Name: Ann\nHello,\xc2\xa0Ann!\n|2: the program's output differs|a non-breaking space (U+00A0) in the sample
Name:\xc2\xa0Ann\n|1: the input has|a non-breaking space
Name: Ann\nHello, Ann!\nSay \xe2\x80\x9cmore\xe2\x80\x9d:\n|3: |a curly quote (U+201C) in the sample
Name: A\nHello, A!\nSay \x93more\x94:\n|3: |the sample is not in UTF-8
Name: A\nHello, A!\nSay "more":\n\nb\n\n[b]\n|5: |a bare Enter was typed for line 4
Name: Ann\nHello, Ann!\n|2: the sample ends here|+| Say "more":
Name: A\nHello, A!\nSay "more":\nb\n[b]\nBye\n|6: the program has ended|-| Bye
END
}

@test "bad usage is named, and runs nothing" {
    program "touch '$PWD/ran'"
    touch old empty
    printf 'a\rb\r' >cr
    while IFS='|' read -r arguments cause; do
        # shellcheck disable=SC2086 # several words
        record $arguments </dev/null
        assert_status 2
        assert_contains "$stderr" "$cause"
    done <<'END'
|name one file
t word|name one file
main.py t|--exec='python3 main.py'
program|program: the file exists, and is no transcript
-- word|name one file
old|the file exists
old --from=program|the file exists
t --from=missing|missing: No such file
t --from=empty|empty:1: the sample is empty
t --from=cr|cr:1: its lines end in CR alone
t --given=missing|--given=missing: No such file
t --given=old --given=./old|--given=./old:
t --written=../out|--written
t --points=many|--points
END
    run -2 gamehost record t
    assert_contains "$output" "--exec=COMMAND"
    [[ ! -e ran && ! -e t ]]
}

@test "the older spelling points to record when it ignores the program's own seed" {
    printf '#include <stdio.h>\n#include <stdlib.h>\nint main(void) { srand(42); printf("%%d", rand()); }' |
        cc -x c -o program -
    run -0 --separate-stderr gamehost --exec=./program --seed=1 --record=old
    assert_equal "$output $(head -n 1 old)" '16807 gamehost transcript 1'
    assert_contains "$stderr" "own seed was ignored; 'gamehost record' keeps it"
    record t
    assert_equal "$status $output $stderr" "0 $(./program) "
    run -0 --separate-stderr gamehost --exec=true --record=quiet
    assert_equal "$stderr" ""
}

@test "a program that draws with curses is pointed to --screen, and is no game" {
    [[ $HAVE_CURSES != no ]] || skip "built without curses"
    printf '#include <curses.h>\nint main(void) { initscr(); getch(); endwin(); }' |
        cc -x c -o program - -lncurses
    record t </dev/null
    assert_contains "$stderr" "draws with curses"
    assert_contains "$stderr" "record it with --screen"
    run -0 --separate-stderr gamehost --exec=./program --record=old <<<q
    assert_contains "$stderr" "'gamehost record --screen'"
    run -2 gamehost --game=./program </dev/null
    assert_contains "$output" "program draws with curses"
}

@test "a file that cannot be read back is not blamed on chance" {
    program "read -r _; seq 100 >>'$PWD/t'"
    record t <<<a
    assert_status 1
    assert_contains "$stderr" "t is kept, but could not be replayed"
    assert_lacks "$stderr" pinned
}

@test "a program that asks where the cursor is is pointed to --screen" {
    program 'printf "\033[6n"; read -r _'
    record t <<<a
    assert_status 0
    assert_contains "$stderr" "asks where the cursor is"
}
