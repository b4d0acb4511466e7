#!/usr/bin/env bats
# The man page and the bash completion, against what each --help prints.

load common

setup() {
    common_setup
    # shellcheck source=/dev/null
    source "$SRCDIR/src/install/completion.bash"
}

commands() {
    gamehost --help | awk '/^Commands/ { listing = 1; next } !NF { listing = 0 } listing { print $1 }'
}

options_of() {
    gamehost "$@" --help | sed -n '/^Options:/,$p' | cut -c 1-30 | grep -oE -- '--[a-z-]+' | sort -u
}

# The options that head an entry in that section of the man page.
documented_in() {
    sed -n "/^\.SH $1\$/,/^\.SH/p" "$SRCDIR/docs/gamehost.1" | sed -n '/^\.TP/{n;s/\\-/-/g;p}' |
        grep -oE -- '--[a-z-]+' | sort -u
}

# Prints what Tab offers after these words, split as bash splits them.
offers() {
    COMP_WORDS=("$GAMEHOST" "$@") COMP_CWORD=$# COMP_LINE="gamehost $*"
    COMP_LINE=${COMP_LINE// = /=}
    local word=${COMP_WORDS[-1]} previous=${COMP_WORDS[-2]}
    # Straight after an equals sign, that sign is the last word, but the word to complete is empty.
    [[ $word != = ]] || word=
    _gamehost "$GAMEHOST" "$word" "$previous" || true
    printf '%s\n' "${COMPREPLY[@]}"
}

@test "the man page has every option of every command, and no other" {
    local command section common
    common=$(documented_in 'COMMON OPTIONS')
    assert_contains "$(commands | xargs)" "replay grade"
    for command in '' $(commands); do
        section=${command:-playing}
        assert_equal "$(sort -u <(documented_in "${section^^}") - <<<"$common")" \
            "$(sort -u <(options_of ${command:+"$command"}) - <<<"$common")"
    done
}

@test "the man page formats without a warning" {
    run --separate-stderr env MANWIDTH=80 man --warnings=w --local-file "$SRCDIR/docs/gamehost.1"
    assert_contains "$output" "--max-output=SIZE"
    # shellcheck disable=SC2154 # bats sets it
    assert_equal "$stderr" ""
}

@test "completion offers every command, and every option of each" {
    local command
    assert_equal "$(offers '')" "$(commands)"
    for command in '' $(commands); do
        assert_equal "$(offers ${command:+"$command"} -- | tr -d = | sort)" \
            "$(options_of ${command:+"$command"})"
    done
}

@test "completion offers games, a game's own options, values and files" {
    mkdir folder
    touch "first one.transcript"
    assert_equal "$(offers --game = mine)" mines
    assert_equal "$(offers --game lightso)" lightsout
    assert_equal "$(offers validate memor)" memory
    assert_equal "$(offers --game = mines --lev)" --level=
    assert_equal "$(offers --color = | xargs)" "auto always never"
    assert_equal "$(offers replay --format = j)" junit
    assert_equal "$(offers replay fir)" "first one.transcript"
    assert_equal "$(offers new --dir = f)" folder
    assert_equal "$(offers --seed = f)" ""
}

@test "completion offers only values that the options take" {
    local option value
    for option in --color --format --ignore; do
        for value in $(offers replay $option =); do
            gamehost replay "$option=$value" --version
        done
    done
}
