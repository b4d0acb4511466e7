#!/usr/bin/env bash
# Replay against its peers, and how it scales. docs/performance.md explains each line.
set -euo pipefail
# shellcheck source=measure.bash
source "$(dirname "$0")/measure.bash"

CASES=20000
SAMPLE=300

make_cases() {
    mkdir "$1"
    "$BUILDDIR/tests/bench/make_cases.bench" "$@"
}

write_peers() {
    local file name
    cat >loop.sh <<'END'
for file in pairs/*.in; do
    read -r number <"${file%.in}.args"
    ./lightsout "$number" <"$file" | diff - "${file%.in}.out" || exit 1
done
END
    mkdir cram
    for file in pairs/*.in; do
        name=$PWD/${file%.in}
        echo "@test '$file' { $PWD/lightsout $(<"$name.args") <$name.in | diff - $name.out; }"
        {
            echo "  \$ $PWD/lightsout $(<"$name.args") <$name.in; echo"
            awk '{ print "  " $0 }' "$name.out"
        } >"cram/${file#*/}.t"
    done >sample.bats
}

against_peer() {
    if command -v "$1" >/dev/null; then
        measure 3 1 './gamehost replay -j1 cases' "$*"
        report "cases a second, against ${label:-$1}" \
            "($CASES / ${seconds[0]}) / ($SAMPLE / ${seconds[1]})" "${target:-}"
    else
        echo "$1 is not installed, so it is not measured"
    fi
}

make_cases cases $CASES 5
make_cases pairs $SAMPLE 5 pairs
write_peers

label='a shell loop' target='>= 100' against_peer sh loop.sh
against_peer cram3 cram
against_peer bats sample.bats

# The names are listed beforehand, so that cat is charged for nothing but reading.
printf '%s\n' cases/* >names
measure 15 1 './gamehost replay -j1 cases' './gamehost replay -j2 cases' 'xargs -a names cat'
report 'cases a second at -j1' "$CASES / ${seconds[0]}"
report 'time, against cat on the same files' "${seconds[0]} / ${seconds[2]}" '<= 2'
report 'speed of -j2, against -j1' "${seconds[0]} / ${seconds[1]}" '>= 1.6'

make_cases more $((10 * CASES)) 5
make_cases long 1 50000
make_cases longer 1 500000
measure 9 1 './gamehost replay -j1 '{cases,more,long,longer}
report 'time for ten times the transcripts' "${seconds[1]} / ${seconds[0]}" '<= 11'
report 'time for ten times the turns in one' "${seconds[3]} / ${seconds[2]}" '<= 11'

# GNU time gives the largest of the three processes, and they share most of their pages.
command time -f %M -o peak ./gamehost replay -j2 more >/dev/null
report "peak MiB of the largest process, on $((10 * CASES)) transcripts" "$(<peak) / 1024"
report 'at most, for the parent and two workers' "3 * $(<peak) / 1024" '< 64'
