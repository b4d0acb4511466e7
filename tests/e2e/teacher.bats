#!/usr/bin/env bats
# Runs the commands of docs/marking-a-class.md on the example class, and compares what they print.

load common
load programs

# Prints the page's console blocks.
console_blocks() {
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    sed -n '/^```console$/,/^```$/{/^```/!p}' "$SRCDIR/docs/marking-a-class.md"
}

# Prints their commands, or with "output", the other lines. A command goes on after a \ or a |.
part() {
    console_blocks | awk -v wanted="$1" '{
        kind = goes_on || sub(/^\$ /, "") ? "commands" : "output"
        goes_on = kind == "commands" && /[\\|]$/
        if (kind == wanted) print
    }'
}

@test "the teacher's page prints what it says" {
    [[ ${HAVE_ARCHIVE:-}${HAVE_CSV:-} != *no* ]] || skip "built without one of grade's libraries"
    needs parallel zip jq
    needs_sandbox
    cp -r "$SRCDIR/docs/example-class" class
    chmod -R u+w class
    part commands >page.sh
    grep -q 'gamehost grade' page.sh
    cd class
    PATH=$BUILDDIR:$PATH TMPDIR=$BATS_TEST_TMPDIR PARALLEL_HOME=$BATS_TEST_TMPDIR \
        bash -e -o pipefail ../page.sh >../printed 2>&1
    diff -u <(part output) ../printed
    assert_contains "$(cat marks.html)" "undefined reference to"
}

@test "the Gradescope script leaves a results.json also when grade fails" {
    needs jq
    mkdir results
    PATH=$BUILDDIR:$PATH run -2 "$SRCDIR/docs/example-class/gradescope/run_autograder"
    assert_contains "$(jq -r .output results/results.json)" "did not finish"
}
