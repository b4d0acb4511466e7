#!/usr/bin/env bats
# Each report format, through a real reader, on output that is meant to trip it.
# shellcheck disable=SC2016 # a $ ends a transcript's line

load harness

write_awkward_transcripts() {
    mkdir all
    {
        printf 'gamehost transcript 1\ntitle: <b>&"\\ \e[1m\xff # TODO\ngame: parrot\npoints: 2.5\n'
        typed "args: \$'\\x0aok 7\\x0anot ok 8\\x0aBail out!\\x0a1..9\\x0a]]></failure>&\"\\\\'" \
            '? 0> $' '! waiting'
    } >$'all/a\n"<b>\xff.transcript'
    parrot_transcript '> \x00\x1b[2J\x08\xff\xc3(\xef\xbf\xbe' '! waiting' >all/b.transcript
    sed '1a points: 4' "$ONE_PRESS" >all/c.transcript
    printf '\x01<\xff' >all/d.transcript
}

report() {
    write_awkward_transcripts
    gamehost replay --format="$1" all >report || assert_equal $? 2
}

@test "text holds no control byte, and ends with the count" {
    report text
    assert_equal "$(tail -n 1 report)" "1 passed, 3 failed"
    assert_equal "$(tr -d '\n -~' <report)" ""
    assert_contains "$(<report)" '+| \x00\x1b[2J\x08\xff\xc3(\xef\xbf\xbe'
}

@test "prove reads the TAP" {
    needs prove
    report tap
    run -1 prove --exec cat report
    assert_contains "$output" "Tests: 4 Failed: 3"
    assert_contains "$output" "Failed tests:  1-2, 4"
    assert_lacks "$output" "Parse errors"
}

@test "xmllint reads the JUnit XML" {
    needs xmllint
    report junit
    query() { xmllint --xpath "$1" report; }
    assert_equal "$(query 'concat(count(//testcase), count(//failure), count(//error))')" 421
    assert_equal "$(query 'concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors)')" 421
    assert_contains "$(query 'string(//testcase[1]/@name)')" '<b>&"\ \x1b[1m\xff'
    assert_contains "$(query 'string(//failure)')" '+| ]]></failure>&"'
}

@test "jq reads the Gradescope JSON, which honours points" {
    needs jq
    report gradescope
    assert_equal "$(jq -c '[.score, [.tests[] | [.status, .score, .max_score]]]' report)" \
        '[4,[["failed",0,2.5],["failed",0,1],["passed",4,4],["failed",0,1]]]'
    assert_contains "$(jq -r '.tests[0].output' report)" $'+| ok 7\n+| not ok 8\n'
    iconv -f UTF-8 report >/dev/null
}

@test "text is coloured on request" {
    write_awkward_transcripts
    run -1 gamehost replay --color=always all/b.transcript
    assert_contains "$output" $'\e[32m+| '
}
