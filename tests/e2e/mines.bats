#!/usr/bin/env bats
# What transcripts cannot hold: usage messages, colour, hints and autoplay.
# shellcheck disable=SC2154 # run --separate-stderr sets stderr

load common

# Takes the message, then the arguments.
assert_refused() {
    local message=$1
    shift
    run --separate-stderr gamehost --game=mines "$@" </dev/null
    assert_status 2
    assert_equal "$output" ""
    assert_equal "$stderr" "gamehost: mines: $message"
}

@test "an unknown option is refused, with the nearest one" {
    assert_refused "unknown option '--levle=expert'; did you mean --level?" --levle=expert
    assert_refused "unknown option '--columns=9'; did you mean --cols?" --columns=9
    assert_refused "unknown option '--noguess'; did you mean --no-guess?" --noguess
    assert_refused "unknown option '--wrap'; --help lists the options" --wrap
    assert_refused "unknown argument 'expert'; --help lists the options" expert
}

@test "a missing or unwanted value is refused" {
    assert_refused "--rows needs a value" --rows
    assert_refused "--no-guess takes no value" --no-guess=yes
}

@test "a bad value is refused, with the good ones" {
    assert_refused "--level must be beginner, intermediate or expert, not 'hard'" --level=hard
    assert_refused "--first must be opening or safe, not 'lucky'" --first=lucky
    assert_refused "--rows must be a number from 2 to 99, not '1'" --rows=1
    assert_refused "--cols must be a number from 2 to 99, not '100'" --cols=100
    assert_refused "--rows must be a number from 2 to 99, not '9x'" --rows=9x
    assert_refused "--mines must be a number from 1 to 99, not ''" --mines=
    assert_refused "--mines must be a number from 1 to 8, not '9'" --rows=3 --cols=3 --mines=9
    assert_refused "--mines must be a number from 1 to 99, not '4294967297'" --mines=4294967297
}

@test "options that clash are refused" {
    assert_refused "--level cannot be combined with --mines" --mines=10 --level=expert
    assert_refused "--level cannot be combined with --layout" --level=expert '--layout=*./..'
    assert_refused "--layout cannot be combined with --rows" '--layout=*./..' --rows=2
    assert_refused "--layout cannot be combined with --first" '--layout=*./..' --first=safe
    assert_refused "--layout cannot be combined with --no-guess" '--layout=*./..' --no-guess
}

@test "a bad layout is refused, with what is wrong" {
    assert_refused "--layout takes * for a mine, . for a safe cell and / between rows, not 'o'" \
        '--layout=*o/..'
    assert_refused "--layout needs rows of one length: row 1 has 3, row 2 has 2" '--layout=*../..'
    assert_refused "--layout must be 2 to 99 cells a side, not 1 by 3" '--layout=*..'
    assert_refused "--layout needs at least one mine (*) and one safe cell (.)" --layout=../..
}

@test "a refused value cannot send escape codes to the terminal" {
    assert_refused "--first must be opening or safe, not '\\x1b[2J'" $'--first=\e[2J'
}

@test "--help lists the options and the moves" {
    run gamehost --game=mines --help
    assert_status 0
    for word in --level --rows --cols --mines --layout --first --no-guess 'f ROW COL'; do
        assert_contains "$output" "$word"
    done
}

@test "a pipe gets no escape code, and a last line needs no newline" {
    run gamehost --game=mines '--layout=*../.../...' < <(printf '1 2\r\n3 3')
    assert_status 0
    assert_lacks "$output" $'\e'
    assert_contains "$output" "You win!"
}

@test "in colour, each number has its own" {
    run gamehost --game=mines --color=always '--layout=*.*/.../*..' <<<'1 2 2 2 3 2'
    assert_status 0
    local colours
    colours=$(grep -aoP '\e\[[0-9;]+m(?=  [123])' <<<"$(tail -n 6 <<<"$output")" | sort -u)
    assert_equal "$(wc -l <<<"$colours")" 3
}

@test "a hint can be typed as it stands" {
    run gamehost --game=mines '--layout=.*./.../...' <<<$'3 1\n:hint'
    [[ $output =~ Hint:\ ([^\(]*)\ \( ]] || fail "no hint in: $output"
    run gamehost --game=mines '--layout=.*./.../...' <<<$'3 1\n'"${BASH_REMATCH[1]}"
    assert_contains "$output" " 1  .  .  1"
}

@test "autoplay wins every no-guess board with no guess" {
    run gamehost autoplay --game=mines --games=50 --seed=1 --level=expert --no-guess
    assert_status 0
    assert_contains "${lines[-2]}" " 0 guesses"
    assert_contains "${lines[-1]}" "won 50 of 50"
}
