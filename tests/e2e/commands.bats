#!/usr/bin/env bats
# The host's commands in line mode.

load harness

# The last board and prompt after the given lines.
last_screen() {
    typed "$@" | gamehost --game=lightsout --seed=7 | tail -n 6
}

@test "undo and redo go any number deep" {
    assert_equal "$(last_screen 11 22 33 :undo :undo)" "$(last_screen 11)"
    assert_equal "$(last_screen 11 22 33 :undo :undo :undo :redo :redo)" "$(last_screen 11 22)"
    [[ $(last_screen 11) != "$(last_screen 11 22)" ]]
}

@test "a step is one line that completed a move, with the lines that led to it" {
    assert_equal "$(last_screen 11 2 '' 2 :undo)" "$(last_screen 11)"
    assert_equal "$(last_screen 11 '22 33' :undo)" "$(last_screen 11)"
    assert_equal "$(last_screen 11 22 oops :undo)" "$(last_screen 11)"
}

@test "with half a move typed, undo drops that half and there is no hint" {
    assert_equal "$(last_screen 11 2 :undo 33)" "$(last_screen 11 33)"
    assert_contains "$(last_screen 2 :hint)" $'No hint: finish the move\nRC: '
}

@test "undo of the first opening in mines deals the same board again" {
    play() { typed "$@" | gamehost --game=mines --seed=3 | tail -n 12; }
    assert_equal "$(play '1 1' :undo '5 5')" "$(play '5 5')"
}

@test "restart prints the first turn and clears the history" {
    run -0 gamehost --game=parrot x < <(typed a :restart :undo :redo)
    assert_equal "$output" "$(typed '[x]' '0> a' '1> [x]' '0> There is nothing to undo.' \
        '0> There is nothing to redo.' '0> ')"
}

@test "memory refuses undo, redo and restart" {
    for command in undo redo restart; do
        run -0 gamehost --game=memory < <(typed a1 ":$command")
        assert_contains "$output" "This game has no $command, since that would show the answer."
    done
}

@test "the host answers, then repeats the prompt" {
    run -0 gamehost --game=parrot go < <(typed :hint :hnit ::hint $':QUIT\r' never)
    assert_equal "$output" "$(typed '[go]' '0> Hint: go (as told)' \
        "0> There is no command ':hnit'; did you mean ':hint'?" '0> :hint' '1> ')"
}

@test "a hint can be typed as it stands, and a game need give none" {
    run -0 gamehost --game=parrot :go <<<:hint
    assert_contains "$output" "Hint: ::go ("
    run -0 gamehost --game=bare <<<:hint
    assert_equal "$output" $'bare> No hint: this game gives no hints\nbare> '
}

@test ":help gives the game's moves and every command" {
    run -0 gamehost --game=mines <<<:help
    for word in 'f ROW COL' :hint :undo :redo :restart :seed :save :quit ::; do
        assert_contains "$output" "$word"
    done
}

@test ":seed gives a command line that deals the game again" {
    command=$(gamehost --game=parrot -- --seed=4 "it's \$x" <<<:seed | sed -n 's/^0> gamehost/gamehost/p')
    assert_equal "$(eval "$command" </dev/null)" $'[--seed=4]\n[it\'s $x]\n0> '
    gamehost --game=lightsout --size=9 <<<:seed >first
    eval "$(sed -n 's/^RC: gamehost/gamehost/p' first)" <<<:seed | cmp - first
}

@test ":seed and :save say where the game was found, if the player had to" {
    mkdir 'my games'
    mv games/parrot.so 'my games'
    for how in '--plugin-dir=my games' '--game=my games/parrot.so'; do
        typed :seed ':save s' | gamehost --game=parrot "$how" >said
        assert_equal "$(eval "$(grep -o 'gamehost .*' said)" </dev/null)" '0> 0> '
        rm s
    done
}

@test ":save writes what a recording would" {
    typed 11 :hint 22 :undo oops ':save my game.transcript' |
        gamehost --game=lightsout --seed=7 --record=recorded.transcript
    assert_same_file 'my game.transcript' recorded.transcript
    assert_replays 'my game.transcript'
}

@test ":save replaces only its own earlier save" {
    echo precious >other
    run -0 gamehost --game=parrot --record=r < <(typed ':save other' ':save r' ':save' \
        ':save no/where' ':save own' a ':save own')
    assert_contains "$output" "Not saved: other: the file exists"
    assert_contains "$output" "Not saved: r: this game is being recorded there"
    assert_contains "$output" "Not saved: name a file"
    assert_contains "$output" "Not saved: no/where: No such file"
    assert_equal "$(<other)" precious
    assert_same_file own r
}

@test "autoplay counts wins the same way for any -j" {
    run -0 gamehost autoplay --game=lightsout --games=40 --seed=1 -j1
    assert_contains "${lines[-1]}" "won 40 of 40: 100.00% (95% interval 91.24% to 100.00%)"
    one=${lines[-2]}
    run -0 gamehost autoplay --game=lightsout --games=40 --seed=1 -j 5
    assert_equal "${lines[-2]}" "$one"
}

@test "autoplay stops on a game whose hints do not finish it" {
    run -2 gamehost autoplay --game=bare
    assert_equal "$output" "gamehost: the game 'bare' has no hints to follow"
    run -2 gamehost autoplay --game=lightsout --size=1
    for pair in ":gives no hint" "again:is not finished after 100000 hints" \
        "bad:rejected its own hint 'bad'" "crash:crashed"; do
        run -1 gamehost autoplay --game=parrot --seed=5 "${pair%%:*}"
        assert_contains "$output" "with --seed=5, the game 'parrot' ${pair#*:}"
    done
}

@test "a ~ in --game is the home folder" {
    mkdir home
    cp "$BUILDDIR/plugins/lightsout.so" home/own.so
    HOME=$PWD/home run -0 gamehost autoplay --game=~/own.so --games=1
}

@test "a command behind an option is told to come first" {
    run -2 gamehost --plugin-dir=. replay x
    assert_contains "$output" "the command comes first: gamehost replay"
}
