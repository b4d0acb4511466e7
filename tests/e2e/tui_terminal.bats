#!/usr/bin/env bats
# The full screen and its terminal: size, abilities, and every way of leaving.

load tmux

@test "a large board scrolls with the cursor, by key, wheel and arrow mark" {
    play --game=mines --rows=99 --cols=99 --record=game.transcript
    wait_for '↑'
    keys -N 6 NPage
    keys End f
    wait_for '[F]'
    wait_for '99 . .'
    lacks '↓'
    lacks '→'
    keys Home
    wait_for '99 [.]'
    click_at 64 1 1
    wait_for '98 [.]'
    click_at 0 79 3
    keys f q
    assert_ends_with 0
    assert_equal "$(inputs_of game.transcript)" 'f 99 99,f 98 38'
}

@test "shrinking to almost nothing and growing again restores the picture" {
    play --game=mines --rows=60 --cols=60 --seed=1
    keys Enter NPage Up Up Up Right
    settle_on 'Moves: 1'
    before=$(picture)
    resize 30 8
    wait_for '? help q quit'
    wait_for '['
    resize 20 4
    wait_for 'Window too small'
    resize 1 1
    resize 80 24
    eventually picture_is "$before"
}

@test "every page takes keys in a window of any size" {
    open_terminal
    enter gamehost
    wait_for 'Choose a game'
    for size in '1 1' '2 3' '9 5' '200 2' '3 40'; do
        # shellcheck disable=SC2086 # width and height
        resize $size
        keys End a Tab Enter Enter t '?' NPage q s C-u Enter q
    done
    keys q
    eventually terminal_is_restored
    resize 80 24
    assert_ends_with 0
}

@test "Ctrl-C restores the terminal and ends the recording" {
    play --game=mines --record=game.transcript
    eventually terminal_is_taken
    keys Enter
    wait_for 'Moves: 1'
    keys C-c
    assert_ends_with 130
    assert_equal "$(tail -n 1 game.transcript)" '! waiting'
}

@test "SIGTERM restores the terminal" {
    play --game=mines
    kill -TERM "$(host_pid)"
    assert_ends_with 143
}

@test "Ctrl-Z restores the terminal, and fg the game, also by way of the background" {
    play --game=mines
    keys Enter
    settle_on 'Moves: 1'
    before=$(picture)
    for commands in fg 'bg; wait; fg'; do
        keys C-z
        assert_ends_with 148
        enter "$commands"
        eventually picture_is "$before"
        eventually terminal_is_taken
    done
    keys q
    assert_ends_with 0
}

@test "Ctrl-Z and fg work under a script too" {
    open_terminal
    enter "sh -c 'gamehost --tui --game=mines; exit 7'"
    wait_for 'q quit'
    keys C-z
    eventually terminal_is_restored
    wait_until is_stopped "$(pgrep -P "$(host_pid)")"
    enter fg
    wait_for 'q quit'
    keys q
    assert_ends_with 7
}

is_stopped() {
    [[ $(ps -o stat= -p "$1") == T* ]]
}

has_ended() {
    [[ $(ps -o stat= -p "$1") != [^Z]* ]]
}

@test "a suspended game can be ended from the shell" {
    play --game=mines
    pid=$(host_pid)
    keys C-z
    assert_ends_with 148
    kill -TERM "$pid"
    kill -CONT "$pid"
    wait_until has_ended "$pid"
    terminal_is_restored
}

@test "a game that crashes, exits or faults leaves the terminal restored, and is named" {
    for fault in 'c:crashed (Segmentation fault)' 'e:called exit(3)' 'g:returned'; do
        play "--game=$FIXTURE_PLUGINS/view_odd.so"
        keys "${fault%%:*}"
        assert_ends_with 1
        assert_contains "$(screen -J)" "view_odd.so' ${fault#*:}"
    done
}

@test "a fault in a hint ends the play" {
    open_terminal
    enter "gamehost --tui --game=$FIXTURE_PLUGINS/flooding.so"
    wait_for 'Esc commands'
    keys Escape t
    assert_ends_with 1
    assert_contains "$(screen -J)" "flooding.so' printed too much output"
}

hang_up() {
    local pid
    wait_for 'q quit'
    keys Enter s
    wait_for 'Save as'
    pid=$(host_pid)
    tmux kill-server
    wait_until has_ended "$pid"
    assert_equal "$(tail -n 1 game.transcript)" '! waiting'
}

@test "a hang-up ends it" {
    play --game=mines --record=game.transcript
    hang_up
}

@test "a hang-up ends it even where SIGHUP is ignored" {
    open_terminal
    enter "trap '' HUP; gamehost --tui --game=mines --record=game.transcript"
    hang_up
}

@test "it plays without UTF-8, with 8 colours, with none, and on a VT100" {
    open_terminal
    for setting in LC_ALL=C TERM=screen NO_COLOR=1 TERM=vt100; do
        enter "$setting gamehost --tui --game=lightsout 35"
        wait_for 'q quit'
        wait_for '3 . . [.] . .'
        case $setting in
        LC_ALL=C) assert_equal "$(screen | LC_ALL=C tr -d ' -~\n')" '' ;;
        TERM=screen) assert_contains "$(screen -e)" $'\e[43m' && assert_lacks "$(screen -e)" '8;5;' ;;
        *) assert_equal "$(screen -e | grep -cE $'\e''\[[34][0-8]')" 0 ;;
        esac
        keys Up Up Left Left Enter
        wait_for 'Congratulations!'
        keys C-c
        assert_ends_with 130
    done
}

@test "a terminal that says that it is light gets light tiles, and its answer is not typed" {
    open_terminal
    tmux set-option window-style bg=colour231
    play --game=lightsout --record=game.transcript 35
    eventually shows_colour 254
    run ! shows_colour 237
    keys q
    assert_ends_with 0
    assert_equal "$(inputs_of game.transcript)" ''
    tmux set-option window-style bg=colour16
    play --game=lightsout 35
    settle_on Par:
    shows_colour 237
}

@test "what the locale cannot show becomes a question mark" {
    LC_ALL=C open_terminal
    play "--game=$FIXTURE_PLUGINS/view_odd.so"
    wait_for '2 ?'
}

falls_back() {
    enter "clear; $1"
    wait_for "gamehost: $2; using line mode"
    wait_for "$3"
    keys C-d
    assert_ends_with 0
}

@test "where there can be no full screen, it says why and uses line mode" {
    open_terminal 120 24
    falls_back 'TERM=dumb gamehost --tui --game=lightsout' \
        'the terminal TERM=dumb has no full screen' 'RC:'
    falls_back 'TERM=unheard-of gamehost --tui --game=lightsout' \
        'the full screen does not know the terminal TERM=unheard-of' 'RC:'
    falls_back 'gamehost --tui --game=lightsout | cat' \
        'the full screen needs a terminal, and standard output is not one' 'RC:'
}
