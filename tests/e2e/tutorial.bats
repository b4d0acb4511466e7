#!/usr/bin/env bats
# Follows docs/writing-a-game.md up to "Going further", block by block:
#   sh       is run, and must succeed
#   console  has each "$ " line run, and what follows it expected; "..." stands for any text
#   c        is added to sticks.c: a function above the table, and anything else inside it

load tmux

setup() {
    common_setup
    unset TMUX LINES COLUMNS ENV
    export LC_ALL=C.UTF-8
    mkdir bin
    ln -s "$GAMEHOST" bin/gamehost
    PATH=$PWD/bin:$PATH
    export CFLAGS='-Wall -Wextra -Werror'
}

# Writes each block, and each command of a console block, to steps/NUMBER.KIND.
extract_steps() {
    mkdir steps
    awk '
        /^## Going further/ { exit }
        /^```/ { kind = kind ? "" : substr($0, 4); starts = 1; next }
        !kind { next }
        starts || (kind == "console" && /^\$ /) { step = sprintf("steps/%03d.%s", ++count, kind) }
        { starts = 0; print >step }' "$1"
}

follow_console() {
    local command expected actual
    command=$(sed -n '1s/^\$ //p' "$1")
    # The expected text becomes a glob. A line of "..." takes its newline with it.
    expected=$(sed -E '1d; s/[^[:alnum:]. ]/\\&/g; s/\.{3}/*/g' "$1" |
        awk '{ printf "%s", $0 == "*" ? "*" : separator $0; separator = $0 == "*" ? "" : "\n" }')
    actual=$(eval "$command" 2>&1 </dev/null) || true
    # shellcheck disable=SC2053 # it is a glob on purpose
    [[ $actual == $expected ]] || fail "the tutorial has:" "$(<"$1")" "but got:" "$actual"
}

follow_c() {
    local before='^};$'
    grep -q '^static' "$1" && before='^const struct gamehost_game gamehost_plugin'
    local line
    line=$(grep -n "$before" sticks.c | tail -n 1 | cut -d : -f 1)
    sed -i "$((line - 1))r $1" sticks.c
}

follow_tutorial() {
    local step
    extract_steps "$1"
    for step in "$PWD"/steps/*; do
        # shellcheck source=/dev/null
        case $step in
        *.sh) source "$step" </dev/null ;;
        *.console) follow_console "$step" ;;
        *.c) follow_c "$step" ;;
        *) fail "a block of an unknown kind: $step" ;;
        esac
    done
}

play_by_mouse() {
    play --game=sticks --seed=1 --record=mouse.transcript
    wait_for 'Take up to three sticks'
    click 0 1 3
    wait_for 'Moves: 1'
    keys u q
    assert_ends_with 0
    assert_equal "$(inputs_of mouse.transcript)" 3,:undo
}

@test "every step of the tutorial works, and prints what it shows" {
    follow_tutorial "$SRCDIR/docs/writing-a-game.md"
    assert_contains "$(gamehost --game=sticks --seed=1 <<<:hint)" "Hint: 3 (it leaves a multiple"
    [[ $HAVE_CURSES != no ]] || skip "built without curses"
    needs tmux
    play_by_mouse
}

@test "a stale output in the tutorial would be noticed" {
    printf '%s\n' '$ echo one; echo two' '...' 'two' >right
    printf '%s\n' '$ echo one; echo two' '...' 't*' >wrong
    follow_console right
    run ! follow_console wrong
}
