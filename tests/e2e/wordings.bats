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
        'undecided: 1 submission, 2 tests; first in a.transcript, turn 2' '-| Bye' '+| Ciao')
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
    PROGRAM="sh -c 'cat before; read -r line; . ./after'"
    enrol ann 'Menu\nChoice: ' 'echo "Sum: $((5 * line))"; echo Bye'
    grade
    assert_equal "$(grep -v '^#' words)" '
undecided: 1 submission, 2 tests; first in a.transcript, turn 2
-| Total: 5
+| Sum: 5'
    sed -i s/^undecided/accept/ words
    enrol fixed 'Menu\nChoice: ' 'echo "Sum: 5"; echo Bye'
    enrol negative 'Menu\nChoice: ' 'echo "Sum: -$((5 * line))"; echo Bye'
    enrol zero 'Menu\nChoice: ' 'echo "Sum: 0"; echo Bye'
    grade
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
