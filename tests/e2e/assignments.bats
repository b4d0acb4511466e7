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

assert_marks() {
    local assignment=$ASSIGNMENTS/$1
    "$ASSIGNMENTS/make-class" "$assignment" class
    mv class/streams/*.h class/streams/*.c* "$(mktemp -d 'class/streams/my code XXX')"
    gamehost grade --config="$assignment/assignment.conf" --submissions=class --csv=marks.csv \
        --no-sandbox
    assert_equal "$(lost_tests marks.csv)" "$({
        printf '%s \n' stdio streams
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
    assert_marks memory
}

@test "Lights Out: the right solutions get full marks, and each wrong one loses its rule's tests" {
    assert_marks lightsout
}

@test "a program that prints nothing gets no mark in either" {
    needs python3
    needs_sandbox
    assert_no_marks memory 'while (getchar() != EOF) {}'
    assert_no_marks lightsout ''
}
