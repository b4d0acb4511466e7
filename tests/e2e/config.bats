#!/usr/bin/env bats
# --config: an assignment's options in one file.
# shellcheck disable=SC2154 # bats sets $stderr

load common
load programs

setup() {
    common_setup
    mkdir -p "week 1/checks"
    transcript "week 1/checks/a.transcript" '| Hello' '! exit 0'
}

config() {
    printf '%s\n' "$@" >"week 1/a.conf"
}

replay() {
    run --separate-stderr gamehost replay --config="week 1/a.conf" "$@"
}

# Takes the expected message, less the file's name, and then the file's lines.
assert_refused() {
    config "${@:2}"
    replay
    assert_status 2
    assert_contains "$stderr" "week 1/a.conf:$1"
}

@test "options and tests come from the file, with paths that start at its folder" {
    config '# The first week' '' 'tests = checks' 'exec = echo hello' 'ignore = case'
    replay
    assert_status 0
    cd "week 1"
    gamehost replay --config=a.conf
}

@test "the command line wins, wherever --config stands" {
    config 'tests = checks' 'exec = echo hello' 'ignore = case'
    replay --ignore=space
    assert_status 1
    run -1 gamehost replay --exec='echo other' --config="week 1/a.conf"
    transcript b.transcript '| hello' '! exit 0'
    replay b.transcript
    assert_equal "${lines[-1]}" "1 passed, 0 failed"
}

@test "one file serves grade and replay: each skips the other's options, with --no-sandbox" {
    mkdir -p "week 1/class/ann"
    config 'tests = checks' 'exec = echo Hello' 'submissions = class' 'csv = marks.csv' \
        'no-sandbox = yes' 'update = no' "plugin-dir = $PWD"
    replay
    assert_status 0
    [[ ! -e "week 1/marks.csv" ]]
    gamehost grade --config="week 1/a.conf"
    assert_contains "$(<"week 1/marks.csv")" ann,1,1,passed
}

@test "a byte-order mark, CRLF, indents, quotes, comments and no last newline change nothing" {
    printf '\xEF\xBB\xBFtests=checks\r\n  Exec = "echo hello"  # it'\''s free\r\n\r\n\tignore: case' \
        >"week 1/a.conf"
    replay
    assert_status 0
}

@test "a value is never cut: not when it is long, nor at a semicolon, nor at a # in quotes" {
    local long
    long=$(printf 'x%.0s' {1..5000})
    transcript "week 1/checks/a.transcript" "| $long" '| a # b #3' '! exit 0'
    config "# $long" "exec = sh -c 'echo $long ; echo \"\$@\"' sh 'a # b' #3" 'tests = checks'
    replay
    assert_status 0
}

@test "a mistake is named with its line" {
    assert_refused "2: 'timeuot' is no option" '# first' 'timeuot = 3'
    assert_contains "$stderr" "did you mean 'timeout'?"
    assert_refused "1: '--timeout' is no option" '--timeout = 3'
    assert_contains "$stderr" "did you mean 'timeout'?"
    assert_refused "1: timeout: expected a number of seconds" 'timeout = soon' 'no sign'
    assert_refused "2: expected NAME = VALUE on one line" 'exec = echo' '  hello' 'timeout = soon'
    assert_refused "1: update: expected yes or no, not 'maybe'" 'update = maybe'
    assert_refused "1: tests: the value is empty" 'tests ='
    assert_refused "2: this file has no sections" '[grade]' 'jobs = 1'
    assert_refused "1: 'config' is no option" 'config = other.conf'
    assert_refused "1: save the file as UTF-8" $'# old\rexec = true\r'
    iconv -t UTF-16 <<<'jobs = 1' >"week 1/a.conf"
    replay
    assert_contains "$stderr" "a.conf:1: save the file as UTF-8"
    rm "week 1/a.conf"
    replay
    assert_contains "$stderr" "a.conf: No such file"
}

@test "a value that is not in UTF-8 gets a warning, and a comment none" {
    config $'# f\xfcr' 'tests = checks' $'exec = echo Gr\xfc\xdf'
    replay
    assert_equal "$stderr" \
        "gamehost: warning: week 1/a.conf:3: this line is not in UTF-8; save the file as that"
}

@test "no file is read unless it is named" {
    echo 'exec = touch ran' | tee assignment.conf >"week 1/checks/assignment.conf"
    run -2 gamehost replay "week 1/checks"
    [[ ! -e ran ]]
}

@test "a line may start with a semicolon, and a heading with nothing under it is harmless" {
    config '; old = style' '[]' 'tests = checks' 'exec = echo Hello' '[notes] none: yet'
    replay
    assert_status 0
}

@test "every option of record, replay and grade is a name that the file may hold" {
    local name names
    names=$(for name in record replay grade; do gamehost "$name" --help; done |
        sed -nE 's/^  (-., )?--([a-z-]+).*/\2/p' | grep -vxE 'config|help|version' | sort -u)
    assert_contains "$names" max-memory
    for name in $names; do
        config "$name = no"
        [[ $(gamehost record --config="week 1/a.conf" 2>&1) != *"is no option"* ]] || fail "$name"
    done
}
