# What the tests of pinning share.

# Prints on one line what a command prints under a format and a seed. Headers may follow.
printed() {
    printf '%s\n' "gamehost transcript $1" "seed: $2" "${@:4}" '' '! exit 0' >printed.transcript
    gamehost replay --update --exec="$3" printed.transcript >&2 &&
        sed -n 's/^| //p' printed.transcript | paste -sd ' '
}

# A command prints the same words again under one seed, and none of them under another.
assert_follows_seed() {
    local first other
    read -ra first <<<"$(printed 2 5 "$1")"
    assert_equal "${#first[@]} words" "$2 words"
    assert_passes --exec="$1" printed.transcript
    read -ra other <<<"$(printed 2 6 "$1")"
    assert_equal "${#other[@]} words" "$2 words"
    for word in "${!first[@]}"; do
        [[ ${first[word]} != "${other[word]}" ]] || fail "word $word is ${first[word]} for any seed"
    done
}
