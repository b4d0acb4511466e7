#!/usr/bin/env bats
# Programs that draw: replaying and recording their screens.

load tmux
load programs

WALKER=$BATS_FILE_TMPDIR/walker
WALKS=$PROGRAMS/walker.transcript

setup_file() {
    [[ $HAVE_VTERM != no && $HAVE_CURSES != no ]] || return 0
    # shellcheck disable=SC2046 # the flags are words
    cc -o "$WALKER" "$PROGRAMS/walker.c" $(pkg-config --cflags --libs ncursesw)
}

setup() {
    [[ $HAVE_VTERM != no ]] || skip "built without libvterm"
    [[ $HAVE_CURSES != no ]] || skip "built without curses"
    common_setup
    unset TMUX LINES COLUMNS ENV
    export LC_ALL=C.UTF-8
}

turns_of() {
    grep '^[>^<!]' "$1" | paste -s -d ,
}

# Starts a recording in a window that is larger than its screen.
record_live() {
    needs tmux pgrep
    open_terminal 100 30
    enter "gamehost record --seed=1 $* t.transcript"
}

@test "a curses program passes, and a wrong one fails with both screens" {
    assert_passes --exec="$WALKER" "$WALKS"
    run -1 gamehost replay --exec="$WALKER wrong" "$WALKS"
    assert_contains "$output" "turn 2, after the key 'Right'"
    assert_contains "$output" '│ F        │'
    assert_contains "$output" '│  F       │'
}

@test "a colour counts only with styles" {
    run -1 gamehost replay --exec="$WALKER green" "$WALKS"
    assert_contains "$output" "bold green"
    sed 's/ styles$//; /^| -- /d' "$WALKS" >t.transcript
    assert_passes --exec="$WALKER green" t.transcript
}

@test "piped keys are recorded, and the last screen is printed" {
    gamehost record --exec="$WALKER" --seed=1 --screen=12x4 --styles t.transcript \
        < <(printf '\e[C\eOBq')
    diff t.transcript "$WALKS"
    run -0 --separate-stderr gamehost record --exec="$WALKER" --styles u.transcript </dev/null
    assert_equal "${#lines[@]}" 24
    grep -qx 'screen: 80x24 styles' u.transcript
}

@test "a line is a turn outside raw mode, and shows unless the echo is off" {
    cat >login <<'END'
printf 'Name: '; read -r name
stty -echo; printf 'Secret: '; read -r secret
stty raw; key=$(dd bs=1 count=1 status=none); stty -raw
printf '\n%s %s %s' "$name" "$secret" "$key"
END
    gamehost record --exec='sh login' --screen t.transcript < <(printf 'annx\177\r\npw\nk')
    assert_equal "$(turns_of t.transcript)" '> ann,> pw,^ k,! exit 0'
    assert_equal "$(tail -n 4 t.transcript)" $'| Name: ann\n| Secret:\n| ann pw k\n! exit 0'
}

@test "the terminal has the screen's size, and answers a query" {
    transcript_2 t.transcript 'screen: 40x5' '| xterm-256color 5 40' '| at 2;4' '! exit 0'
    cat >ask <<'END'
echo "$TERM $(stty size)"
stty -icanon -echo
printf 'at \033[6n'
read -r -d R answer
echo "${answer#??}"
END
    assert_passes --exec='bash ask' t.transcript
}

@test "Ctrl-C shows before the program's answer" {
    transcript_2 t.transcript 'screen: 40x5' '^ Ctrl-C' '| ^Ccaught' '! exit 0'
    assert_passes --exec="bash -c 'trap \"echo caught; exit 0\" INT; read -r'" t.transcript
}

@test "patterns, --ignore, --update and the checker work on screens" {
    local clock="sh -c 'printf \"\\\\033[1;30H%s\\\\033[3HScore: 5\\\\n\" \$\$'"
    transcript_2 t.transcript 'screen: 40x5' 'check: score' '/ [ ]+[0-9]+' '*' '| SCORE: 5' '! exit 0'
    assert_passes --exec="$clock" --ignore=case --checker='grep -q "Score: 5"' t.transcript
    run -1 gamehost replay --exec="$clock" --ignore=case --checker='grep -q "Score: 6"' t.transcript
    grep -v '^|' "$WALKS" >u.transcript
    assert_passes --update --exec="$WALKER" u.transcript
    diff u.transcript "$WALKS"
}

@test "a program that wakes and draws the same again does not move by itself" {
    gamehost record --exec="$WALKER ticks" --seed=1 --screen=12x4 --styles --no-check t.transcript \
        < <(printf '\e[C\e[Bq')
    diff t.transcript "$WALKS"
}

@test "a game that moves by itself is not recorded in silence" {
    run -1 gamehost record --exec="$WALKER drifts" --screen --no-check t.transcript < <(printf q)
    assert_contains "$output" "the program moves by itself"
}

@test "nor is one that never waits for a key" {
    run -1 gamehost record --exec="sh -c 'while sleep 1; do echo .; done'" --screen t.transcript </dev/null
    assert_contains "$output" "one that never rests, or moves by itself, cannot be recorded"
}

@test "gamehost's own full screen is tested as any program is" {
    export XDG_STATE_HOME=$PWD/state
    assert_passes --no-pin --exec="$GAMEHOST" "$PROGRAMS/full_screen.transcript"
}

@test "a screen of the wrong form, or with a sample, is refused" {
    run -2 gamehost record --exec=true --screen=80 t.transcript
    assert_contains "$output" "--screen: a screen is COLUMNSxROWS"
    run -2 gamehost record --exec=true --screen --from=sample t.transcript
    assert_contains "$output" "cannot go with --screen"
}

@test "a person plays live, in colour, and gets their terminal back" {
    record_live --exec="$WALKER" --screen=12x4 --styles
    wait_for '│F │'
    assert_contains "$(screen -e)" $'\e[31mF'
    keys Right
    wait_for '│ F │'
    keys Down q
    assert_ends_with 0
    diff t.transcript "$WALKS"
}

@test "a flood on a screen ends at the timeout" {
    transcript_2 t.transcript 'screen: 200x200' '! exit 0'
    run -1 gamehost replay --timeout=0.1 --max-output=4M --exec="yes ''" t.transcript
    assert_contains "$output" "the program timed out after 0.1 s (--timeout)"
}

@test "a program that wants clicks gets none, and the person who clicks is told" {
    printf '%s\n' 'stty raw; printf "\033[?1000hready"; head -c 1' >clicker
    record_live --exec="'sh clicker'" --screen
    wait_for ready
    assert_equal "$(pane '#{mouse_any_flag}')" 1
    type_text $'\e[<0;5;2Mq'
    assert_ends_with 0
    wait_for 'a transcript has no mouse'
    assert_equal "$(pane '#{mouse_any_flag}')" 0
    assert_equal "$(turns_of t.transcript)" '^ q,! exit 0'
}

@test "a line is edited live, and Ctrl-C goes to the program" {
    record_live --exec=cat --screen
    eventually test -s t.transcript
    keys h i x
    wait_for hix
    keys BSpace
    eventually lacks hix
    keys Enter n o C-c
    assert_ends_with 0
    assert_equal "$(turns_of t.transcript)" '> hi,^ Ctrl-C,! exit 130'
}

@test "the terminal comes back after a crash, a signal, or Ctrl-C at a program that hangs" {
    record_live --exec="'sh -c \"read x; kill -SEGV \\\$\\\$\"'" --screen
    eventually test -s t.transcript
    keys Enter
    assert_ends_with 1
    wait_for crashed
    enter "gamehost record --exec=$WALKER --screen u.transcript"
    wait_for '│F'
    kill -TERM "$(host_pid)"
    assert_ends_with 143
    assert_equal "$(turns_of u.transcript)" '! waiting'
    enter "gamehost record --exec='sh -c \"echo at work | rev; sleep 600\"' --screen v.transcript"
    wait_for 'krow ta'
    keys C-c
    assert_ends_with 130
}

@test "a game that moves by itself can be played live, and is found out" {
    record_live --exec="'$WALKER drifts'" --screen --no-check
    wait_for '│ F'
    keys Down q
    assert_ends_with 1
    wait_for 'moves by itself'
}

@test "a window that is too small is refused" {
    record_live --exec=true --screen=120x40
    assert_ends_with 2
    wait_for '--screen=100x30'
}
