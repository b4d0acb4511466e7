# Bash completion for gamehost. Commands, options, their values and games all come from the
# program itself, so a new one needs no change here.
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

# Prints the words of an option's help that starts with a list, as "auto, always or never" does.
# The list may also follow "of" or a colon.
_gamehost_choices() {
    local word='[a-z][a-z+-]*'
    [[ $1 =~ (^|^of |: )(($word, )*$word,? (or|and) $word)($|[\;.]| \() ]] || return 0
    tr -s ', ' '\n' <<<"${BASH_REMATCH[2]}" | grep -vxE 'or|and'
}

# Takes the program, an option as --help shows it (--seed=N), its help, and the word.
_gamehost_offer_value() {
    local listed=
    [[ $2 == *=LIST && $4 == *,* ]] && listed=${4%,*},
    case $2 in
    --game=*) _gamehost_offer_games "$1" "$4" ;;
    *=DIR) _gamehost_offer_paths -d "$4" ;;
    *=FILE | *=PATH | *=SAMPLE | *=COMMAND) _gamehost_offer_paths -f "$4" ;;
    *) _gamehost_offer "$4" < <(_gamehost_choices "$3" | sed "s/^/${listed//[^a-z,-]/}/") ;;
    esac
}

# Prints the options of a --help, one a line: the name with that of its value, then the help.
_gamehost_options() {
    "$@" --help 2>/dev/null | sed -zE 's/\n {8,}/ /g' |
        sed -nE 's/^  (-[a-z], )?(--[a-z0-9-]+(=[^ ]+)?) */\2 /p'
}

_gamehost() {
    local program=${1/#\~\//$HOME/} word=$2 previous=$3 asked=() options option help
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
    while read -r option help; do
        if [[ $option == "$previous="* ]]; then
            _gamehost_offer_value "$program" "$option" "$help" "$word"
            return 0
        fi
    done <<<"$options"

    if [[ $word == -* ]]; then
        _gamehost_offer "$word" < <(grep -oE '^[^= ]+=?' <<<"$options" | sort -u)
        [[ ${COMPREPLY[*]} == *= ]] && compopt -o nospace 2>/dev/null
    elif ((COMP_CWORD == 1)); then
        _gamehost_offer "$word" <<<"$commands"
    elif [[ ${asked[0]-} == validate ]]; then
        _gamehost_offer_games "$program" "$word"
    elif [[ ${asked[0]-} == @(record|replay|grade) ]]; then
        _gamehost_offer_paths -f "$word"
    fi
    return 0
}

complete -F _gamehost gamehost
