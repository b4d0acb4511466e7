#!/usr/bin/env bats
# What gamehost grade tells a student, and what the class's page opens with.
# shellcheck disable=SC2016 # the submissions' shell expands those

load download

# Ada's program is right. Kurt's adds wrongly, and Alan's cannot spell.
make_class() {
    rm checks/only.transcript
    mkdir download/{ada,kurt,alan}
    echo 'read -r a; read -r b; echo "Sum: $((a + b))"' >download/ada/main.sh
    sed 's/a + b/a - b/' download/ada/main.sh >download/kurt/main.sh
    sed 's/Sum:/sum/' download/ada/main.sh >download/alan/main.sh
    transcript_2 checks/1.transcript 'title: Two <b>numbers' 'args: --fast' 'seed: 77' \
        '> 30' '> 4' '| Sum: 34' '! exit 0'
    transcript_2 checks/2.transcript 'visibility: hidden' '> 5000' '> 678' '| Sum: 5678' '! exit 0'
}

grade() {
    gamehost grade --no-sandbox --exec='sh main.sh' "$@" checks
}

query() {
    xmllint --html --xpath "$2" "$1" 2>/dev/null
}

assert_keeps_secrets() {
    for secret in 5000 678 4322; do assert_lacks "$1" $secret; done
}

@test "a student's page says what differs and how to repeat it, and shows nobody else" {
    needs xmllint
    make_class
    grade --submissions=download --feedback=new/pages --loose-credit=50
    page=$(query new/pages/kurt.html 'string(//body)')
    assert_contains "$page" "0 of 2 points; 0 of 2 tests passed"
    assert_contains "$page" "Wrong output: Two <b>numbers"
    assert_contains "$page" $'-| Sum: 34\n+| Sum: 26'
    assert_contains "$page" $'command: sh main.sh\narguments: --fast\nseed: 77\ninput:\n  30\n  4'
    assert_keeps_secrets "$page"
    for other in ada alan checks/; do assert_lacks "$page" $other; done
    assert_equal "$(query new/pages/kurt.html 'string(//span[@class="actual"]/mark)')" 26
    assert_equal "$(query new/pages/kurt.html 'count(//b | //script | //link | //*[@src])')" 0
    assert_contains "$(query new/pages/alan.html 'string(//body)')" "1 of 2 points"
    assert_contains "$(query new/pages/alan.html 'string(//h2)')" "Nearly right"
    assert_equal "$(query new/pages/ada.html 'count(//pre)')" 0
}

@test "a failure that repeats is explained once" {
    make_class
    sed 's/^title.*/title: again/' checks/1.transcript >checks/3.transcript
    grade --submissions=download --feedback=pages --only=kurt
    assert_equal "$(grep -c 'class="diff"' pages/kurt.html)" 1
    assert_equal "$(grep -c 'seed: 77' pages/kurt.html)" 2
    assert_contains "$(cat pages/kurt.html)" 'The same happens as in <a href="#t1">'
}

@test "a wrong ending is told without the transcript's notation" {
    make_class
    echo 'exit 3' >>download/ada/main.sh
    transcript_2 checks/2.transcript '> 1' '> 1' '| Sum: 2' '! waiting'
    transcript_2 checks/3.transcript '> 1' '> 1' '| Sum: 2' '> 1' '! exit 0'
    run -0 grade --submission=download/ada
    assert_contains "$output" "After the input below, it should exit with status 0, but it exited with status 3"
    assert_contains "$output" "it should wait for more input, but it exited with status 3."
    assert_contains "$output" "exited with status 3, though more input was to come."
}

@test "a hidden test in format 1 leaves nothing for a later test to show" {
    needs xmllint
    mkdir download/ada
    echo 'cat >>log; cat log' >download/ada/main.sh
    transcript checks/1.transcript 'visibility: hidden' '> 5000' '< end' '| 5678' '! exit 0'
    transcript checks/2.transcript '> 30' '< end' '| 34' '! exit 0'
    grade --submissions=download --feedback=pages
    assert_contains "$(query pages/ada.html 'string(//body)')" "+| 30"
    assert_keeps_secrets "$(query pages/ada.html 'string(//body)')"
}

@test "a screen goes through the wordings, the checker and the student's page" {
    needs xmllint
    [[ $HAVE_VTERM != no ]] || skip "built without libvterm"
    rm checks/only.transcript
    mkdir download/{ada,kurt}
    printf '%s\n' 'printf "\033[2;3HSum: 34"' >download/ada/main.sh
    sed s/34/26/ download/ada/main.sh >download/kurt/main.sh
    transcript_2 checks/1.transcript 'screen: 20x4' 'check: x' '|' '|   Total: 34' '! exit 0'
    printf '%s\n' accept '-|   Total: 34' '+|   Sum: 34' >words
    set -- --submissions=download --wordings=words
    assert_equal "$(verdicts "$@" --checker='grep -qF "\n  Sum: 34"' --feedback=pages)" \
        $'ada passed\nkurt wrong-output'
    assert_equal "$(verdicts "$@" --checker=false)" $'ada wrong-output\nkurt wrong-output'
    assert_equal "$(tail -n 2 words)" $'-|   Total: 34\n+|   Sum: 26'
    page=$(query pages/kurt.html 'string(//body)')
    assert_contains "$page" "the actual screen"
    assert_contains "$page" "window: 20 columns, 4 rows"
}

@test "a failed build is on the page once, with its command" {
    make_class
    grade --submissions=download --feedback=pages --only=ada --build="sh -c 'echo no\$((1))pe; exit 3'"
    assert_equal "$(grep -c no1pe pages/ada.html)" 1
    assert_contains "$(cat pages/ada.html)" "the build exited with status 3"
    assert_equal "$(ls pages)" ada.html
}

@test "a note on a submission that is not built is given once" {
    upload ada/hw1.sh
    for format in text tap; do
        run -0 grade --submissions=download --source=main.sh --build=false --format=$format
        assert_equal "$(grep -c 'hw1.sh was taken' <<<"$output")" 1
    done
}

@test "--submission shows a student the diffs, and makes none of the class's files" {
    make_class
    printf '%s\n' 'tests = checks' 'exec = sh main.sh' 'no-sandbox = yes' 'submissions = download' \
        'html = marks.html' 'feedback = pages' 'wordings = wordings.txt' >assignment.conf
    cd download/kurt
    run -0 env TMPDIR="$PWD" "$GAMEHOST" grade --config=../../assignment.conf --submission=.
    assert_contains "$output" $'-| Sum: 34\n+| Sum: 26'
    assert_contains "$output" $'Wrong output: 2.transcript\nThis test is hidden'
    assert_equal "${lines[-1]}" "0 of 2 points; 0 of 2 tests passed"
    assert_keeps_secrets "$output"
    cd ../..
    [[ ! -e marks.html && ! -e pages && ! -e wordings.txt ]]
    run -0 gamehost grade --config=assignment.conf --submission=download/ada/main.sh
    assert_equal "$output" "2 of 2 points; 2 of 2 tests passed"
    run -0 grade --submission=download/kurt --format=gradescope
    assert_keeps_secrets "$output"
    run -2 grade --submission=download/kurt --submissions=download
}

@test "the class's page opens with the suspect tests and the most common differences" {
    needs xmllint
    make_class
    cp -r download/alan download/grace
    transcript_2 checks/3.transcript '> 1' '> 1' '| Sum: 2' '| Bye' '! exit 0'
    grade --submissions=download --html=marks.html
    assert_equal "$(query marks.html 'string(//h2)')" "Tests that nearly everyone fails"
    assert_equal "$(query marks.html 'string(//ul)' | xargs)" \
        "Test 3, checks/3.transcript passed by 0 of the 4 that were built"
    assert_equal "$(query marks.html 'string((//h2)[2])')" "The most common differences"
    assert_contains "$(query marks.html 'string(//div[@class="common"]/div)')" "-| Bye"
    assert_equal "$(query marks.html 'string(//div[@class="common"])' | grep -c '^+| Sum: -\?[0-9]*$')" 1
    assert_contains "$(query marks.html 'string(/)')" "Sum: 5678"
}

@test "a page that cannot be written is a failure, and costs no other" {
    make_class
    mkdir -p pages/alan.html
    run -1 grade --submissions=download --feedback=pages
    assert_contains "$output" "cannot write pages/alan.html"
    [[ -s pages/kurt.html ]]
    run -2 grade --submissions=download --feedback=pages/kurt.html
    assert_contains "$output" "cannot make the folder pages/kurt.html"
}

@test "a large given file stands once on a page, folded" {
    needs xmllint
    mkdir -p words/ann lists
    touch words/ann/nothing
    for test in 1 2 3; do
        {
            printf '%s\n' 'gamehost transcript 2' '@ given list.txt'
            seq -f "| word$((test / 3))-%g" 500
            printf '%s\n' '@ given small.txt' '| little' '@ play' "| $test" '! exit 0'
        } >"lists/$test.transcript"
    done
    gamehost grade --no-sandbox --submissions=words --exec=true --feedback=pages lists
    assert_equal "$(query pages/ann.html 'count(//details[not(@open)]/pre)')" 2
    assert_equal "$(grep -c 'word0-500$' pages/ann.html) $(grep -c 'word1-500$' pages/ann.html)" "1 1"
    assert_equal "$(grep -c '^  little$' pages/ann.html)" 3
    assert_contains "$(<pages/ann.html)" 'The file list.txt is shown under <a href="#t1">'
    run gamehost grade --no-sandbox --submission=words/ann --exec=true --format=gradescope lists
    assert_contains "$output" word0-500
}
