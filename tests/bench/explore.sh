#!/usr/bin/env bash
# grade --explore on four exercises with planted faults: how many it exposes, and at what cost.
set -euo pipefail
# shellcheck source=measure.bash
source "$SRCDIR/tests/bench/measure.bash"
exercises=$SRCDIR/tests/fixtures/exercises
cp "$exercises/menu.txt" .

# Builds the reference, and records a test for each of the handout's examples.
set_up() {
    local fields given=() count=0
    mkdir -p "$1/checks"
    cc -O1 -o "$1/reference" "$exercises/$1.c"
    [[ $1 != till ]] || given=(--given=menu.txt)
    while IFS='|' read -ra fields; do
        count=$((count + 1))
        # shellcheck disable=SC2086 # the arguments are words
        printf '%s\n' "${fields[@]:2}" | ./gamehost record --exec="$1/reference" --seed=1 \
            "${given[@]}" "$1/checks/$count.transcript" -- ${fields[1]:-} >/dev/null 2>&1
    done < <(grep "^$1|" "$exercises/examples.txt")
}

# Builds each variant, as GROUP-NAME.
enrol() {
    local exercise group name script
    while read -r exercise group name script; do
        mkdir -p "$exercise/class/$group-$name"
        sed "$script" "$exercises/$exercise.c" >main.c
        ! cmp -s main.c "$exercises/$exercise.c" || { echo "$name changes nothing" >&2 && exit 1; }
        cc -w -O1 -o "$exercise/class/$group-$name/main" main.c
    done < <(grep '^[a-z]' "$exercises/variants.txt")
}

grade=("$BUILDDIR/gamehost" grade --exec=./main '--ignore=case,space,blank-lines,exit-status')
for exercise in guess cipher till bank; do set_up $exercise; done
enrol
for exercise in guess cipher till bank; do
    env -C $exercise "${grade[@]}" --submissions=class --reference=./reference --explore=found \
        checks >$exercise/summary
    grep -qE '^([0-9]+) graded, \1 with full marks' $exercise/summary ||
        { cat $exercise/summary && exit 1; }
    # A line for each program that each finding names.
    sed -n 's/^# fails: .*: //p' $exercise/found/* | tr -d , | xargs -n 1 | sed "s|^|$exercise/class/|"
done >named

count() {
    grep -c -- "/$1-" || true
}

for group in before after; do
    planted=$(printf '%s\n' ./*/class/* | count $group)
    exposed=$(sort -u named | count $group)
    report "Share exposed of the $planted faults planted $group the search" "$exposed / $planted" '>= 0.9'
    report "Findings that name each of those $exposed, on average" "$(count $group <named) / $exposed" '<= 2'
done
report "Findings in all, for each fault exposed" "$(printf '%s\n' ./*/found/* | wc -l) / $(sort -u named | wc -l)" '<= 2'
report "Right programs blamed, of $(printf '%s\n' ./*/class/* | count right)" "$(sort -u named | count right)" '== 0'
printf '%s\n' ./*/class/{before,after}-* | cut -c 3- | grep -vxFf named | sed 's/^/Not exposed: /' || true
[[ ${COUNTS_ONLY:-} == '' ]] || exit 0

# One half of the faults makes a class large enough to time.
rm -r bank/class/after-*

# As many plays as the search makes: each variation on each submission, and on the reference. What
# shrinking adds counts against the search.
cd bank
mkdir ../many
for ((i = 0; i < 150; i++)); do cat checks/* >../many/$i.transcript; done
cp -R class ../with-reference
mkdir ../with-reference/reference
cp ./reference ../with-reference/reference/main
explore="${grade[*]} --reference=./reference --explore=found checks"
measure 1 1 "$explore --submissions=class" "${grade[*]} --submissions=../with-reference ../many"
report "Seconds to explore $(find class -name main | wc -l) submissions" "${seconds[0]}"
report "Time against the replay of as many plays" "${seconds[0]} / ${seconds[1]}" '<= 1.3'

mkdir ../small ../large
for submission in $(printf '%s\n' class/* | sed -n '1~4p'); do
    cp -R "$submission" ../small
    for ((i = 0; i < 10; i++)); do cp -R "$submission" "../large/${submission##*/}-$i"; done
done
measure 1 1 "$explore --tries=100 --submissions=../small" "$explore --tries=100 --submissions=../large"
report "Time for ten times the class" "${seconds[1]} / ${seconds[0]}" '<= 11'
