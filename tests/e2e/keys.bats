#!/usr/bin/env bats
# Single keys in transcripts of lines. These need no libvterm.

load common
load programs

@test "a key arrives alone, with no newline, in either format" {
    transcript old.transcript '^ a' '|  61' '^ Enter' '|  0a' '^ Up' '|  1b 5b 41' '! exit 0'
    sed '1s/1/2/' old.transcript >new.transcript
    assert_passes --exec="sh -c 'stty -icanon; od -An -tx1 -N1; od -An -tx1 -N1; od -An -tx1 -N3'" .
}

@test "the arrows follow the mode that the program has asked for" {
    transcript_2 t.transcript '? \x1b[?1h' '^ Up' '|  1b 4f 41' '! exit 0'
    assert_passes --exec="sh -c 'stty raw; printf \"\\\\033[?1h\"; od -An -tx1 -N3'" t.transcript
}

@test "keys are edited into a line for a program that reads lines" {
    transcript_2 t.transcript '^ a' '^ x' '^ Backspace' '^ Enter' '| a' '^ Ctrl-D' '! exit 0'
    assert_passes --exec=cat t.transcript
}

@test "Ctrl-C interrupts, unless the program has turned that off" {
    transcript t.transcript '^ Ctrl-C' '! exit 130'
    assert_passes --exec=cat t.transcript
    transcript_2 t.transcript '^ Ctrl-C' '| caught' '! exit 3'
    assert_passes --exec="bash -c 'trap \"echo caught; exit 3\" INT; read -r'" t.transcript
    transcript_2 t.transcript '^ Ctrl-C' '|  03' '! exit 0'
    assert_passes --exec="sh -c 'stty raw; od -An -tx1 -N1'" t.transcript
}

@test "a program that interrupts itself has crashed" {
    transcript_2 t.transcript '> a' '! exit 130'
    run -1 gamehost replay --exec="sh -c 'read -r line; kill -INT \$\$'" t.transcript
    assert_contains "$output" "crashed (Interrupt)"
}

@test "a game loop that asks for keys without waiting gets them" {
    transcript_2 t.transcript '| ready' '^ a' '| got a' '! exit 0'
    cat >loop <<'END'
stty -icanon min 0 time 0
echo ready
until key=$(dd bs=1 count=1 status=none); [ "$key" ]; do sleep 0.2; done
echo "got $key"
END
    assert_passes --exec='sh loop' t.transcript
}

@test "without libvterm, a screen is refused with what is missing" {
    transcript_2 t.transcript 'screen: 80x24' '! exit 0'
    run gamehost replay --exec=true t.transcript
    if [[ $HAVE_VTERM == no ]]; then
        assert_status 2
        assert_contains "$output" "a screen needs libvterm, and this gamehost was built without it"
    else
        assert_status 0
    fi
}
