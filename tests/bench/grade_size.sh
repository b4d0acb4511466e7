#!/usr/bin/env bash
# grade on 50 and on 500 submissions, in the sandbox, with the CSV and all pages written.
set -euo pipefail
# shellcheck source=measure.bash
source "$SRCDIR/tests/bench/measure.bash"
[[ -x /usr/bin/time ]] || { echo "this benchmark needs GNU time" >&2 && exit 1; }

transcripts=20
cc -O2 -D_GNU_SOURCE -pthread -o adder "$SRCDIR/tests/fixtures/programs/adder.c"
mkdir checks
for ((i = 1; i <= transcripts; i++)); do
    seq $i $((i + 3)) | ./gamehost record --exec=./adder --eof "checks/$i.transcript" >/dev/null 2>&1
done

# Every other submission fails every transcript, so that the page has diffs to hold.
enrol() {
    local habits=(correct subtracts)
    for ((i = 0; i < $1; i++)); do
        mkdir -p "class$1/$i"
        ln adder "class$1/$i/source"
        echo "${habits[i % 2]}" >"class$1/$i/habit"
    done
}

# Leaves in ./usage the seconds, and the peak memory of the largest process in KiB.
grade() {
    /usr/bin/time --format='%e %M' --output=usage ./gamehost grade --submissions="class$1" \
        --build='cp source main' --exec=./main --csv=marks.csv --html=marks.html \
        --feedback=pages checks >table
    grep -q "^$1 graded, $(($1 / 2)) with full marks" table
}

enrol 50
enrol 500
# The small class is marked before and after the large one, so that a drift falls on both.
grade 50
read -r before small_memory <usage
grade 500
read -r large large_memory <usage
grade 50
read -r after _ <usage
report "Seconds for 50 submissions on $transcripts transcripts" "($before + $after) / 2"
report "Seconds for 500" "$large"
report "Time for 500 against 50" "$large / (($before + $after) / 2)" '<= 11'
report "Peak MiB for 50" "$small_memory / 1024"
report "Peak MiB for 500" "$large_memory / 1024"
