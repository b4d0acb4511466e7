#!/usr/bin/env bats
# Plain pairs and transcripts, under every name that is found.
# shellcheck disable=SC2154 # bats sets stderr

load common
load programs

@test "a pair is found under each of its names, and can fail under each" {
    mkdir all
    for names in a.in:a.out b.in:b.ans c.in:c.expected D.IN:D.Out e.in.txt:e.out.txt \
        input1.txt:output1.txt Input_02.TXT:OUTPUT_02.txt; do
        echo "$names" | tee "all/${names%:*}" >"all/${names#*:}"
    done
    assert_passes --exec=cat all
    assert_equal "$output" "7 passed, 0 failed"
    assert_passes --exec=cat all/*
    assert_equal "$output" "7 passed, 0 failed"
    run -1 gamehost replay --exec=true all
    assert_contains "$output" "all/b.ans:1: wrong output"
    assert_contains "$output" "all/OUTPUT_02.txt:1: wrong output"
    assert_contains "$output" "0 passed, 7 failed"
}

@test "the input and the output may each have a folder" {
    mkdir -p set/{input,output,in,out,login,logout}
    echo 0 | tee set/input/input00.txt >set/output/output00.txt
    echo 1 | tee set/input/input01.txt >set/output/output01.txt
    echo a | tee set/in/a.in >set/out/a.ans
    for paths in set 'set/*' 'set/*/*'; do
        # shellcheck disable=SC2086 # the shell expands them
        run -0 gamehost replay --exec=cat $paths
        assert_equal "$output" "3 passed, 0 failed"
    done
    run -1 gamehost replay --exec=true set/input
    assert_contains "$output" "set/output/output01.txt:1: wrong output"
    assert_passes --update --exec='echo new' set/in
    assert_equal "$(cat set/out/a.ans)" new

    # A whole pair keeps its own output, and what has no other half is still named.
    echo a >set/in/a.out
    touch set/output/output02.txt set/login/b.args set/logout/b.out
    run -0 --separate-stderr gamehost replay --exec=cat set
    assert_equal "$output" "3 passed, 0 failed"
    assert_equal "$(cut -d ' ' -f 3 <<<"$stderr" | sort | xargs)" \
        "set/login/b.args set/logout/b.out set/out/a.ans set/output/output02.txt"
}

@test "arguments and an output make a test with no input" {
    echo "'x  y'" >a.ARGS
    echo 'x  y' >a.out
    assert_passes --exec="sh -c 'cat; echo \"\$1\"' sh" .
    assert_equal "$output" "1 passed, 0 failed"
    run -1 gamehost replay --exec=cat a.out
    assert_contains "$output" "FAIL a.ARGS"
}

@test "a transcript is found in any letter case, and with Notepad's .txt" {
    for name in a.Transcript b.transcript.txt C.TRANSCRIPT.TXT; do
        transcript "$name" '! exit 0'
    done
    assert_passes --exec=true .
    assert_equal "$output" "3 passed, 0 failed"
}

@test "a program gets the input byte for byte" {
    { printf '\xef\xbb\xbfa\r\n\0' && head -c 70000 /dev/zero | tr '\0' x; } >a.in
    cksum <a.in >a.out
    assert_passes --exec=cksum a.in
}

@test "what looks like part of a test is never left out in silence" {
    touch lone.out lone2.args input3.txt input.txt output.txt a.out notes.txt
    echo a | tee both.in >both.out
    echo b >both.ans
    run -0 --separate-stderr gamehost replay --exec=cat .
    assert_equal "$output" "1 passed, 0 failed"
    assert_equal "$(sort <<<"$stderr")" "\
gamehost: warning: ./both.ans is not used, since its test has another such file
gamehost: warning: ./input.txt is skipped: it has no number, so it is a test only if you name it
gamehost: warning: ./input3.txt is skipped: no file of expected output goes with it
gamehost: warning: ./lone.out is skipped: no file of input goes with it
gamehost: warning: ./lone2.args is skipped: no file of expected output goes with it"
    assert_passes --exec=cat input.txt
}

@test "an update writes the file that the pair has, or the usual one" {
    echo new | tee a.in >input7.txt
    echo old >a.expected
    assert_passes --update --exec=cat a.in input7.txt
    assert_equal "$(cat a.expected output7.txt)" $'new\nnew'
    [[ ! -e a.out ]]
}

@test "a failing test that was saved in another encoding says so, and one of such bytes passes" {
    printf 'gamehost transcript 2\n# f\xfcr\n| L\xe4nge\n! exit 0\n' >t.transcript
    run -1 gamehost replay --exec='echo Länge' t.transcript
    assert_contains "$output" "t.transcript:3: this line is not in UTF-8"
    run -0 gamehost replay --exec="printf 'L\\344nge\\n'" t.transcript
    assert_lacks "$output" UTF-8
    for case in 'ä\n|\xe4\n|1.out:1: this line is not in UTF-8' \
        '\n\xe4\n|\nä\n|1.in:2: this line is not in UTF-8' \
        '\xff\xfea\0|a|1.in:1: the input is in UTF-16'; do
        IFS='|' read -r input expected message <<<"$case"
        printf '%b' "$input" >1.in
        printf '%b' "$expected" >1.out
        run -1 gamehost replay --exec=cat 1.in
        assert_contains "$output" "$message"
    done
}

@test "N.run and N.rc beside a pair are named as not read" {
    mkdir ostep
    touch ostep/1.{in,out,run,rc} ostep/icon.rc
    run -0 gamehost replay --exec=true ostep
    assert_contains "$output" "ostep/1.run is not read"
    assert_contains "$output" "ostep/1.rc is not read"
    assert_lacks "$output" icon
}
