#!/usr/bin/env bats
# Lights Out through the real program: its arguments, its bytes on a pipe and its hints.
# shellcheck disable=SC2154 # bats sets $stderr

load common

lightsout() {
    "$BUILDDIR/lightsout" "$@"
}

# Takes the message, then the arguments.
assert_refused() {
    run --separate-stderr lightsout "${@:2}" </dev/null
    assert_status 2
    assert_equal "$output" ""
    assert_equal "$stderr" "gamehost: lightsout: $1"
}

# Takes the input, with printf's escapes, then the arguments. Prints the answers to :hint.
hints_after() {
    printf '%b' "$1" | lightsout "${@:2}" | sed -n 's/^RC: \(Hint:\|No hint:\)/\1/p'
}

# What board 35 prints when its one press wins.
one_press_game() {
    printf '%s\n' '   1 2 3 4 5' '1 ####      ' '2 ##        ' '3           ' '4           ' \
        '5           ' 'RC: Congratulations!'
}

@test "./lightsout 0 prints the congratulation alone" {
    lightsout 0 </dev/null >out
    cmp out <(echo 'Congratulations!')
}

@test "./lightsout alone deals a board that is lit and can be solved" {
    assert_contains "$(hints_after ':hint\n')" 'Hint: '
}

@test "LF, CRLF and no last newline all give the same exact bytes" {
    for input in '1 1\n' '1 1\r\n' '1 1' '1\r\n\r\n1' '11\r'; do
        printf '%b' "$input" | gamehost --game=lightsout 35 >out
        cmp out <(one_press_game)
    done
}

@test "the end of input adds nothing after the prompt, even in the middle of a move" {
    for input in '' '3' '3\n'; do
        printf '%b' "$input" | lightsout 35 >out
        cmp out <(one_press_game | head -n 6 && printf 'RC: ')
    done
}

@test "a negative number reaches the game" {
    lightsout -1 </dev/null >out
    cmp out <(lightsout 0x1FFFFFF </dev/null)
}

@test "a bad NUMBER is quoted, with what is expected" {
    for number in abc '' 12x +5 ' 5' 0x 0x0x1 1e3 18446744073709551616 0x10000000000000000 \
        -9223372036854775809; do
        assert_refused "bad NUMBER '$number': expected decimal or 0x hex that fits in 64 bits" \
            "$number"
    done
}

@test "a bad size is quoted, with the range" {
    for size in 1 21 -5 five '' 5x 0x5 18446744073709551621; do
        assert_refused "bad --size '$size': expected a number from 2 to 20" "--size=$size"
    done
    assert_refused "no value for '--size': expected a number from 2 to 20" --size
}

@test "NUMBER goes only with size 5, in either order" {
    assert_refused 'NUMBER describes a 5 by 5 board, so it cannot go with --size=4' --size=4 35
    assert_refused 'NUMBER describes a 5 by 5 board, so it cannot go with --size=6' 35 --size 6
}

@test "a second NUMBER and an unknown option are named" {
    assert_refused "extra argument '2': give one NUMBER at most" 1 2
    assert_refused "unknown option '--rows=5': the game's only option is --size=N" --rows=5
}

@test "a usage message stays one line, free of control characters" {
    assert_refused "bad --size '5...': expected a number from 2 to 20" $'--size=5\n\e[2J'
}

@test "a hint gives a press and counts the presses left" {
    assert_equal "$(hints_after '4 4\n:hint\n1 1\n:hint\n' 35)" \
        "Hint: 1 1 (2 presses left on a shortest solution)
Hint: 4 4 (1 press left on a shortest solution)"
}

@test "all lights on is fifteen presses from dark" {
    assert_contains "$(hints_after ':hint\n' 0x1FFFFFF)" '(15 presses left'
}

@test "an unsolvable board is called so" {
    assert_equal "$(hints_after ':hint\n' 1)" \
        'No hint: this board is unsolvable; no presses turn all of its lights out'
}

@test "only a half-typed move holds back the hint" {
    assert_equal "$(hints_after '1\n:hint\n' 35)" 'No hint: finish the move'
    assert_equal "$(hints_after '3 3 1\n:hint\n' 35)" 'No hint: finish the move'
    for line in '' ',' '1 x'; do
        assert_contains "$(hints_after "$line\n:hint\n" 35)" 'Hint: 1 1 '
    done
}

@test "following the hints wins at every size" {
    for size in {2..20}; do
        run gamehost autoplay --game=lightsout --games=1 --seed=1 --size="$size"
        assert_status 0
        assert_contains "${lines[-1]}" 'won 1 of 1'
    done
}

# The assignment's rule about the code. With both operations of lightsout.h transposed, a game
# that draws or presses by any other route shows it.
@test "the game draws through get and presses through toggle" {
    local source=$SRCDIR/plugins/lightsout compile
    read -ra compile <<<"${CC:-cc} -std=c11 -fPIC"
    cat >transposed.h <<'END'
#include "lightsout.h"
#define get(board, row, column) get(board, column, row)
#define toggle(board, row, column) toggle(board, column, row)
END
    "${compile[@]}" -c "$source/lightsout.c"
    "${compile[@]}" -shared -I"$SRCDIR/src" -I"$source" -include transposed.h -o transposed.so \
        "$source"/{game,solver,view}.c lightsout.o

    # Bit 1 is (1,2) and bit 5 is (2,1). The press is transposed twice, so it shows in place.
    gamehost --game=./transposed.so 2 <<<'1 4' >out
    cmp out <(lightsout 32 <<<'1 4')
}
