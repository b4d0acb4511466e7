#!/usr/bin/env bats
# A plain program as a game.
# shellcheck disable=SC2154,SC2016 # bats sets stderr; the dollars are for the scripts

load harness

setup_file() {
    cat >"$BATS_FILE_TMPDIR/dice.c" <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv)
{
    char line[80];
    int total = argc > 1 ? atoi(argv[1]) : 0;
    srand((unsigned)time(NULL));
    while (printf("%d> ", total), fgets(line, sizeof line, stdin) && line[0] != 'x') {
        total += line[0] == ':' ? 1000 : rand() % 100;
    }
    fputs("Bye\n", stderr);
    return 3;
}
END
    cc -o "$BATS_FILE_TMPDIR/dice" "$BATS_FILE_TMPDIR/dice.c"
}

# With the seed 1, the rolls are 7, 49 and 73.
play_dice() {
    cp "$BATS_FILE_TMPDIR/dice" .
    gamehost --game=./dice --seed=1 "$@"
}

@test "an executable has undo, redo, restart and the other commands" {
    run -0 play_dice < <(typed a a :undo :undo :undo :redo a :redo :restart ::a :hint :seed x a)
    assert_equal "$output" "$(typed '0> 7> 56> 7> 0> There is nothing to undo.' \
        '0> 7> 56> There is nothing to redo.' '56> 0> 1000> No hint: a program gives no hints' \
        '1000> gamehost --game=./dice --seed=1' '1000> Bye')"
}

@test "its recording is in format 2, and is saved, resumed and replayed" {
    typed a a :undo ':save s' | play_dice --record=r 100
    assert_equal "$(<r)" "$(typed 'gamehost transcript 2' 'game: dice' 'args: 100' 'seed: 1' '' \
        '? 100> $' '> a' '? 107> $' '> a' '? 156> $' '> :undo' '? 107> $' '! waiting')"
    assert_same_file s r
    run -0 gamehost --game=./dice --resume=r < <(typed :redo ':save again')
    assert_equal "$output" $'107> 156> Saved. To go on later: gamehost --game=./dice --resume=again\n156> '
    assert_same_file again r
    gamehost --game=./dice --resume=r <<<x
    assert_equal "$(tail -n 2 r)" $'| Bye\n! exit 3'
    assert_replays --game=./dice r s
    sed -i 's/156/157/' s
    run -1 gamehost replay --game=./dice s
}

@test "NAME.game is listed and played as NAME, and no other executable there is run" {
    ln -s "$BATS_FILE_TMPDIR/dice" games/dice.game
    printf '#!/bin/sh\ntouch "%s/ran"\n' "$PWD" | tee games/tool games/idle.game >games/notes.game
    chmod +x games/tool games/idle.game
    run -0 --separate-stderr gamehost --list
    assert_equal "$(grep 'An outside program' <<<"$output" | cut -d' ' -f1 | xargs)" "dice idle"
    assert_equal "$stderr" ""
    typed a a :undo | gamehost --game=dice --record=r
    gamehost --resume=r <<<:undo
    parrot_transcript '! waiting' >p
    assert_replays r p r
    for name in tool notes games/tool; do
        typed 'gamehost transcript 2' "game: $name" '! exit 0' >t
        run -2 gamehost replay t
        run -2 gamehost --resume=t
    done
    run -2 gamehost --game=notes
    assert_contains "$output" "notes.game is not an executable file"
    run -2 gamehost autoplay --game=idle
    assert_contains "$output" "a program, and this takes a plugin"
    [[ ! -e ran ]]
}

@test "undo is refused, and the game goes on, if playing again gives other output" {
    typed '#!/bin/sh' "echo . >>'$PWD/runs'; run=\$(wc -l <'$PWD/runs'); printf '> '" \
        'while read -r line; do printf "%s in run %s> " "$line" "$run"; done' >fickle
    chmod +x fickle
    run -0 gamehost --game=./fickle --record=r < <(typed a b :undo c :redo ':save s')
    assert_contains "$output" "Cannot undo: played again, the program gives other output in turn 2: it "
    assert_contains "$output" $'\nb in run 1> c in run 1> There is nothing to redo.'
    assert_contains "$output" 'Not saved: s: it would not resume: played again'
    assert_equal "$(grep '^>' r | xargs)" '> a > b > c'
}

@test "a program's crash is status 1, and a file that cannot run is 2, with the cause" {
    typed '#!/bin/sh' 'read -r _; echo oops; kill -SEGV $$' >crash
    run -2 gamehost --game=./crash
    assert_contains "$output" "chmod +x"
    chmod +x crash
    run -2 gamehost --game=crash
    assert_contains "$output" "--game=./crash"
    run -1 gamehost --game=./crash --record=r <<<a
    assert_contains "$output" $'oops\ngamehost: the program crashed (Segmentation fault)'
    assert_replays --game=./crash r
}

@test "a plugin is one whatever its file is called" {
    cp games/bare.so library.so.1
    chmod +x library.so.1
    run -0 gamehost --game=./library.so.1 </dev/null
    assert_equal "$output" 'bare> '
}

@test "--resume says when it needs --game, with the program's name" {
    play_dice --record=r <<<a
    mkdir elsewhere
    cd elsewhere
    run -2 gamehost --resume=../r
    assert_contains "$output" "--resume needs its file too, as in --game=./dice"
}

@test "a setgid program is refused if it draws with curses, but not for being linked with it" {
    [[ $HAVE_CURSES != no ]] || skip "built without curses"
    typed '#include <curses.h>' 'int main(int argc, char **argv) {' \
        'if (argc > 1) { initscr(); getch(); endwin(); } else { puts("lines"); } }' |
        cc -x c -o program - -lncurses
    local group
    group=$({ id -G && echo 1; } | tr ' ' '\n' | grep -vxm1 "$(id -g)")
    chgrp "$group" program && chmod g+s program || skip "no other group to give it"
    run -2 gamehost --game=./program draw </dev/null
    assert_contains "$output" "program draws with curses"
    run -0 --separate-stderr gamehost --game=./program </dev/null
    assert_equal "$output" lines
}

@test "what a program can change through a link is named once, though an undo starts it again" {
    cp "$BATS_FILE_TMPDIR/dice" .
    ln -s "$BATS_FILE_TMPDIR" outside
    run -0 --separate-stderr gamehost --game=./dice --seed=1 < <(typed roll roll :undo)
    assert_equal "${stderr##*real ones: }, $(wc -l <<<"$stderr")" "outside/, 1"
}
