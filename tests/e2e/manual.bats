#!/usr/bin/env bats
# The man pages and the bash completion, against what each --help prints.

load common

setup() {
    common_setup
    # shellcheck source=/dev/null
    source "$SRCDIR/src/cli/completion.bash"
    # The tests loop over what these two find, and must not pass for want of it.
    assert_equal "$(commands | sort | xargs)" "autoplay grade new record replay validate"
    assert_contains "$(options_of replay)" --update
}

commands() {
    gamehost --help | awk '/^Commands/ { listing = 1; next } !NF { listing = 0 } listing { print $1 }'
}

options_of() {
    gamehost "$@" --help | sed -n '/^Options:/,$p' | cut -c 1-30 | grep -oE -- '--[a-z-]+' | sort -u
}

MAN=$SRCDIR/docs/man

# The options that head an entry in that section of that man page.
documented_in() {
    sed -n "/^\.SH $1\$/,/^\.SH/p" "$MAN/$2" | sed -n '/^\.TP/{n;s/\\-/-/g;p}' |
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

@test "each command has a man page with every one of its options, and no other" {
    local command common
    common=$(documented_in 'COMMON OPTIONS' gamehost.1)
    assert_contains "$common" --help
    for command in '' $(commands); do
        assert_contains "$(<"$MAN/gamehost.1")" "${command:+gamehost\\-$command (1)}"
        assert_equal "$(sort -u <(documented_in OPTIONS "gamehost${command:+-$command}.1") - <<<"$common")" \
            "$(sort -u <(options_of ${command:+"$command"}) - <<<"$common")"
    done
}

@test "the man pages format without a warning" {
    needs man
    run --separate-stderr env MANWIDTH=80 man --warnings=w --local-file "$MAN"/*.1
    assert_contains "$output" "--max-output=SIZE"
    # shellcheck disable=SC2154 # bats sets it
    assert_equal "$stderr" ""
}

@test "completion offers every command, and every option of each" {
    local command
    assert_equal "$(offers '')" "$(commands)"
    for command in '' $(commands); do
        assert_contains "$(options_of ${command:+"$command"})" --help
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
    assert_equal "$(offers replay --ignore = case,bl)" case,blank-lines
    assert_equal "$(offers replay fir)" "first one.transcript"
    assert_equal "$(offers new --dir = f)" folder
    assert_equal "$(offers --seed = f)" ""
}

@test "completion offers only values that the options take" {
    local command option value tried=
    for command in $(commands); do
        while read -r option _; do
            for value in $(_gamehost_choices "$(_gamehost_options "$GAMEHOST" "$command" |
                sed -n "s/^$option //p")"); do
                gamehost "$command" "${option%%=*}=$value" --version
                tried+=" $command${option%%=*}=$value"
            done
        done < <(_gamehost_options "$GAMEHOST" "$command" | grep -E '^[^ ]+=.* (or|and) ')
    done
    assert_contains "$tried" " replay--format=junit"
    assert_contains "$tried" " new--lang=c++"
}
