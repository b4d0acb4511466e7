#!/usr/bin/env bash
# grade on a class of different C++ programs: the first marking, against the same builds and bare
# runs under xargs -P; and marking again from the cache. STUDENTS=10 gives a quick try.
set -euo pipefail
# shellcheck source=measure.bash
source "$SRCDIR/tests/bench/measure.bash"
PATH=/usr/bin:/bin # With no compiler cache in it.

students=${STUDENTS:-100}
transcripts=20

# write_program NUMBER LABEL
write_program() {
    cat <<END
#include <iostream>
#include <string>
#include <vector>

int main()
{
    std::vector<long> numbers_$1;
    numbers_$1.reserve($1);
    for (std::string line; std::cout << "Number: " && std::getline(std::cin, line);) {
        numbers_$1.push_back(std::stol(line));
        long sum = 0;
        for (long number : numbers_$1) sum += number;
        std::cout << "$2 " << sum << "\n";
    }
}
END
}

# Of every five students, one words the answer otherwise and one uses no capital.
labels=(Sum: Sum: Total: Sum: sum:)
for ((i = 0; i < students; i++)); do
    folder=$(printf class/%03d $i)
    mkdir -p "$folder"
    write_program $i "${labels[i % 5]}" >"$folder/main.cpp"
done
mkdir checks inputs built
g++ -o reference class/000/main.cpp
for ((i = 1; i <= transcripts; i++)); do
    seq $i $((i + 3)) | tee inputs/$i |
        ./gamehost record --exec=./reference --eof "checks/$i.transcript" >/dev/null 2>&1
done

grade=(./gamehost grade --submissions=class '--build=g++ -o main main.cpp' --exec=./main
    --cache=cache --csv=marks.csv checks)

# Each takes the half of the class, 1 or 2.
run_bare() {
    # shellcheck disable=SC2016 # for the inner shell
    seq -f %03g $((($1 - 1) * students / 2)) $(($1 * students / 2 - 1)) |
        xargs -P "$(nproc)" -n 1 sh -ec 'g++ -o built/$0 class/$0/main.cpp
            for input in inputs/*; do built/$0 <$input >/dev/null; done'
}
run_grade() {
    "${grade[@]}" --shard="$1/2" >/dev/null
}

# The two take turns, so that a drift falls on both alike.
declare -A total=([bare]=0 [grade]=0) cpu=([bare]=0 [grade]=0)
TIMEFORMAT='%R %U+%S'
for turn in 'bare 1' 'grade 1' 'grade 2' 'bare 2'; do
    read -r who half <<<"$turn"
    { time "run_$who" "$half" 2>&3; } 3>&2 2>usage
    read -r elapsed used <usage
    total[$who]=$(calculate "${total[$who]} + $elapsed")
    cpu[$who]=$(calculate "${cpu[$who]} + $used")
done

"${grade[@]}" --wordings=wordings 2>/dev/null | grep -q ", $((students * 3 / 5)) with full marks"
sed -i 's/^undecided/accept/' wordings
"${grade[@]}" --wordings=wordings | grep -q ", $students with full marks"
measure 3 3 "${grade[*]@Q} --ignore=case" "${grade[*]@Q} --wordings=wordings"

report "Seconds for $students builds and their bare runs under xargs -P" "${total[bare]}"
report "Seconds for the first marking" "${total[grade]}"
report "First marking against xargs -P" "${total[grade]} / ${total[bare]}" '<= 1.25'
report "The same in CPU time" "${cpu[grade]} / ${cpu[bare]}"
report "Times faster from the cache, with a new --ignore" "${total[grade]} / ${seconds[0]}" '>= 20'
report "Times faster from the cache, with new wordings" "${total[grade]} / ${seconds[1]}" '>= 20'
