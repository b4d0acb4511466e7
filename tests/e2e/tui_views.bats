#!/usr/bin/env bats
# What a game can ask of the full screen beyond a grid of clicks, and what it gets without one.

load tmux

# open_game PLUGIN KIND. The plugins are variants of tests/fixtures/plugins/view_kinds.c.
open_game() {
    open_terminal
    enter "gamehost --tui --game=$FIXTURE_PLUGINS/$1.so --record=game.transcript $2"
    wait_for 'Fed <>'
}

assert_played() {
    assert_ends_with 0
    assert_equal "$(inputs_of game.transcript)" "$1"
}

@test "a game that owns every letter gets them, and Esc leads to the host's commands" {
    open_game view_kinds letters
    wait_for 'a-z guess'
    wait_for 'U redo R restart ? help Esc more'
    keys q q u
    wait_for 'You said u.'
    keys Escape
    wait_for 'u undo U redo t hint R restart n new game s save ? help q quit'
    keys u
    wait_for 'Fed <q>'
    keys '?'
    wait_for 'Esc, then q leave'
    keys Enter M-q
    assert_played 'q,u,:undo'
}

@test "arrows slide a board that has neither cursor nor labels; the wheel does not" {
    open_game view_no_cursor arrows
    wait_for 'Arrows slide d draw p pass x leave'
    wait_for ' 8 16 32 64'
    lacks '['
    lacks '1 2 3 4'
    assert_contains "$(screen -e)" '48;5;75'
    click_at 64 40 10
    keys Up s p Down
    wait_for 'You said wall.'
    keys Escape p
    wait_for 'Paused.'
    keys x d
    wait_for 'It is a draw.'
    keys Left x q
    assert_played 'up,south,pass,wall,draw'
}

@test "keys and the middle button act on the cursor's cell, which skips a gap" {
    open_game view_kinds cells
    wait_for 'Enter take 1 fill Backspace erase'
    wait_for '─┼─'
    wait_for '1 a │ [b] d'
    keys 1 Right BSpace Down DC Left Left 1
    wait_for 'Fed <e=1>'
    click 0 1 3
    click 1 1 2
    click 0 2 4
    keys q
    assert_played 'b=1,d=0,h=0,e=1,around b,h'
}

@test "a hint lights its cells for one key, and the notes stay until they are put away" {
    open_game view_kinds cells
    keys t
    wait_for '[h]'
    eventually shows_colour 160
    keys c
    wait_for 'The odds, in percent.'
    run ! shows_colour 160
    keys 1
    wait_for 'Fed <h=1>'
    wait_for '2 75 │'
    keys c
    wait_for '2 e │'
    lacks percent
}

@test "a line is typed below a board, whose cells can still be played" {
    open_game view_kinds words
    wait_for 'Type any word.'
    keys q u i z z BSpace Home DC
    wait_for 'Word: uiz'
    keys Enter Enter
    enter wall
    wait_for 'You said wall.'
    enter :undo
    enter :bogus
    wait_for "There is no command ':bogus'"
    enter :quit
    assert_played 'uiz,cell,wall,:undo'
}

@test "Up and Down bring back typed lines, and Ctrl-P does where Up moves a cursor" {
    open_game view_kinds text
    enter one
    enter two
    keys t h Up Up Up Enter Up Down '!' Enter
    keys M-q
    assert_played 'one,two,one,!'
    enter "gamehost --tui --game=$FIXTURE_PLUGINS/view_kinds.so --record=game.transcript --force words"
    wait_for 'Word:'
    keys a Enter b Enter Up Enter C-p Up Enter M-q
    assert_played 'a,b,cell,a'
}

@test "labels that are too wide are stacked or given room, and marked where they are cut" {
    open_game view_sizes clues
    wait_for $'\n 7\n 8 11\n 9 4 6\n 1 2 3 4 5 6 7 8 9 10 . . . \n'
    resize 24 8
    wait_for '…'
    resize 24 24
    wait_for '1 2 3 4 5 6… . . .'
}

@test "a map of 60 columns fits, and a click finds its cell" {
    open_game view_sizes map
    wait_for " 3 $(printf '#%.0s' {1..60})"$'\n'
    read -r x y < <(find_text '###')
    click_at 0 $((x + 59)) $((y + 1))
    wait_for 'Fed <119>'
}

@test "panels stand beside the board and take clicks, and nothing shifts as texts get shorter" {
    open_game view_sizes panels
    wait_for '12 [wide]'
    wait_for 'wide Sixes, not yet scored'
    wait_for 'Click hold'
    local before
    before="$(find_cell 1 1) $(find_text Card)"
    click_on_text Y
    click_on_text X
    settle_on '. Sixes 6'
    assert_equal "$(find_cell 1 1) $(find_text Card)" "$before"
    resize 30 24
    wait_for '→'
    keys q
    assert_played hold
}

@test "a game with no board has its panels above its text" {
    open_game view_sizes text
    wait_for $'Pack\n a lamp\nNext?'
}

@test "Esc drops half a move, and the game still counts" {
    open_game view_sizes panels
    keys Enter a
    wait_for 'Esc drop the move'
    keys Escape
    wait_for 'Fed <33>'
    keys M-w
    wait_for 'is your best time'
    keys q
    assert_played '33,pick,:undo,win'
}

@test "a game can show its text too, and forbid undo without hiding the cursor" {
    open_game view_with_text cells
    wait_for 'Welcome.'
    keys Enter
    wait_for 'Next? b'
    wait_for 'You said b.'
    shows '[b]'
    lacks 'u undo'
    keys u
    wait_for 'This game has no undo'
}

@test "a game with no grid is played by its text, which scrolls and is cleared" {
    open_game view_kinds text
    wait_for 'Esc commands'
    enter long
    wait_for 'PgUp PgDn scroll'
    assert_contains "$(screen)" $'\nLine    49\nYou said long.\nNext?'
    keys PPage PPage
    wait_for $'Welcome.\nNext? long'
    enter clear
    wait_for 'You said clear.'
    lacks Line
    enter leave
    wait_for 'The game has ended.'
    shows 'You said leave.'
    keys q
    assert_played 'long,clear,leave'
}

@test "the last words of a game that is left outlive its board" {
    open_game view_no_cursor arrows
    keys x
    assert_played leave
    shows $'You said leave.\nstatus'
}

@test "a plain program is played by its text, and its last move can be undone" {
    # shellcheck disable=SC2016 # for the script
    printf '%s\n' '#!/bin/sh' 'printf "Name? "; read -r a' 'printf "Hello, $a. Age? "; read -r b' \
        'echo "$a is $b."' >ask
    chmod +x ask
    open_terminal
    enter 'gamehost --tui --game=./ask --record=game.transcript'
    wait_for 'Name?'
    enter Ada
    enter 36
    wait_for $'Name? Ada\nHello, Ada. Age? 36\nAda is 36.'
    wait_for 'The game has ended.'
    keys u
    wait_for 'Esc commands'
    enter 37
    wait_for 'Ada is 37.'
    keys q
    assert_played 'Ada,36,:undo,37'
}

@test "a program keeps its colours, and all its text when it is resumed" {
    cat >paint <<'END'
#!/bin/sh
while printf '\033[1;31mWord?\033[m ' && read -r word; do
    printf '\033[30;42m%s\033[49m, \033[38;5;41mplain\033[0m.\n' "$word"
done
END
    chmod +x paint
    printf 'one\ntwo\n' | gamehost --game=./paint --record=game.transcript >/dev/null
    open_terminal
    enter 'gamehost --tui --game=./paint --resume=game.transcript'
    wait_for 'Word?'
    enter three
    wait_for $'Word? one\none, plain.\nWord? two\ntwo, plain.\nWord? three\nthree, plain.\nWord?'
    eventually has_texts_on 77 one,two,three
    assert_equal "$(screen -e | grep -c '38;5;196m.*Word?')" 4
}

@test "a game that keeps a secret does not show its earlier screens when it is resumed" {
    gamehost "--game=$FIXTURE_PLUGINS/cave.so" --record=game.transcript <<<'take lamp' >/dev/null
    open_terminal
    enter "clear; gamehost --tui --game=$FIXTURE_PLUGINS/cave.so --resume=game.transcript"
    wait_for 'you can go down'
    lacks lamp
}
