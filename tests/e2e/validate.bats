#!/usr/bin/env bats
# gamehost validate: each check catches a plugin that is broken in that way alone.
# shellcheck disable=SC2154 # bats sets $stderr

load common

validate() {
    run --separate-stderr gamehost validate --plugin-dir="$FIXTURE_PLUGINS" --games=20 "$@"
}

# Takes the fixture, the verdict, the one check that it fails, the cause, and any options.
assert_caught() {
    validate "broken_$1" "${@:5}"
    assert_status 1
    assert_equal "$(grep -E '^(failed|crashed|timed out)' <<<"$output" | cut -c 1-20 | xargs)" "$2 $3"
    assert_contains "$output" "$4"
    assert_contains "${lines[-1]}" " 1 failed"
}

inputs_of() {
    sed -n 's/^> \?//p' "$1"
}

@test "games validate with arguments too" {
    validate mines --rows=3 --cols=4 --mines=2 --first=safe
    assert_status 0
    validate --games=7 lightsout -- --size=11
    assert_status 0
}

@test "a sound plugin passes every check, and the report is the same each time" {
    validate broken_nothing
    assert_status 0
    assert_equal "${lines[-1]}" "13 passed, 0 failed"
    assert_equal "$stderr" ""
    local first=$output
    validate broken_nothing
    assert_equal "$output" "$first"
    validate broken_nothing --seed=500
    [[ $output != "$first" ]]
}

@test "checks of entries that the game lacks are skipped, not passed" {
    validate bare
    assert_status 0
    assert_contains "$output" "skipped   hint       the game has no hint()"
    assert_equal "${lines[-1]}" "9 passed, 0 failed, 4 skipped"
}

@test "vtable: the symbol, ABI version, size and entries" {
    assert_caught symbol failed vtable "lacks the symbol gamehost_plugin"
    assert_caught abi failed vtable "built for ABI version 4"
    assert_caught size failed vtable "set .size = sizeof(struct gamehost_game)"
    assert_caught oversize failed vtable "set .size = sizeof(struct gamehost_game)"
    assert_caught entry failed vtable "lacks the required entry 'show'"
    assert_caught summary failed vtable ".summary must be one line"
    assert_caught flags failed vtable "no gamehost_flag"
    assert_equal "${lines[-1]}" "0 passed, 1 failed, 12 skipped"
}

@test "vtable: the size is checked for the first ABI too" {
    "${CC:-cc}" -shared -fPIC -I"$SRCDIR/tests/fixtures/abi/1" -o old.so \
        "$SRCDIR/tests/fixtures/plugins/broken_oversize.c"
    validate old.so
    assert_status 1
    assert_contains "$output" "set .size = sizeof(struct gamehost_game)"
}

@test "vtable: a crash, an exit and a hang while loading are told apart" {
    assert_caught load_crash crashed vtable "loading crashed (Segmentation fault)"
    assert_caught load_exit crashed vtable "loading called exit(0)"
    assert_lacks "$output" noise
    assert_caught load_hang "timed out" vtable "loading did not end within 0.2 s" --timeout=0.2
}

@test "imports: each is named, with what to use instead" {
    assert_caught imports failed imports "printf, stderr: print with host->print()"
    assert_contains "$output" "getchar: take input from the line"
    assert_contains "$output" "rand: draw from host->random_below()"
    assert_contains "$output" "time: count moves"
    assert_contains "$output" "exit: return GAMEHOST_WON"
}

@test "imports: also in a fortified and stripped plugin" {
    "${CC:-cc}" -O2 -D_FORTIFY_SOURCE=2 -s -shared -fPIC -I"$SRCDIR/src" -o hardened.so \
        "$SRCDIR/tests/fixtures/plugins/broken_imports.c"
    validate hardened.so
    assert_status 1
    assert_contains "$output" "printf, stderr: print with"
}

@test "play: a crash is shrunk to a transcript that crashes in replay" {
    assert_caught crash crashed play "feed() crashed (Segmentation fault)" --record=fault.transcript
    assert_contains "$output" $'    ? at 9> $\n    > 3\n    ! waiting'
    assert_equal "$(inputs_of fault.transcript | grep -cvx '[123]')" 0
    run gamehost replay --plugin-dir="$FIXTURE_PLUGINS" fault.transcript
    assert_status 1
    assert_contains "$output" "crashed (Segmentation fault)"
}

@test "play: once the game is mended, --update turns that transcript into a test" {
    validate broken_crash --record=fault.transcript
    gamehost replay --plugin-dir="$FIXTURE_PLUGINS" --game=broken_nothing --update fault.transcript
    gamehost replay --plugin-dir="$FIXTURE_PLUGINS" --game=broken_nothing fault.transcript
}

@test "play: a long line is shrunk to the shortest that crashes" {
    assert_caught long_line crashed play "feed() crashed (Aborted)" --record=fault.transcript
    assert_equal "$(inputs_of fault.transcript | wc -lc | xargs)" "1 22"
}

@test "play: a hang is shrunk to its one line" {
    assert_caught hang "timed out" play "feed() did not end" --timeout=1 --record=fault.transcript
    assert_equal "$(grep '^>' fault.transcript)" ">"
}

@test "play: a flood, a bad result, and crashes in the other entries" {
    assert_caught flood failed play "feed() printed too much output"
    assert_caught result failed play "feed() returned a value that is no gamehost_result"
    assert_caught finish crashed play "finish() crashed"
    assert_caught hint_crash crashed play "hint() crashed"
}

@test "play: a forgotten state_size" {
    assert_caught state_size failed play "start() wrote past the end of the state"
}

@test "play: with neither view nor hints, legal moves are found by trying" {
    assert_caught blind crashed play "feed() crashed"
}

@test "play: a fault that one play does not bring back is called so" {
    assert_caught worn_out crashed play "it may depend on earlier games"
}

@test "arguments: a crash on an option from the game's help, and a refusal without a word" {
    assert_caught arguments crashed arguments "args: --top=-" --games=100
    assert_caught silent failed arguments "prints no line that says why"
}

@test "clicks: an illegal move in the view, and a cell outside the grid" {
    assert_caught click failed clicks "view() offers '4', but feed() rejects it" --record=a.transcript
    assert_equal "$(inputs_of a.transcript)" 4
    assert_caught grid failed clicks "a cell is outside the grid"
}

@test "clicks: a key, an action and the end of a half-typed move may be rejected" {
    validate speller
    assert_status 0
    assert_contains "$output" " drawn)"
    assert_equal "$(sed -n 's/.*always rejected: //p' <<<"$output" | tr -d , | xargs -n 1 | sort | xargs)" \
        "erase wall"
}

@test "clicks: an unknown key, a note outside the grid, and an opening that is no move" {
    assert_caught key failed clicks "a key is neither printable ASCII nor a gamehost_key"
    assert_caught notes failed clicks "in notes(), a note is outside the grid"
    assert_caught opening failed clicks "gives '7' as the opening, but a new game rejects it"
}

@test "arguments: a preset that is rejected, and one that is badly quoted" {
    assert_caught preset failed arguments "start() rejects the preset bare: unknown argument"
    assert_contains "$output" "args: a b"
    assert_caught preset_quote failed arguments "in the arguments of the preset 'open'"
}

@test "play: a text adventure is won by the pairs of words on its screen" {
    run -0 gamehost validate "$FIXTURE_PLUGINS/cave.so"
    assert_contains "$output" 'games: 100 ('
    assert_lacks "$output" '(0 won'
}

# Writes a transcript of the game $1 with the other arguments as its input.
transcript_of() {
    printf '%s\n' 'gamehost transcript 1' "game: $1" 'seed: 7' ''
    printf '> %s\n' "${@:2}"
}

@test "play: it says when no game reached an ending, and plays on from the game's transcripts" {
    cp "$FIXTURE_PLUGINS/vault.so" .
    transcript_of another '4 8 15' '16 23 42' >another.transcript
    echo 'not a transcript' >broken.transcript
    run -0 gamehost validate vault.so
    assert_contains "$output" 'games: 100 (0 won'
    assert_contains "$output" 'no game reached an ending'

    transcript_of vault '4 8 15' '16 23 42' >win.transcript
    run -0 gamehost validate vault.so
    assert_contains "$output" 'games: 126 ('
    assert_lacks "$output" '(0 won'
    assert_lacks "$output" 'no game reached an ending'
}

@test "play: a fault is found where only a transcript leads, with its arguments and its seed" {
    cp "$FIXTURE_PLUGINS/vault.so" .
    mkdir vault
    transcript_of vault '4 8 15' '16 23 42' | sed '2a args: trapped' >vault/win.transcript
    run -1 gamehost validate vault.so --record=fault.transcript
    assert_contains "$output" 'feed() crashed'
    assert_contains "$(<fault.transcript)" $'args: trapped\nseed: 7'
    assert_equal "$(inputs_of fault.transcript | head -n 1)" '4 8 15'
}

@test "play: a data file gives words to try, is read in start() alone, and goes into the transcript" {
    echo excelsior >motto.txt
    assert_caught late_read failed play "feed() " --record=fault.transcript
    assert_contains "$output" read_file
    assert_contains "$(<fault.transcript)" $'@ given motto.txt\n| excelsior\n@ play\n| excelsior\n'
}

@test "advice: an illegal hint, and one with a cell outside the grid" {
    assert_caught hint_cell failed advice "a hint's cell is outside the grid"
    assert_caught advice failed advice "hint() advises '9', but feed() rejects it"
}

@test "repeat: a static variable, also one that matters just once" {
    assert_caught repeat failed repeat $'first:   game 1\n      second:  game 2'
    assert_caught once failed repeat "first:   Off we go!"
}

@test "repeat: uninitialised memory" {
    [[ -z ${SANITIZE:-} ]] || skip "ASan fills new memory itself"
    assert_caught heap failed repeat "start() differs"
}

@test "instances: state in a global" {
    assert_caught instances failed instances "move globals into the state"
}

@test "muted: a game that goes another way" {
    assert_caught muted failed muted "host->muted changed the game"
}

@test "rejected: a bad line that changes the game" {
    assert_caught rejected failed rejected "differs after input line 1" --record=fault.transcript
    assert_equal "$(grep -ac '^>' fault.transcript)" 1
}

@test "show, view and hint: each must change nothing" {
    local entry
    for entry in show view hint; do
        assert_caught $entry failed $entry "feed() differs on input line 1"
    done
    assert_caught notes_change failed view "feed() differs on input line 1"
}

@test "--record writes nothing after a pass, and replaces a file only with --force" {
    validate broken_nothing --record=fault.transcript
    [[ ! -e fault.transcript ]]
    echo mine >fault.transcript
    validate broken_result --record=fault.transcript
    assert_status 2
    assert_equal "$(<fault.transcript)" mine
    validate broken_result --record=fault.transcript --force
    assert_status 1
    assert_equal "$(inputs_of fault.transcript | cut -c 1)" 2
}

@test "a file that is no plugin fails; bad usage is status 2" {
    echo text >text.so
    validate text.so
    assert_status 1
    assert_contains "$output" "not a shared library"
    validate
    assert_status 2
    validate ./missing.so
    assert_status 2
    assert_contains "$stderr" "No such file"
    validate mine
    assert_status 2
    assert_contains "$stderr" "did you mean 'mines'?"
    validate --sed=1 mines
    assert_status 2
    assert_contains "$stderr" "did you mean '--seed'?"
    validate mines --rows=0
    assert_status 2
    assert_contains "$stderr" "the game does not start: "
}

@test "a beat and a panel's click must be legal, and a score must repeat" {
    assert_caught beat failed clicks "view() offers 'tick', but feed() rejects it"
    assert_caught panel failed clicks "view() offers '4', but feed() rejects it"
    assert_caught score failed repeat "score() differs"
}
