#!/usr/bin/env bats
# --record and --resume.
# shellcheck disable=SC2154 # start_host sets host

load harness

record() {
    typed "${@:2}" | gamehost --game=lightsout --seed=7 --record="$1" >/dev/null
}

@test "a recording holds the seed, the moves and the undos, and nothing of the host's own" {
    typed a :hint :redo :undo :oops ::b win | gamehost --game=parrot --seed=5 --record=r 'x y'
    assert_equal "$(<r)" "$(typed 'gamehost transcript 1' 'game: parrot' "args: 'x y'" 'seed: 5' '' \
        '| [x y]' '? 0> $' '> a' '| a' '? 1> $' '> :undo' '? 0> $' '> ::b' '| :b' '? 1> $' \
        '> win' '| win' '! exit 0')"
    assert_replays r
}

@test "whatever is recorded replays" {
    for game in parrot memory lightsout mines; do
        printf '1 1\r\n\n \t\n\\$\n\xff\x00\e[1m\n# x $\nr r\n:undo\n:restart\nf 2 2\ne' |
            gamehost --game=$game --record=$game.transcript >/dev/null
        grep -q '^seed: [0-9]' $game.transcript
    done
    run -0 gamehost replay .
    assert_equal "$output" "4 passed, 0 failed"
}

@test "an existing file is kept without --force, and also with it if the game cannot start" {
    echo precious >r
    run -2 record r 11
    assert_contains "$output" "--force"
    run -2 gamehost --game=lightsout --record=r --force nonsense
    assert_equal "$(<r)" precious
    gamehost --game=lightsout --record=r --force </dev/null
    assert_replays r
}

@test "--force keeps the old file when a program does not get through its first turn" {
    gamehost --exec=cat --record=r <<<precious
    cp r before
    printf '#!/nowhere\n' >no-interpreter
    printf '\0' >no-program
    chmod +x no-*
    for pair in 2:./no-interpreter 2:./no-program '1:sh mian.sh' "1:sh -c 'echo a; kill -SEGV \$\$'"; do
        run "-${pair%%:*}" gamehost --exec="${pair#*:}" --record=r --force </dev/null
        assert_same_file r before
    done
}

@test "a test of a program that fails at once can be recorded, and recorded again" {
    gamehost --exec=false --record=r
    gamehost --exec="sh -c 'exit 2'" --record=r --force
    assert_equal "$(tail -n 1 r)" '! exit 2'
}

@test "a signal ends the recording with ! waiting, also while the game hangs" {
    for signal in INT TERM HUP; do
        rm -f keyboard hanging
        start_host --game=parrot --record=$signal
        typed a hang >&9
        wait_until test -s hanging
        kill -$signal "$host"
        wait_for_host
        assert_equal "$(kill -l "$status")" $signal
        assert_equal "$(tail -n 2 $signal)" $'? 1> $\n! waiting'
    done
}

@test "two hosts cannot use one file, and after kill -9 it resumes" {
    start_host --game=parrot --record=r
    typed a >&9
    wait_until grep -q '1>' screen
    for second in "--game=parrot --record=r --force" --resume=r; do
        # shellcheck disable=SC2086 # several words
        run -2 gamehost $second
        assert_contains "$output" "another gamehost is recording"
    done
    kill -KILL "$host"
    wait_for_host
    run -0 gamehost --resume=r <<<b
    assert_equal "$output" $'1> b\n2> '
    assert_replays r
}

@test "resuming gives the file of one unbroken play, with undo reaching back" {
    record whole 11 22 3 3 :undo :undo 44
    record parts 11 22 3
    typed 3 :undo :undo 44 | gamehost --resume=parts
    assert_same_file parts whole
}

@test "resuming keeps what an editor added, and takes the last transcript" {
    record r 11
    { cat "$ONE_PRESS" r && printf '# below'; } | sed 's/$/\r/' >both
    gamehost --resume=both <<<22
    grep -q '^# below' both
    run -0 gamehost replay both
    assert_equal "$output" "2 passed, 0 failed"
}

@test "a finished game, or one that plays differently, is refused and left alone" {
    record r 11 22
    sed 's/^> 11/> 12/' r >changed
    cat "$ONE_PRESS" >finished
    sed '$d' finished >unended
    for pair in "changed:no longer plays turn 2" "finished:is finished" "unended:is finished"; do
        file=${pair%%:*}
        cp "$file" before
        run -2 gamehost --resume="$file"
        assert_contains "$output" "${pair#*:}"
        assert_same_file "$file" before
    done
    run -2 gamehost --resume=missing
    run -2 gamehost --resume=r --seed=1
}

@test "a recording cut at any byte resumes, or is refused and left alone" {
    typed a '' :undo | gamehost --game=parrot --seed=12 --record=whole 'x y'
    text=$(cat whole && echo .) && text=${text%.}
    first_screen=$(grep -b -m 1 '^?' whole | cut -d: -f1)
    for ((size = 0; size <= ${#text}; size++)); do
        printf %s "${text:0:size}" >cut.$size
        if "$GAMEHOST" --resume=cut.$size <<<z >out 2>errors; then
            mv cut.$size $size.transcript
        else
            assert_equal $? 2
            ((size < first_screen)) || fail "refused at $size: $(<errors)"
            [[ $(<errors) == "gamehost: cut.$size:"[0-9]* ]] || fail "$(<errors)"
            IFS= read -rd '' left <cut.$size || true
            assert_equal "$left" "${text:0:size}"
        fi
    done
    assert_replays .
    assert_equal "$(grep -L '^seed: 12$' ./*.transcript; grep -L '^> z$' ./*.transcript)" ""
    assert_equal "$(grep -c '^>' $((${#text} - 10)).transcript)" 4
    assert_equal "$(grep -c '^>' $((${#text} - 11)).transcript)" 3
}

@test "a full disk ends the play with 1, and the whole turns resume" {
    run -1 bash -c "ulimit -f 1; yes 11 | '$GAMEHOST' --game=lightsout --record=r >/dev/null"
    assert_equal "$output" "gamehost: r: cannot record: File too large"
    moves=$(grep -c '^>' r)
    ((moves > 3))
    gamehost --resume=r <<<22
    assert_equal "$(grep -c '^>' r)" $((moves + 1))
    assert_replays r
    run -1 gamehost --game=lightsout --record=/dev/full
    assert_contains "$output" "No space left on device"
}

@test "--force keeps the old file if the first turn or a later one cannot be written" {
    rm -r games # Under the limit, they could not be copied for the program.
    parrot_transcript '! waiting' | tee before >r
    run -1 bash -c "ulimit -f 1; yes 11 | '$GAMEHOST' --game=lightsout --record=r --force >/dev/null"
    assert_equal "$output" "gamehost: r: cannot record: File too large; the old file stays"
    cmp before r
    run -1 bash -c "ulimit -f 1; '$GAMEHOST' record --force --exec='seq 2000' r </dev/null >/dev/null"
    assert_contains "$output" "the old file stays"
    cmp before r
    assert_equal "$(find . -name '.gamehost-*')" ""
}

@test "--force leaves the old file whole until the end, and after kill -9 both are there" {
    parrot_transcript '! waiting' | tee before >r
    start_host --game=parrot --record=r --force
    typed a >&9
    wait_until grep -q '1>' screen
    cmp before r
    run -2 gamehost --resume=r
    assert_contains "$output" "another gamehost is recording"
    kill -KILL "$host"
    wait_for_host
    cmp before r
    run -0 gamehost --resume="$(echo .gamehost-*)" <<<b
    assert_equal "$output" $'1> b\n2> '
}

@test "--force keeps the file's mode and its links, also when a signal ends the recording" {
    seq 1000 >r
    chmod 640 r
    ln -s r soft
    for name in soft hard; do
        rm -f keyboard
        start_host --game=parrot --record=$name --force
        typed $name >&9
        wait_until grep -q "$name" screen
        kill -TERM "$host"
        wait_for_host
        assert_equal "$(tail -n 3 r)" "$(typed "| $name" '? 1> $' '! waiting')"
        [[ -e hard ]] || ln r hard
    done
    assert_equal "$(stat -c '%a %h' r) $(readlink soft) $(find . -name '.gamehost-*')" "640 2 r "
}

@test "--resume names the file that it needs, in a form that a shell takes" {
    cp games/parrot.so 'my pet.so'
    gamehost --game='./my pet.so' --record=r </dev/null
    run -2 gamehost --resume=r
    assert_contains "$output" "as in --game='./my pet.so'"
}

@test "a recording stops before it is too large to read" {
    run -1 bash -c "yes big | head -n 17 | '$GAMEHOST' --game=parrot --record=r >/dev/null"
    assert_contains "$output" "the recording stops here, before it passes the limit of 256 MiB"
    assert_equal "$(tail -n 1 r)" "! waiting"
    assert_equal "$(grep -c '^>' r)" 15
    rm r
}

@test "only format 2 lets :undo follow the end of a game, and a pipe never does" {
    parrot_transcript '> win' '| win' '> :undo' '? 0> $' '! waiting' >one
    sed '1s/1/2/' one >two
    assert_replays two
    run -0 gamehost --resume=two < <(typed win :undo a)
    assert_equal "$output" '0> win'
    run -1 gamehost replay one
    assert_contains "$output" "left the input from this line on unread"
    run -2 gamehost --resume=one
}

@test "a game's data file travels in its recording and its saves" {
    cp "$FIXTURE_PLUGINS/reciter.so" games/
    echo verse >poem
    gamehost --game=reciter --seed=1 --record=r ./poem <<<':save s'
    assert_equal "$(<r)" "$(typed 'gamehost transcript 2' 'game: reciter' 'args: ./poem' 'seed: 1' \
        '' '@ given poem' '| verse' '@ play' '| verse' '? > $' '! waiting')"
    assert_same_file s r
    echo changed >poem
    run -0 gamehost --resume=r < <(typed :undo draw)
    assert_equal "$output" $'verse\n> This game has no undo.\n> '
    assert_equal "$(tail -n 1 r)" '! exit 0'
    assert_replays r s
    sed '/^@ given/,/^@ play/d; s/verse/changed/' s >reads-no-path
    run -1 gamehost replay r reads-no-path
}
