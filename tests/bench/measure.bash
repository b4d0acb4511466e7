# What the host's benchmarks share. They run in a scratch folder, which goes when they end.

for tool in hyperfine jq; do
    command -v $tool >/dev/null || { echo "make bench needs $tool" >&2 && exit 1; }
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit 1
ln -s "$BUILDDIR/gamehost" "$BUILDDIR/lightsout" "$BUILDDIR/plugins" .

# measure ROUNDS RUNS COMMAND...: sets `seconds` to each command's median time. The commands take
# turns, so that a busy spell on the machine falls on all of them alike.
measure() {
    local round
    rm -f round.*
    for ((round = 0; round < $1; round++)); do
        hyperfine --shell=none --style=none --warmup=$((round == 0)) --runs="$2" \
            --export-json "round.$round" "${@:3}" 2>hyperfine.log || { cat hyperfine.log && exit 1; }
    done
    # shellcheck disable=SC2034 # the callers read it
    mapfile -t seconds < <(jq -s 'map(.results | map(.times)) | transpose[] | add | sort | .[length / 2 | floor]' round.*)
}

calculate() {
    awk "BEGIN { printf \"%.6g\", $1 }"
}

# report MEASURE EXPRESSION [COMPARISON]: a line of the table, such as `report name 3/2 '<= 2'`.
report() {
    awk "BEGIN {
        value = $2
        verdict = \"${3:-}\" == \"\" ? \"\" : \"  target ${3:-}: \" ((value ${3:-}) ? \"met\" : \"MISSED\")
        printf \"%-62s %9.2f%s\n\", \"$1\", value, verdict
    }"
}
