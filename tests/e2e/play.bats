#!/usr/bin/env bats
# Starting a game, and every way in which a play can end.
# shellcheck disable=SC2154 # bats sets stderr

load harness

@test "--version and every command's --help" {
    run -0 gamehost --version
    assert_contains "$output" "gamehost 1."
    for command in "" replay autoplay new validate grade; do
        run -0 --separate-stderr gamehost ${command:+"$command"} --help
        assert_contains "$output" "Usage: gamehost $command"
        assert_equal "$stderr" ""
    done
}

@test "--help with --game adds the game's arguments" {
    for command in "" replay autoplay; do
        run -0 gamehost ${command:+"$command"} --game=mines --help
        assert_contains "$output" "--plugin-dir=DIR"
        assert_contains "$output" "--level="
    done
}

@test "alone and off a terminal, it prints the usage" {
    run -2 --separate-stderr gamehost
    assert_equal "$output" ""
    assert_contains "$stderr" "Usage: gamehost"
}

@test "a mistyped game, option or command gets the nearest" {
    run -2 gamehost --game=mnies
    assert_equal "$output" "gamehost: unknown game 'mnies'; did you mean 'mines'?"
    run -2 gamehost --gmae=mines
    assert_contains "$output" "did you mean '--game'?"
    run -2 gamehost --game=mines --sede=1
    assert_contains "$output" "did you mean '--seed'?"
    run -2 gamehost --game=mines --cols=100
    assert_lacks "$output" "did you mean"
    run -2 gamehost reply x
    assert_contains "$output" "did you mean 'replay'?"
    run -2 gamehost mines
    assert_contains "$output" "did you mean '--game=mines'?"
    run -2 gamehost replay --updat x
    assert_contains "$output" "did you mean '--update'?"
}

@test "a bad value is named" {
    for option in --seed=-1 --seed=18446744073709551616 --seed=0x1 --seed= --color=red --seed \
        --tui=1 --plugin-dir=nowhere --host-later; do
        run -2 gamehost --game=parrot "$option"
        assert_contains "$output" "${option%%=*}"
    done
}

@test "the game gets every argument that is not the host's, and all after --" {
    run -0 gamehost -5 --game parrot --see=1 'a b' --seed 3 -- --seed=4 --help </dev/null
    assert_equal "$output" $'[-5]\n[--see=1]\n[a b]\n[--seed=4]\n[--help]\n0> '
}

@test "a link named after a game plays it" {
    ln -s "$GAMEHOST" parrot
    run -0 ./parrot replay </dev/null
    assert_equal "$output" $'[replay]\n0> '
}

@test "a seed repeats a game, and no seed does not" {
    deal() { gamehost --game=lightsout --size=12 "$@" </dev/null; }
    assert_equal "$(deal --seed=18446744073709551615)" "$(deal --seed=18446744073709551615)"
    [[ $(deal) != "$(deal)" ]]
}

@test "the search path is tried in order" {
    mkdir -p first data/gamehost/plugins
    prompt_of() { gamehost "$@" </dev/null | tail -n 1; }
    cp games/bare.so data/gamehost/plugins/own.so
    cp games/bare.so data/gamehost/plugins/lightsout.so
    assert_equal "$(prompt_of --game=own)" "bare> "
    assert_equal "$(prompt_of --game=lightsout)" "RC: "
    cp games/parrot.so games/lightsout.so
    assert_equal "$(prompt_of --game=lightsout)" "0> "
    cp games/bare.so first/lightsout.so
    assert_equal "$(prompt_of --game=lightsout --plugin-dir=first)" "bare> "
}

@test "the current folder is searched only when a slash says so" {
    cp games/bare.so here.so
    GAMEHOST_PATH=: run -2 gamehost --game=here
    run -0 gamehost --game=./here.so </dev/null
}

@test "a file that is no library, or lacks the symbol, gets one message" {
    printf '%2000s' 'plain text' >text.so
    run -2 gamehost --game=./text.so
    assert_contains "$output" "gamehost: ./text.so: not a shared library"
    assert_equal "${#lines[@]}" 1
    echo 'int other;' | ${CC:-cc} -shared -fPIC -x c -o other.so -
    run -2 gamehost --game=./other.so
    assert_equal "$output" "gamehost: ./other.so: not a gamehost plugin: it lacks the symbol gamehost_plugin"
}

@test "a wrong ABI version gets one message" {
    echo 'unsigned gamehost_plugin[64] = {99, 256};' | ${CC:-cc} -shared -fPIC -x c -o next.so -
    run -2 gamehost --game=./next.so
    assert_contains "$output" "ABI version 99"
    assert_equal "${#lines[@]}" 1
}

@test "the end of input adds nothing, and a last line needs no newline" {
    printf 'a\r\nb' | gamehost --game=parrot >out
    printf '0> a\n1> b\n2> ' | cmp - out
}

@test "a pipe gets colour only with --color=always" {
    run -0 gamehost --game=mines --seed=1 <<<'5 5'
    assert_lacks "$output" $'\e'
    run -0 gamehost --game=mines --seed=1 --color=always <<<'5 5'
    assert_contains "$output" $'\e[0;'
    assert_lacks "$output" $'\e[2J'
}

@test "a closed pipe, a full disk and a closed stream end it with 1" {
    yes a | { gamehost --game=parrot 2>errors || echo $? >code; } | head -c 1
    assert_equal "$(<code) $(<errors)" "1 gamehost: cannot write the output: Broken pipe"
    for command in "--game=parrot" --list --help "replay $ONE_PRESS"; do
        run -1 bash -c "'$GAMEHOST' $command >/dev/full </dev/null"
        assert_contains "$output" "No space left on device"
        assert_equal "${#lines[@]}" 1
    done
    run -1 bash -c "'$GAMEHOST' --game=parrot --record=r.transcript >&- </dev/null"
    assert_replays r.transcript
}

@test "a line may be 64 KiB long, and an endless one is refused at once" {
    printf '%65536s\n' a | gamehost --game=parrot >out
    run -2 gamehost --game=parrot </dev/zero
    assert_contains "$output" "longer than the limit of 64 KiB"
}

@test "a plugin's fault is named, and its recording still replays" {
    for pair in "crash:crashed (Segmentation fault)" "overflow:crashed (Segmentation fault)" \
        "exit:called exit(0)" "flood:printed too much output" "nonsense:returned a value"; do
        run -1 gamehost --game=parrot --record=r.transcript --force < <(typed a "${pair%%:*}")
        assert_contains "$output" "gamehost: the game 'parrot' ${pair#*:}"
        assert_equal "$(tail -n 2 r.transcript)" $'? 1> $\n! waiting'
    done
}

@test "a fault in any entry is status 1, and the game is not called again" {
    cp "$FIXTURE_PLUGINS/flooding.so" games/
    for command in :hint :undo; do
        run -1 gamehost --game=flooding --record=r --force < <(typed a $command b)
        assert_equal "$output" "> > gamehost: the game 'flooding' printed too much output"
    done
    run -1 gamehost --resume=r <<<b
    assert_equal "$output" "gamehost: the game 'flooding' printed too much output"
    assert_replays r
    run -1 gamehost --game=flooding <<<':save s'
    assert_contains "$output" "Not saved: s: the game printed too much output"
}
