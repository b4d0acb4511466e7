#!/usr/bin/env bats
# What replay catches, what it accepts, and which files it takes.
# shellcheck disable=SC2154,SC2016 # bats sets stderr; a $ ends a transcript's line

load harness

# Replays a copy of a golden transcript that a sed script has changed, and expects one failure.
fails_with() {
    sed "$2" "$1" >t.transcript
    run gamehost replay "${@:3}" t.transcript
    assert_status 1
    assert_equal "${lines[-1]}" "0 passed, 1 failed"
}

@test "24 blank lines for 25 are caught" {
    fails_with "$HANDOUT" 's/^~ 25 /~ 24 /'
    assert_contains "$output" "t.transcript:$(grep -n '^~' t.transcript | cut -d: -f1): turn 4, after the input"
    assert_contains "$output" $'-~ 24 blank lines\n+~ 25 blank lines'
    assert_contains "$output" "only white space differs, which --ignore=blank-lines accepts"
    assert_replays --ignore=blank-lines t.transcript
}

@test "a prompt without its space is caught" {
    fails_with "$ONE_PRESS" 's/^? RC: \$/? RC:/'
    assert_contains "$output" $'-? RC:\n+? RC: $'
    assert_contains "$output" "--ignore=trailing-space accepts"
    sed -i '1a ignore: trailing-space' t.transcript
    assert_replays t.transcript
}

@test "the right text a turn late is caught" {
    fails_with "$ONE_PRESS" '/^? RC/{h;d};/^> /G'
    assert_contains "$output" "turn 1, at the start: wrong output"
    assert_contains "$output" '+? RC: $'
}

@test "a missing last line is caught, on either side" {
    fails_with "$ONE_PRESS" '/Congratulations/d'
    assert_contains "$output" "turn 2, after the input '1 1'"
    assert_contains "$output" "+| Congratulations!"
    fails_with "$ONE_PRESS" '/Congratulations/a | Bye'
    assert_contains "$output" "-| Bye"
}

@test "a wrong ending is caught" {
    fails_with "$ONE_PRESS" 's/^! exit 0/! exit 2/'
    assert_contains "$output" "expected '! exit 2', but the game exited with status 0"
    fails_with "$ONE_PRESS" 's/^! exit 0/! waiting/'
    fails_with "$ONE_PRESS" '/^>/d;/Congrat/d'
    assert_contains "$output" "the game is still waiting for input"
    fails_with "$ONE_PRESS" '/Congrat/a > 2 2'
    assert_contains "$output" "unread"
    fails_with "$ONE_PRESS" '/^!/d'
    assert_contains "$output" "cut short"
}

@test "wrong output says so if the game also ended when it should not have" {
    fails_with "$ONE_PRESS" 's/^args: 35/args: x/'
    assert_contains "$output" $'then the game exited with status 2\nstandard error:\n'
    fails_with "$ONE_PRESS" 's/Congrat/Kongrat/'
    assert_lacks "$output" "exited"
}

@test "white space is blamed only if nothing else is wrong" {
    fails_with "$ONE_PRESS" 's/^? RC: \$/? RC:/;s/Congrat/Kongrat/'
    assert_lacks "$output" "white space"
    fails_with "$ONE_PRESS" 's/^? RC: \$/? RC:/;/Congrat/i |'
    assert_contains "$output" "--ignore=trailing-space,blank-lines accepts"
    fails_with "$ONE_PRESS" 's/^| Congrat/? Congrat/'
    assert_contains "$output" "which --ignore=line-breaks accepts"
}

@test "--ignore and the header add up" {
    fails_with "$ONE_PRESS" 's/RC: /R C:/;s/Congrat/CONGRAT/;1a ignore: space'
    assert_contains "$output" "--ignore=case accepts"
    assert_replays --ignore case t.transcript
}

@test "the end of input, bad arguments and --game" {
    parrot_transcript '< end' '! exit 0' >a.transcript
    typed 'gamehost transcript 1' 'game: lightsout' 'args: x' '! exit 2' >b.transcript
    assert_replays a.transcript b.transcript
    sed -i 's/parrot/gone/' a.transcript
    run -2 gamehost replay a.transcript
    assert_contains "$output" "a.transcript:1: unknown game 'gone'"
    assert_replays --game=games/parrot.so a.transcript
}

@test "a transcript cannot use :save, or name a path" {
    parrot_transcript '> :save written' '! waiting' >t.transcript
    run -2 gamehost replay t.transcript
    assert_contains "$output" "t.transcript:4: of the host's commands"
    [[ ! -e written ]]
    typed 'gamehost transcript 1' 'game: games/parrot.so' '! waiting' >t.transcript
    run -2 gamehost replay t.transcript
    assert_contains "$output" "t.transcript:2: "
}

@test "files as people save them pass" {
    mkdir 'mes jeux é'
    cd 'mes jeux é'
    sed 's/$/\r/' "$HANDOUT" >crlf.transcript
    sed 's/$/ \t/' "$HANDOUT" >'added space.transcript'
    head -c -1 "$HANDOUT" >été.transcript
    sed 's/^game:/GAME:/' "$HANDOUT" >case.transcript
    printf '\xef\xbb\xbf' | cat - "$HANDOUT" >mark.transcript
    cat mark.transcript mark.transcript >joined.transcript
    run -0 gamehost replay "$PWD"
    assert_equal "$output" "7 passed, 0 failed"
}

@test "an unusable file is one failure, the others still run, and 2 wins over 1" {
    iconv -t UTF-16 "$ONE_PRESS" >a.transcript
    cat "$ONE_PRESS" "$ONE_PRESS" <(echo '% x') >b.transcript
    sed s/Congrat/x/ "$ONE_PRESS" >c.transcript
    cp "$ONE_PRESS" d.transcript
    run -2 --separate-stderr gamehost replay ./*.transcript missing
    assert_equal "${lines[-1]}" "1 passed, 4 failed"
    assert_contains "$stderr" "gamehost: ./a.transcript:1: the file is in UTF-16"
    assert_contains "$stderr" "gamehost: ./b.transcript:$(wc -l <b.transcript): "
    assert_contains "$stderr" "gamehost: missing: No such file"
}

@test "finding no transcript is never a pass" {
    mkdir empty
    run -2 gamehost replay empty
    assert_contains "$output" "no transcript found in empty"
    run -2 gamehost replay
    : >empty/t.transcript
    run -2 gamehost replay empty
}

@test "link loops, FIFOs and huge files neither hang nor pass" {
    mkdir -p all/deep
    cp "$ONE_PRESS" all/deep/
    ln -s .. all/deep/up
    ln -s self.transcript all/self.transcript
    mkfifo all/pipe.transcript all/other
    truncate -s 257M all/huge.transcript
    run -2 gamehost replay all
    assert_equal "${lines[-1]}" "1 passed, 3 failed"
    assert_contains "$output" "all/pipe.transcript: not a regular file"
    assert_contains "$output" "larger than the limit of 256 MiB"
}

@test "shards are contiguous slices, in byte order" {
    mkdir -p all/a
    for name in B a-b a/z b é; do cp "$ONE_PRESS" "all/$name.transcript"; done
    names() { gamehost replay --format=tap "$@" | sed -n 's/^ok [0-9]* - all.\(.*\).transcript.*/\1/p'; }
    assert_equal "$(names all | xargs)" "B a-b a/z b é"
    assert_equal "$(names --shard=2/3 all | xargs)" "a/z b"
    assert_equal "$(for k in 1 2 3 4 5 6 7; do names --shard=$k/7 all; done)" "$(names all)"
    run -2 gamehost replay --shard=0/2 all
    run -2 gamehost replay --shard=3/2 all
}

@test "plain pairs are compared whole, but for a byte-order mark and CRLF" {
    printf 'a\r\nb' >one.in
    printf '\xef\xbb\xbf[x y]\r\n0> a\r\n1> b\r\n2> ' >one.out
    echo "'x y'" >one.args
    run -0 gamehost replay --game=parrot one.*
    assert_equal "$output" "1 passed, 0 failed"
    sed -i 's/1> b/1> c/' one.out
    run -1 gamehost replay --game=parrot .
    assert_contains "$output" "./one.out:3: wrong output"
    run -2 gamehost replay .
    assert_contains "$output" "give --game or --exec"
    rm one.out
    run -2 gamehost replay --game=parrot .
    assert_contains "$output" "one.out: No such file"
}
