#!/usr/bin/env bats
# gamehost grade: verdicts, points, reports, shards and refusals.
# shellcheck disable=SC2154 # run sets $stderr

load common
load programs
load class

setup_file() {
    build_adder
}

setup() {
    class_setup
}

check_verdicts() {
    enrol correct crashes eats-memory fails floods forks ignores-end leaves-children no-space subtracts
    mkdir class/empty
    run grade "$@" --timeout=60 --max-output=64K --max-memory=300M --csv=marks.csv --html=marks.html
    assert_status 0
    assert_equal "$(cat marks.csv)" "submission,passed,total,checks/adds.transcript
correct,1,1,passed
crashes,0,1,crashed
eats-memory,0,1,crashed
empty,0,1,not-built
fails,0,1,wrong-exit
floods,0,1,too-much-output
forks,0,1,crashed
ignores-end,0,1,too-much-output
leaves-children,1,1,passed
no-space,0,1,white-space
subtracts,0,1,wrong-output"
    assert_contains "$(cat marks.html)" "crashed (Segmentation fault)"
    assert_contains "$(cat marks.html)" "more than 300 MiB of memory (--max-memory)"
    assert_contains "$(cat marks.html)" "more than 256 processes"
    assert_nothing_left
}

@test "each fault costs only its own mark, and leaves nothing behind" {
    check_verdicts
}

@test "the verdicts are the same with --no-sandbox, and without workers" {
    check_verdicts --no-sandbox --in-process
}

@test "a program and a build that hang are timed out" {
    enrol hangs
    run grade --timeout=0.3 --csv=-
    assert_equal "${lines[1]}" hangs,0,1,timed-out
    run grade --build="sh -c 'yes 1 | ./$NAME'" --build-timeout=0.3 --format=tap
    assert_contains "$output" "# the build timed out after 0.3 s (--build-timeout)"
    assert_nothing_left
}

@test "memory is counted over a program's children" {
    enrol_script parent <<<"./child eats-memory <<END
1
END"
    cp "$ADDER" class/parent/child
    run grade --timeout=60 --max-memory=50M --format=tap
    assert_contains "$output" "more than 50 MiB of memory"
}

@test "a file cannot grow past the limit, and one that is past it is not copied" {
    enrol_script grows <<<'exec truncate -s 257M huge'
    enrol bloated
    truncate -s 257M class/bloated/huge
    run grade --format=tap
    assert_status 0
    assert_contains "$output" "# cannot copy ./huge: File too large"
    assert_contains "$output" "the program crashed (File size limit exceeded)"
}

@test "a file that is no program is not built, with --no-sandbox" {
    enrol no-rights no-program
    chmod -x "class/no-rights/$NAME"
    echo 'no program' >"class/no-program/$NAME"
    run --separate-stderr grade --no-sandbox --csv=-
    assert_status 0
    assert_equal "${lines[*]:1}" "no-program,0,1,not-built no-rights,0,1,not-built"
}

@test "a status that looks like a signal's passes where the transcript expects it" {
    transcript checks/adds.transcript '! exit 139'
    enrol_script odd <<<'exit 139'
    run --separate-stderr grade --csv=-
    assert_equal "${lines[1]}" odd,1,1,passed
}

@test "points are summed, over the transcripts of one file and over pairs too" {
    enrol correct subtracts
    transcript a 'points: 0.1' '? Number: $' '! waiting'
    transcript b 'points: 0.2' '? Number: $' '> 0' '| Sum: 0' '? Number: $' '! waiting'
    cat a b >checks/both.transcript
    echo 5 >checks/pair.in
    "$ADDER" <checks/pair.in >checks/pair.out
    run grade --csv=marks.csv
    assert_equal "$output" "\
submission      points  verdicts
correct        2.3/2.3  passed
subtracts      0.3/2.3  2 wrong-output
2 graded, 1 with full marks, mean 1.30 of 2.3"
    assert_equal "$(cat marks.csv)" "\
submission,passed,total,checks/adds.transcript,checks/both.transcript,checks/both.transcript:5,checks/pair.in
correct,2.3,2.3,passed,passed,passed,passed
subtracts,0.3,2.3,wrong-output,passed,passed,wrong-output"
}

@test "the build runs in a copy, and its errors are on the page" {
    mkdir class/{good,bad}
    cp "$PROGRAMS/adder.c" class/good/main.c
    echo 'int main(void) { return undeclared; }' >class/bad/main.c
    chmod -R a-w class/good
    before=$(find class -printf '%p %m %s %T@\n')
    run grade --build="cc -D_GNU_SOURCE -pthread -o $NAME main.c" --html=marks.html --csv=-
    assert_equal "$(find class -printf '%p %m %s %T@\n')" "$before"
    chmod -R u+w class
    assert_status 0
    assert_equal "${lines[*]:1}" "bad,0,1,not-built good,1,1,passed"
    assert_contains "$(cat marks.html)" "the build exited with status 1"
    assert_contains "$(cat marks.html)" "main.c:1:25: error:"
}

@test "--windows gives the headers, and a build that lacks them names it" {
    mkdir class/windows
    printf '#include <Windows.h>\n#include "conio.h"\nint main(void) { Sleep(0); }\n' >class/windows/main.c
    transcript_2 checks/adds.transcript '! exit 0'
    run --separate-stderr grade --build="cc -o $NAME main.c" --csv=-
    assert_equal "${lines[1]}" windows,0,1,not-built
    assert_contains "$stderr" "--windows gives stand-ins"
    assert_contains "$(grade --build="cc -o $NAME main.c" --csv=- --windows)" windows,1,1,passed
}

@test "a build that fails for everyone points at the command" {
    enrol a b
    run --separate-stderr grade --build='cat *.c'
    assert_status 0
    assert_contains "$stderr" "no submission was built; for the first: cat: '*.c'"
    assert_contains "$stderr" "a command is not run by a shell"
}

@test "programs are pinned in the sandbox, unless --no-pin" {
    transcript checks/adds.transcript 'seed: 5' '| 946684805' '! exit 0'
    enrol_script clock <<<'date +%s'
    assert_contains "$(grade --csv=-)" clock,1,1,passed
    assert_contains "$(grade --csv=- --no-pin)" clock,0,1,wrong-output
}

@test "a JVM is told its limit" {
    needs javac
    mkdir class/heap
    echo 'public class Heap { public static void main(String[] arguments) {
        System.out.println(Runtime.getRuntime().maxMemory() < 400 << 20); } }' >class/heap/Heap.java
    transcript_2 checks/adds.transcript '| true' '! exit 0'
    run grade --build='javac Heap.java' --exec='java Heap' --max-memory=400M --csv=-
    assert_contains "$output" heap,1,1,passed
}

@test "Python and Java run in the sandbox" {
    needs python3
    needs java
    enrol_script python <<<'exec python3 adder.py readline'
    enrol_script java <<<'exec java -XX:TieredStopAtLevel=1 Adder.java'
    cp "$PROGRAMS/adder.py" class/python
    cp "$PROGRAMS/Adder.java" class/java
    run grade --timeout=100 --csv=-
    assert_equal "${lines[*]:1}" "java,1,1,passed python,1,1,passed"
}

@test "a weaker check and a static binary are announced, by name" {
    enrol never-blocks static
    cc -D_GNU_SOURCE -static -pthread -o "class/static/$NAME" "$PROGRAMS/adder.c"
    run --separate-stderr grade --html=marks.html
    assert_contains "$stderr" "warning: never-blocks: checks/adds.transcript:1: cannot tell when"
    assert_contains "$stderr" "warning: static: ./$NAME is a static binary"
    assert_equal "$(grep -c Warning: marks.html)" 2
}

@test "names and output stay text" {
    needs xmllint
    for folder in '=1+1' ' @x' '-2' 'a,"b"' 'a;+b' '<img src=x>' $'\e[2Jtwo\nlines' $'\xff'; do
        enrol_script "$folder" <<<"printf '</pre><script>\\033[2J'; echo '<b>' >&2"
    done
    run grade --csv=marks.csv --html=marks.html
    assert_status 0
    assert_lacks "$output$(cat marks.csv marks.html)" $'\e'
    assert_equal "$(tail -n +2 marks.csv | sed 's/,0,1,wrong-output$//')" "$(
        cat <<'END'
\x1b[2Jtwo\x0alines
"' @x"
'-2
"<img src=x>"
'=1+1
"a,""b"""
"a;'+b"
\xff
END
    )"
    iconv -f UTF-8 -t UTF-8 marks.html >/dev/null
    assert_equal "$(xmllint --html --xpath 'count(//img | //script | //b)' marks.html)" 0
    assert_contains "$(xmllint --html --xpath 'string(//pre)' marks.html)" '</pre><script>\x1b[2J'
}

@test "the page needs no other file, and each of its links leads somewhere" {
    needs xmllint
    enrol correct subtracts
    mkdir class/empty
    grade --html=marks.html
    assert_equal "$(xmllint --html --xpath 'count(//*[@src] | //link)' marks.html)" 0
    assert_equal "$(grep -o 'href="[^"]*"' marks.html | cut -c 8- | sort -u)" \
        "$(grep -o ' id="[^"]*"' marks.html | cut -c 6- | sort)"
    assert_contains "$(xmllint --html --xpath 'string(/)' marks.html)" $'-| Sum: 2\n+| Sum: -2'
}

@test "TAP, JUnit and Gradescope give one test for each submission and transcript" {
    needs xmllint jq
    enrol correct subtracts
    mkdir class/empty
    run grade --format=tap
    assert_status 0
    assert_contains "$output" "ok 1 - correct: checks/adds.transcript: what every adder prints"
    assert_equal "${lines[-1]}" 1..3
    grade --format=junit >marks.xml
    assert_equal "$(xmllint --xpath 'string(//failure/@type)' marks.xml)" not-built
    assert_equal "$(grade --format=gradescope --shard=1/3 | jq .score)" 1
    run grade --format=gradescope
    assert_status 2
    assert_contains "$output" "the score of one submission, not of 3"
}

@test "shards run by GNU parallel merge into the whole run, for any number of workers" {
    needs parallel
    enrol correct crashes fails no-space subtracts Upper é
    grade -j1 --csv=whole.csv
    assert_equal "$(grade -j5 --csv=-)" "$(cat whole.csv)"
    for shards in 3 9; do
        seq "$shards" | PARALLEL_HOME=$PWD TMPDIR=$PWD parallel --keep-order --quote "$GAMEHOST" grade \
            --submissions=class --exec="./$NAME" --shard="{}/$shards" --csv=- checks >parts.csv
        assert_equal "$(grep -c ^submission, parts.csv)" "$shards"
        awk 'NR == 1 { heading = $0; print } $0 != heading' parts.csv | diff - whole.csv
    done
}

@test "odd files in a submission, and those that it makes, are no trouble" {
    enrol_script odd <<END
mkdir -p "$(printf 'deep/%.0s' {1..300})" && touch deep/file && ln -s / deep/root && chmod 0 deep/deep deep
exec ./link
END
    cp "$ADDER" class/odd/real
    ln -s real class/odd/link
    ln -s . class/odd/loop
    ln -s /nowhere class/odd/dangling
    mkfifo class/odd/fifo
    mkdir class/.git
    touch class/late.zip
    ln -s odd class/linked
    run --separate-stderr -1 grade --csv=-
    assert_equal "${lines[*]:1}" "linked,1,1,passed odd,1,1,passed"
    assert_equal "$stderr" "gamehost: warning: class/late.zip is not a folder, and is not graded
gamehost: 1 of the entries in class belongs to no student"
    assert_nothing_left
}

@test "a stop signal leaves no process, no scratch folder and the old marks" {
    enrol hangs
    echo old >marks.csv
    for mode in -j2 --no-sandbox --in-process; do
        "$GAMEHOST" grade --submissions=class --exec="./$NAME" "$mode" --timeout=600 \
            --csv=marks.csv checks 3>&- &
        wait_until is_running "$NAME"
        kill -TERM $!
        wait $! || assert_equal $? 143
        assert_nothing_left
        assert_equal "$(cat marks.csv)" old
    done
}

@test "progress is shown on a terminal" {
    enrol hangs
    run env TERM=xterm script -qec \
        "'$GAMEHOST' grade --submissions=class --exec=./$NAME --timeout=0.6 checks" /dev/null
    assert_contains "$output" "] 0 of 1 submissions"
}

@test "with --no-sandbox, a submission that the machine failed gets no mark, not a zero" {
    enrol correct
    # shellcheck disable=SC2016 # for the submission's shell
    enrol_script ends-worker <<<'trap "" HUP; kill -KILL $PPID; sleep 600'
    run --separate-stderr grade --no-sandbox --csv=-
    assert_status 1
    assert_equal "${lines[*]:1}" correct,1,1,passed
    assert_contains "$stderr" "ends-worker was not graded: the worker crashed (Killed)"
    assert_nothing_left
}

@test "marks that cannot be written are a failure, but a closed output loses no file" {
    enrol subtracts
    run grade --csv=missing/marks.csv
    assert_status 1
    assert_equal "$output" "gamehost: cannot write missing/marks.csv: No such file or directory"
    run grade --html=/dev/full
    assert_status 1
    assert_contains "$output" "cannot write /dev/full: No space left on device"
    for format in text tap junit; do
        status=0
        grade --format=$format --csv=$format.csv >/dev/full || status=$?
        assert_status 1
        assert_equal "$(tail -n 1 $format.csv)" subtracts,0,1,wrong-output
    done
}

@test "a transcript that nobody could pass stops the run before it starts" {
    enrol correct
    transcript checks/short.transcript '? Number: $'
    transcript checks/unreadable.transcript 'colour: red'
    run --separate-stderr grade --csv=marks.csv
    assert_status 2
    assert_equal "$output" ""
    assert_contains "$stderr" "checks/short.transcript:2: the transcript was cut short"
    assert_contains "$stderr" "checks/unreadable.transcript:2: "
    [[ ! -e marks.csv ]]
}

@test "bad usage is refused, with the reason" {
    enrol correct
    while IFS='|' read -r options cause; do
        # shellcheck disable=SC2086 # split on purpose
        run grade $options
        assert_status 2
        assert_contains "$output" "$cause"
    done <<'END'
--update|grade never changes a transcript
--game=mines|grade runs programs, not plugins
--submissions=missing|missing: No such file or directory
--submissions=checks|no submission found in checks
--exec=no-such-program|cannot run 'no-such-program': it is not found in the sandbox
--build=no-such-program --no-sandbox|cannot run 'no-such-program': it is not found
--csv=x --html=x|need a file each
--csv checks/adds.transcript|will not write over a transcript
--csv=- --format=tap|--format takes the standard output
--max-memory=0|--max-memory must be above 0
--max-memory=512|no program fits
--max-disk=256|no file fits
--expose=checks|holds transcripts or submissions
END
    run gamehost grade --exec=./main checks
    assert_contains "$output" "--submissions=DIR"
    run gamehost grade --submissions=class checks
    assert_contains "$output" "--exec=./main"
}
