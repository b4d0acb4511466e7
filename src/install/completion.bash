# Bash completion for gamehost. Commands, options and games come from the program itself.
# shellcheck shell=bash

# Offers those lines of standard input that start with the word being typed.
_gamehost_offer() {
    local candidate
    while IFS= read -r candidate; do
        [[ $candidate == "$1"* ]] && COMPREPLY+=("$candidate")
    done
}

# Takes compgen's -f or -d, and the word.
_gamehost_offer_paths() {
    compopt -o filenames 2>/dev/null
    _gamehost_offer "" < <(compgen "$1" -- "$2")
}

_gamehost_offer_games() {
    _gamehost_offer "$2" < <("$1" --list 2>/dev/null | cut -d ' ' -f 1)
    ((${#COMPREPLY[@]} > 0)) || _gamehost_offer_paths -f "$2"
}

# Takes the program, an option as --help shows it (--seed=N), and the word.
_gamehost_offer_value() {
    case $2 in
    --game=*) _gamehost_offer_games "$1" "$3" ;;
    --color=*) _gamehost_offer "$3" < <(printf '%s\n' auto always never) ;;
    --format=*) _gamehost_offer "$3" < <(printf '%s\n' text tap junit gradescope) ;;
    --ignore=*) _gamehost_offer "$3" < <(printf '%s\n' trailing-space space blank-lines case) ;;
    *=DIR) _gamehost_offer_paths -d "$3" ;;
    *=FILE | *=COMMAND) _gamehost_offer_paths -f "$3" ;;
    esac
}

# Prints the options of a --help, one a line, each with the name of its value.
_gamehost_options() {
    "$@" --help 2>/dev/null | sed -nE 's/^  (-[a-z], )?(--[a-z0-9-]+(=[^ ]+)?).*/\2/p'
}

_gamehost() {
    local program=${1/#\~\//$HOME/} word=$2 previous=$3 asked=() options option
    COMPREPLY=()
    local commands
    commands=$("$program" --help 2>/dev/null | sed -nE '/^Commands/,/^$/s/^  ([a-z]+) .*/\1/p')
    if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
        asked=("${COMP_WORDS[1]}")
    elif [[ $COMP_LINE =~ \ --game[=\ ]([[:alnum:]_-]+)\  ]]; then
        asked=("--game=${BASH_REMATCH[1]}")
    fi
    options=$(_gamehost_options "$program" "${asked[@]}")

    # Bash makes three words of --name=value.
    [[ $word == = ]] && word=
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    while IFS= read -r option; do
        if [[ $option == "$previous="* ]]; then
            _gamehost_offer_value "$program" "$option" "$word"
            return 0
        fi
    done <<<"$options"

    if [[ $word == -* ]]; then
        _gamehost_offer "$word" < <(grep -oE '^[^=]+=?' <<<"$options" | sort -u)
        [[ ${COMPREPLY[*]} == *= ]] && compopt -o nospace 2>/dev/null
    elif ((COMP_CWORD == 1)); then
        _gamehost_offer "$word" <<<"$commands"
    elif [[ ${asked[0]-} == validate ]]; then
        _gamehost_offer_games "$program" "$word"
    elif [[ ${asked[0]-} == replay || ${asked[0]-} == grade ]]; then
        _gamehost_offer_paths -f "$word"
    fi
    return 0
}

complete -F _gamehost gamehost
