#!/usr/bin/env bats
# The assignments in docs/examples/assignments: right solutions get full marks, and each wrong one
# loses just the tests that mistakes.txt names.

load common

ASSIGNMENTS=$SRCDIR/docs/examples/assignments

setup() {
    needs g++
    common_setup
    # The system's own python3, where there is one: a version manager's stand-in is slow to start.
    PATH=/usr/bin:$PATH
}

# Prints each submission of a CSV of marks, with the files whose tests it lost.
lost_tests() {
    awk -F , '
        NR == 1 { for (i = 4; i <= NF; i++) { gsub(/.*\/|\.transcript.*/, "", $i); file[i] = $i } }
        NR > 1 {
            lost = ""
            for (i = 4; i <= NF; i++) if ($i != "passed") lost = lost file[i] "\n"
            printf "%s ", $1
            fflush()
            command = "grep . | LC_ALL=C sort -u | paste -s -d ,"
            printf "%s", lost | command
            close(command)
        }' "$1" | sort
}

# Takes an assignment, and the right solution whose files are to lie in a subfolder.
assert_marks() {
    local assignment=$ASSIGNMENTS/$1
    "$ASSIGNMENTS/make-class" "$assignment" class
    mv "class/$2"/*.h "class/$2"/*.c* "$(mktemp -d "class/$2/my code XXX")"
    gamehost grade --config="$assignment/assignment.conf" --submissions=class --csv=marks.csv \
        --no-sandbox
    assert_equal "$(lost_tests marks.csv)" "$({
        (cd "$assignment/solutions" && printf '%s \n' *)
        awk '!/^#/ { print $1, $2 }' "$assignment/mistakes.txt"
    } | sort)"
}

# Grades a program, and expects it to earn nothing.
assert_no_marks() {
    mkdir -p nothing/student
    printf '%s\n' '#include <conio.h>' '#include <cstdio>' "int main() { $2 }" >nothing/student/main.cpp
    run gamehost grade --config="$ASSIGNMENTS/$1/assignment.conf" --submissions=nothing --csv=-
    assert_contains "$output" $'\nstudent,0,'
    assert_lacks "$output" not-built
}

@test "memory: the right solutions get full marks, and each wrong one loses its rule's tests" {
    needs python3
    assert_marks memory streams
}

@test "Lights Out: the right solutions get full marks, and each wrong one loses its rule's tests" {
    assert_marks lightsout streams
}

@test "mines: the right solutions get full marks, and each wrong one loses its rule's test" {
    needs python3
    [[ $HAVE_VTERM != no ]] || skip "built without libvterm"
    assert_marks mines boxes
}

@test "mines: our own game passes" {
    needs python3
    [[ $HAVE_VTERM != no ]] || skip "built without libvterm"
    run gamehost replay --config="$ASSIGNMENTS/mines/assignment.conf" --exec="'$GAMEHOST' --game=mines"
    assert_equal "$output" "7 passed, 0 failed"
}

@test "mines: a program that only draws a board, or in which every cell is a mine, gets no mark" {
    needs python3
    needs_sandbox
    [[ $HAVE_VTERM != no ]] || skip "built without libvterm"
    local board='for (int i = 0; i < 10; i++) printf("%d ##########\n", i);'
    assert_no_marks mines "$board"
    assert_no_marks mines "$board"' getchar(); puts("Boom");'
}

@test "a program that prints nothing gets no mark in memory or Lights Out" {
    needs python3
    needs_sandbox
    assert_no_marks memory 'while (getchar() != EOF) {}'
    assert_no_marks lightsout ''
}
