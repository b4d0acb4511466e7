#!/usr/bin/env bats
# --wordings. Each submission prints its file `before`, reads a line, and prints `after`.
# shellcheck disable=SC2154,SC2016 # bats sets stderr; a $ ends a transcript's line

load common
load programs

PROGRAM="sh -c 'cat before; read -r line; cat after'"

enrol() {
    mkdir -p "class/$1"
    printf '%b' "$2" >"class/$1/before"
    printf '%b' "$3" >"class/$1/after"
}

setup() {
    common_setup
    for name in a b; do
        transcript "$name.transcript" '| Menu' '? Choice: $' '> 1' '| Total: 5' '| Bye' '! exit 0'
    done
}

grade() {
    run --separate-stderr gamehost grade --no-sandbox --submissions=class --exec="$PROGRAM" \
        --wordings=words --csv=- "$@" a.transcript b.transcript
    marks=$(tail -n +2 <<<"$output" | cut -d, -f1,2 | xargs)
}

replay() {
    run gamehost replay --exec="sh -c 'cd class/$1; cat before; read -r line; cat after'" \
        --wordings=words "${@:2}" a.transcript
}

@test "one round shows every difference, the most common first, and decisions settle them" {
    enrol ann 'By Ann\n======\nMenu\nPick: ' 'Total: 5\n'
    enrol bob 'Menu\nPick: ' 'Total: 6\nBye\n'
    enrol cy 'Menu\nChoice: ' 'Total: 5\nBye\n'
    grade
    assert_status 0
    assert_equal "$marks" "ann,0 bob,0 cy,2"
    assert_contains "$stderr" "words: 4 undecided (4 new)"
    assert_equal "$(grep -v '^#' words)" '
undecided: 2 submissions, 4 tests; first in a.transcript, turn 1
-? Choice: $
+? Pick: $

undecided: 1 submission, 2 tests; first in a.transcript, turn 1
+| By Ann
+| ======

undecided: 1 submission, 2 tests; first in a.transcript, turn 2
-| Bye

undecided: 1 submission, 2 tests; first in a.transcript, turn 2
-| Total: 5
+| Total: 6'
    tac words | sed '0,/^undecided/s//reject/;s/^undecided/accept/' | tac >decided
    cp decided words
    grade -j1
    assert_equal "$marks" "ann,2 bob,0 cy,2"
    assert_lacks "$stderr" undecided
    cmp decided words
}

@test "a file as people save it is read, and only ever added to" {
    enrol ann 'Menu\nPick: ' 'Total: 5\nBye\n'
    enrol bob 'Menu\nPick: ' 'Total: 5\nCiao\n'
    printf '%b' '\xef\xbb\xbf# mine\r\n\r\n Accept  # fine\r\n-? Choice: $ \r\n# why\r\n' \
        '+? Pick: $\r\nREJECT: old\r\n+| never seen' | tee before >words
    grade
    assert_equal "$marks" "ann,2 bob,0"
    cmp words <(cat before && printf '%s\r\n' '' '' \
        'undecided: 1 submission, 2 tests; first in a.transcript, turn 2' "# input: '1'" \
        '# who: bob' '-| Bye' '+| Ciao')
}

@test "entries are compared under --ignore" {
    enrol ann 'Menu\nPick: ' 'Total: 5\nBye\n'
    enrol bob 'MENU\npick?\n' 'Total: 5\nBye\n'
    grade --ignore=loose
    assert_equal "$(grep ^undecided words)" \
        "undecided: 2 submissions, 4 tests; first in a.transcript, turn 1"
    sed -i s/^undecided/accept/ words
    grade --ignore=loose
    assert_equal "$marks" "ann,2 bob,2"
    grade
    assert_equal "$marks" "ann,2 bob,0"
}

@test "one entry holds for all numbers, but never for a wrong one" {
    transcript b.transcript '| Menu' '? Choice: $' '> 12' '| Total: 60' '| Bye' '! exit 0'
    summing="sh -c 'cat before; read -r line; . ./after'"
    enrol ann 'Menu\nChoice: ' 'echo "Sum: $((5 * line))"; echo Bye'
    PROGRAM=$summing grade
    assert_equal "$(grep -v '^#' words)" '
undecided: 1 submission, 2 tests; first in a.transcript, turn 2
-| Total: 5
+| Sum: 5'
    sed -i s/^undecided/accept/ words
    enrol fixed 'Menu\nChoice: ' 'echo "Sum: 5"; echo Bye'
    enrol negative 'Menu\nChoice: ' 'echo "Sum: -$((5 * line))"; echo Bye'
    enrol zero 'Menu\nChoice: ' 'echo "Sum: 0"; echo Bye'
    PROGRAM=$summing grade
    assert_equal "$marks" "ann,2 fixed,1 negative,0 zero,0"
}

@test "replay only reads the file, and its diff leaves out what is accepted" {
    enrol ann 'Menu\nChoice: ' 'Sum: 5\nCiao\n'
    replay ann
    assert_contains "$output" "there is no words yet"
    [[ ! -e words ]]
    printf '%s\n' accept '-| Total: 5' '+| Sum: 5' | tee before >words
    replay ann
    assert_status 1
    assert_contains "$output" "a.transcript:6: turn 2"
    assert_lacks "$output" "-| Total"
    cmp before words
}

@test "an entry of several lines holds only as a whole, and never lifts a ban" {
    printf '%s\n' accept '-| Total: 5' '-| Bye' '+| Five in all; bye' accept '+| debug' >words
    enrol ann 'Menu\nChoice: ' 'Five in all; bye\n'
    enrol bob 'Menu\nChoice: ' 'Five in all; bye\nBye\n'
    enrol cy 'Menu\nChoice: ' 'Total: 5\ndebug\nBye\n'
    sed -i 's/^| Bye/&\n- debug/' b.transcript
    grade
    assert_equal "$marks" "ann,2 bob,0 cy,1"
}

@test "a file that is unclear is refused with its line, and stays as it is" {
    enrol ann '' ''
    for fault in "acept\n-| a|1: expected accept, reject or undecided*did you mean 'accept'" \
        'undecided accept: 3\n-| a|1: expected accept' '-| a|1: a line with accept' \
        'accept\n+| a\n-| b|3: a line with accept' '#\naccept\nreject\n-| a|2: this entry has no' \
        "accept\n-text|2: expected '-" 'accept\n+| \\q|2: ' '\xff\xfea\0|1: the file is in UTF-16' \
        'accept\n-| Gr\xf6\xdfe|2: this line is not in UTF-8' 'deduct 0,5\n-| a|1: points are' \
        'accept\xc2\xa0for ann\n-| a|1: a no-break space' \
        'deduct: 1 test\n-| a|1: points are' 'accept for: 1 test\n-| a|1: expected the names' \
        'deduct 1\n-| a\ndeduct 2\n-| a|3: this entry says deduct, but line 1 says another cost' \
        'accept\n-| a\nreject\n-| A|3: this entry says reject, but line 1 says accept'; do
        printf '%b\n' "${fault%|*}" | tee before >words
        grade --ignore=case
        assert_status 2
        # shellcheck disable=SC2053 # it is a pattern
        [[ $stderr == *words:${fault##*|}* ]] || fail "$stderr"
        cmp before words
    done
}

@test "what the teacher writes while the class is being marked is kept" {
    enrol ann 'Menu\nPick: ' 'Total: 5\nCiao\n'
    printf '%s\n' 'reject: meanwhile' '-| Bye' '+| Ciao' >meanwhile
    grade --build="cp $PWD/meanwhile $PWD/words"
    assert_equal "$(grep -c Ciao words) $(grep -c Pick words)" "1 1"
    assert_equal "$(head -n 3 words)" "$(<meanwhile)"
}

@test "the turn in which a program dies is no wording" {
    enrol ann 'Menu\nPick: ' ''
    rm class/ann/after
    grade
    assert_equal "$(grep '^[-+]' words)" $'-? Choice: $\n+? Pick: $'
}

@test "a difference that comes in every turn does not crowd out a later one" {
    enrol ann '' ''
    transcript a.transcript
    for _ in {1..400}; do printf '> %s\n| %s\n' "$PWD" "not $PWD"; done >>a.transcript
    printf '%s\n' '> Ciao' '| Bye' '! any' >>a.transcript
    PROGRAM="cat" grade
    grep -qx '+| Ciao' words
}

@test "an entry shows the input that led to it, and who has it" {
    transcript a.transcript 'args: -n "a b"' '| Menu' '? Choice: $' '> 1' '| Total: 5' '| Bye' '! exit 0'
    enrol ann 'Menu\nPick: ' 'Total: 5\nCiao\n'
    enrol 'Doe, Jo' 'Menu\nChoice: ' 'Total: 5\nCiao\n'
    grade
    assert_contains "$(<words)" "# input: the arguments -n 'a b'; '1'
# who: \"Doe, Jo\", ann
-| Bye"
    assert_contains "$(<words)" $'none\n# who: ann\n-? Choice'
}

@test "accept for holds only for those named, also with --only, and the cache follows it" {
    for name in ann bob 'Doe, Jo'; do enrol "$name" 'Menu\nChoice: ' 'Total: 5\nCiao\n'; done
    grade --cache=cache
    sed -i 's/^undecided/Accept for "Doe, Jo" , ann/' words
    grade --cache=cache
    assert_contains "$output" $'"Doe, Jo",2,2,passed,passed\nann,2,2,passed,passed\nbob,0'
    assert_equal "$stderr" ""
    printf '%s\n' 'deduct 0.5' '-| Bye' '+| Ciao' >>words
    grade --cache=cache --in-process
    assert_contains "$output" $'\nann,2,2,passed,passed\nbob,1.5'
    grade --only=ann
    assert_equal "$marks" "ann,2"
    sed -i 's/ ann:/ anne:/' words
    grade
    assert_status 2
    assert_contains "$stderr" "words:6: no submission is called 'anne'; did you mean 'ann'"
}

@test "a deduction is made once for each submission, is explained, and stops at 0" {
    enrol ann 'Menu\nPick: ' 'Total: 5\nCiao\n'
    enrol bob 'Menu\nChoice: ' 'Total: 5\nCiao\n'
    enrol cy 'Menu\nChoice: ' 'Total: 5\nBye\n'
    printf '%s\n' 'deduct 0.5: 2 submissions' '-| Bye' '+| Ciao' 'deduct 2 # rude' '-? Choice: $' \
        '+? Pick: $' >words
    grade --feedback=pages --html=marks.html
    assert_equal "$marks" "ann,0 bob,1.5 cy,2"
    assert_contains "$(<pages/bob.html)" "1.5 of 2 points; 2 of 2 tests passed; 0.5 deducted"
    assert_equal "$(grep -c '0.5 is deducted for this wording' pages/bob.html)" 1
    assert_contains "$(<marks.html)" "1 with full marks"
    run gamehost grade --no-sandbox --submission=class/bob --exec="$PROGRAM" --wordings=words \
        --format=gradescope a.transcript b.transcript
    assert_contains "$output" '"score": 1.5, "output": "2 passed, 0 failed; 0.5 deducted'
    replay bob --format=gradescope b.transcript
    assert_contains "$output" '"score": 1.5, "output"'
}

@test "a deduction shows nothing of a hidden test, and a test that fails anyway costs nothing" {
    enrol ann 'Menu\nChoice: ' 'Total: 5\nCiao\n'
    printf '%s\n' 'deduct 0.5' '-| Bye' '+| Ciao' >words
    sed -i '1a visibility: hidden' a.transcript
    transcript b.transcript '*' '> 1' '*' '! exit 0'
    grade --feedback=pages
    assert_equal "$marks" "ann,1.5"
    assert_contains "$(<pages/ann.html)" "0.5 is deducted for a wording in a hidden test"
    assert_lacks "$(<pages/ann.html)" Bye
    sed -i 's/Total: 5/Total: 6/' a.transcript
    grade
    assert_equal "$marks" "ann,1"
}

@test "after a turn that differs in a number, later turns wait until it is accepted" {
    sed -i 's/^| Menu/| You roll 3/' a.transcript b.transcript
    enrol ann 'You roll 4\nPick: ' 'Total: 5\nCiao\n'
    enrol bob 'CS 101\nYou roll 3\nChoice: ' 'Total: 5\nAdios\n'
    grade
    assert_equal "$(grep -c 'roll 4\|Pick\|Adios' words) $(grep -c Ciao words)" "3 0"
    assert_lacks "$stderr" continue
    sed -i s/^undecided/accept/ words
    grade
    grep -qx '+| Ciao' words
}

@test "where random numbers are the likely cause, the teacher is pointed to '! continue'" {
    sed -i 's/^| Menu/| You roll 3/' a.transcript
    sed -i 's/^| Menu/| Too high/; s/^| Bye/| Too low/' b.transcript
    enrol ann 'You roll 4\nPick: ' 'Total: 5\nBye\n'
    enrol bob 'Too low\nChoice: ' 'Total: 5\nBye\n'
    echo 'import random' | tee class/ann/pig.py >class/bob/pig.py
    grade --html=marks.html
    assert_contains "$stderr" "for 2 of them, the program's random numbers are the likely cause"
    assert_equal "$(grep -A2 --no-group-separator "'! continue'" words | grep '^[-+]' | xargs)" \
        "-| You roll 3 +| You roll 4 -| Too high +| Too low"
    assert_contains "$(<marks.html)" "random numbers are the likely cause"
}

@test "a number that is wrong only at the end of a whole game is no sign of chance" {
    transcript a.transcript '> 50' '| High' '> 5' '| Low' '> 8' '| Guesses: 3' '! exit 0'
    cp a.transcript b.transcript
    enrol ann '' 'Guesses: 2\n'
    echo 'import random' >class/ann/guess.py
    PROGRAM="sh -c 'read a; echo High; read a; echo Low; read a; cat after'" grade
    assert_contains "$(<words)" '+| Guesses: 2'
    assert_lacks "$(<words)" 'random numbers'
}

@test "a part of an expected line is no sign of chance" {
    enrol ann 'Men\nChoice:' 'Total: 5\nye\n'
    echo 'import random' >class/ann/pig.py
    grade
    assert_contains "$(<words)" '+? Choice:'
    assert_equal "$(grep -c 'random numbers' words)" 0
}

@test "a traceback is never an entry, whatever is ignored" {
    enrol ann 'Menu\nPick: ' 'Traceback (most recent call last):\n  File "a.py"\nValueError\n'
    enrol bob 'Menu\nPick: ' 'a.js:1\nTypeError: no\n    at main (a.js:1:1)\n'
    PROGRAM="sh -c 'cat before; read -r line; cat after; exit 1'" grade --ignore=loose
    assert_equal "$(grep '^[-+]' words)" $'-? Choice: $\n+? Pick: $'
}

@test "shards keep one another's entries" {
    for shard in 1 2 3 4 5 6; do enrol "s$shard" 'Menu\nChoice: ' "Total: 5\nBye $shard\n"; done
    for shard in 1 2 3 4 5 6; do
        grade --shard="$shard/6" &
        shards+=("$!")
    done
    wait "${shards[@]}"
    assert_equal "$(grep -c ^undecided words)" 6
}
