#!/usr/bin/env bats
# The memory game through the real program: its bytes, its hints and the rules about its code.
# shellcheck disable=SC2154 # bats sets $stderr

load common

# Takes the input, with printf's escapes.
play() {
    printf '%b' "$1" | gamehost --game=memory --seed=1
}

hints_after() {
    play "$1" | sed -n 's/^.* -> \(Hint:\|No hint:\)/\1/p'
}

# What seed 1 prints from its first prompt on, when E1 is flipped and then guessed.
flip_and_guess() {
    printf '\n%.0s' {1..25}
    cat <<'END'
     1 2 3 4 5 6
   - - - - - - - -
 A | X X O O X O | A
 B | X O O O X X | B
 C | X X O O O X | C
 D | O X X X X X | D
 E | O O X X O O | E
 F | X O X X O O | F
   - - - - - - - -

END
    printf '%s\n' 'What piece do you think it was? -> ' '' '*** Congratulations, you did it! ***' \
        '' 'Thank you for playing.  Exiting...'
}

@test "the end of input adds nothing after the prompt, even in the middle of a move" {
    local prompt='Enter r to randomize to board, or row and column to change a value -> '
    for input in '' 'e' 'e\n'; do
        play "$input" >out
        cmp <(tail -n 1 out) <(printf '%s' "$prompt")
    done
}

@test "a flip prints exactly 25 newlines, with LF, CRLF or no last newline" {
    for input in 'e1\ne1\n' 'e1\r\ne1\r\n' 'e1\ne1' 'e\r\n1\r\n\r\ne\r\n1'; do
        play "$input" >out
        cmp out <(play '' && flip_and_guess)
    done
}

@test "on a terminal, the flip also clears the screen" {
    local command clear=$'\e[2J' screen
    printf -v command '%q ' "$GAMEHOST" --game=memory --seed=1
    screen=$(printf 'e1\nx\n' | TERM=xterm SHELL=$BASH script -qec "$command" /dev/null)
    assert_contains "${screen%%"$clear"*}" ' E | X O X X O O | E'
    assert_lacks "${screen#*"$clear"}" ' E | X O X X O O | E'
    assert_contains "${screen#*"$clear"}" ' E | O O X X O O | E'
}

@test "any argument is refused by name" {
    for argument in 6 --size=6 ''; do
        run --separate-stderr gamehost --game=memory "$argument" </dev/null
        assert_status 2
        assert_equal "$output" ""
        assert_equal "$stderr" \
            "gamehost: memory: unexpected argument '$argument': this game takes none"
    done
}

@test "a usage message stays one line, free of control characters" {
    run --separate-stderr gamehost --game=memory $'a\n\e[2J' </dev/null
    assert_status 2
    assert_equal "$stderr" "gamehost: memory: unexpected argument 'a...': this game takes none"
}

@test "there is no hint before the flip" {
    assert_equal "$(hints_after 'r\n:hint\n')" 'No hint: no piece has been flipped yet'
}

@test "the hint names the piece by its even row and column" {
    assert_equal "$(hints_after 'r r b5\n:hint\n')" \
        'Hint: B5 (row B and column 5 hold an even number of X; all were dealt odd)'
}

@test "only a half-typed move holds back the hint" {
    assert_equal "$(hints_after 'b5\nb\n:hint\n')" 'No hint: finish the move'
    assert_equal "$(hints_after 'b5 b\n:hint\n')" 'No hint: finish the move'
    for line in '' ',' 'b9'; do
        assert_contains "$(hints_after "b5\n$line\n:hint\n")" 'Hint: B5 '
    done
}

@test "undo, redo and restart never bring back the earlier board" {
    run play 'e1\n:undo\n:redo\n:restart\ne1\n'
    assert_equal "$(grep -cF ' E | X O X X O O | E' <<<"$output")" 1
    assert_contains "$output" 'Congratulations'
}

# The assignment's rules about the code.

@test "the code that holds, deals and checks the board has no array, union or allocation" {
    run grep -nE '\[|\bunion\b|alloc *\(' "$SRCDIR"/plugins/memory/{board.[ch],game.h}
    assert_status 1
}

# Pointer arithmetic over the variables would only work while they lie side by side, in order.
@test "the game plays the same with p0 to p35 reversed and moved apart" {
    local compile
    read -ra compile <<<"${CC:-cc} -std=c11 -fPIC -shared"
    for file in "$SRCDIR"/plugins/memory/*.[ch]; do
        sed -e '/^ *char p[0-9]/d' \
            -e "/^struct board {/a $(printf '_Alignas(4) char p%d; ' {35..0})" \
            "$file" >"${file##*/}"
    done
    grep -q 'char p35; .* char p0;' board.h
    "${compile[@]}" -I"$SRCDIR/src" -o memory.so ./*.c

    run gamehost replay --game=./memory.so "$SRCDIR/transcripts/memory"
    assert_status 0
}
