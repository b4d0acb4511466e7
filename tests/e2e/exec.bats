#!/usr/bin/env bats
# Replaying against outside programs: when they wait, what reaches them, and how they fail.

load common
load programs

setup_file() {
    build_adder
}

@test "a C program passes, though it never flushes its prompt" {
    assert_passes --exec="$ADDER" "$ADDS"
}

@test "a C++ program passes" {
    needs g++
    g++ -o adder "$PROGRAMS/adder.cpp"
    assert_passes --exec=./adder "$ADDS"
}

@test "a Python program passes, with and without readline" {
    needs python3
    assert_passes --exec="$PYTHON '$PROGRAMS/adder.py'" "$ADDS"
    assert_passes --exec="$PYTHON '$PROGRAMS/adder.py' readline" "$ADDS"
    assert_passes --no-pin --exec="$PYTHON '$PROGRAMS/adder.py'" "$ADDS"
}

@test "a Java program passes" {
    needs javac
    javac -J-XX:TieredStopAtLevel=1 -d . "$PROGRAMS/Adder.java"
    assert_passes --timeout=60 --exec='java -cp . Adder' "$ADDS"
}

@test "a program behind two shell wrappers passes" {
    printf '#!/bin/sh\nsh -c "%s; exit"\nexit\n' "$ADDER" >wrapper
    chmod +x wrapper
    assert_passes --exec=./wrapper "$ADDS"
}

@test "output that goes through a slow filter stays in its turn" {
    cat >filtered <<'END'
cat | while read -r line; do sleep 0.1; echo "got $line"; done
END
    transcript t.transcript '> a' '| got a' '> b' '| got b' '! waiting'
    assert_passes --exec='sh filtered' t.transcript
}

@test "a program that thinks for a second between lines passes" {
    assert_passes --timeout=60 --exec="$ADDER thinks" "$ADDS"
}

@test "waits in poll, select and epoll, and on /dev/tty, are seen" {
    for habit in poll select epoll tty; do
        assert_passes --exec="$ADDER $habit" "$ADDS"
    done
}

@test "a thread that never rests does not hide the wait" {
    assert_passes --exec="$ADDER spins-aside" "$ADDS"
}

@test "a thousand turns in a row each get their own output" {
    transcript t.transcript '? Number: $'
    seq 1000 | awk '{ print "> 1\n| Sum: " $1 "\n? Number: $" }' >>t.transcript
    echo '! waiting' >>t.transcript
    assert_passes --timeout=60 --exec="$ADDER" t.transcript
}

@test "the right text a turn late fails" {
    run gamehost replay --exec="$ADDER late-prompt" "$ADDS"
    assert_status 1
    assert_contains "$output" "adder.transcript:4: turn 1, at the start: wrong output"
}

@test "a program that waits where it should exit fails, and the other way round" {
    transcript t.transcript '? Number: $' '! exit 0'
    run gamehost replay --exec="$ADDER" t.transcript
    assert_contains "$output" "but the program is still waiting for input"
    transcript t.transcript '! waiting'
    run gamehost replay --exec=true t.transcript
    assert_contains "$output" "but the program exited with status 0"
}

@test "every byte of input arrives as typed, and every byte of output as printed" {
    local bytes
    bytes=$(seq 0 255 | grep -vx 10 | xargs printf '\\x%02x')
    transcript t.transcript "> $bytes" "| $bytes" '> :undo' '| :undo' '>' '|' '< end' '! exit 0'
    assert_passes --exec=cat t.transcript
}

@test "lines past the terminal's 4,095 bytes arrive whole" {
    transcript t.transcript
    for length in 4000 4095 4096 8000 65536; do
        printf '> %0*d\n| %0*d\n' "$length" 7 "$length" 7 >>t.transcript
    done
    echo '! waiting' >>t.transcript
    assert_passes --exec=cat t.transcript
}

@test "the end of input lasts" {
    transcript t.transcript '< end' '| 1' '| 2' '! exit 0'
    assert_passes --exec="sh -c 'cat; echo 1; cat; echo 2'" t.transcript
}

@test "arguments are added as words, and nothing in them is expanded" {
    # shellcheck disable=SC2016 # the dollar is the point
    transcript t.transcript 'args: "a b" $HOME;x *' '| [one two]' '| [a b]' '| [$HOME;x]' '| [*]' \
        '! exit 0'
    assert_passes --exec="printf '[%s]\n' 'one two'" t.transcript
}

@test "the program gets a plain terminal, default signals and no other descriptor" {
    transcript t.transcript '| dumb 24 80' '| 0 1 2 3' '| 141' '! exit 0'
    cat >probe <<'END'
echo "$TERM $(stty size)"
echo $(ls /proc/self/fd)
sh -c 'kill -PIPE $$'; echo $?
END
    assert_passes --exec='sh probe' t.transcript
}

@test "a crash, a hang, a flood and a wrong status are each named" {
    run gamehost replay --exec="$ADDER crashes" "$ADDS"
    assert_status 1
    assert_contains "$output" "after the input '2': the program crashed (Segmentation fault)"
    assert_contains "$output" $'standard error:\n  about to crash'
    run gamehost replay --timeout=0.3 --exec="$ADDER hangs" "$ADDS"
    assert_contains "$output" "the program timed out after 0.3 s (--timeout)"
    run gamehost replay --max-output=64K --exec="$ADDER floods" "$ADDS"
    assert_contains "$output" "the program printed too much: more than 64 KiB"
    run gamehost replay --exec="$ADDER fails" "$ADDS"
    assert_contains "$output" "expected '! exit 0', but the program exited with status 3"
}

@test "children that leave the session are ended too" {
    name=$(unique_name)
    cp "$ADDER" "$name"
    assert_passes --exec="./$name leaves-children" "$ADDS"
    assert_none_running "$name"
}

@test "a stop signal leaves no process" {
    name=$(unique_name)
    cp "$ADDER" "$name"
    for workers in -j2 --in-process; do
        "$GAMEHOST" replay "$workers" --timeout=600 --exec="setsid -w ./$name hangs" "$ADDS" 3>&- &
        wait_until is_running "$name"
        kill -TERM $!
        wait $! || assert_equal $? 143
        assert_none_running "$name"
    done
}

@test "a process that the shell started for the report is left alone" {
    bash -c 'exec "$@" > >(cat >report; touch complete)' - \
        "$GAMEHOST" replay --in-process --exec="$ADDER" "$ADDS"
    wait_until test -e complete
    assert_equal "$(cat report)" "1 passed, 0 failed"
}

@test "where no wait can be seen, the weaker check is announced" {
    run --separate-stderr gamehost replay --exec="$ADDER never-blocks" "$ADDS"
    assert_status 0
    # shellcheck disable=SC2154 # run sets it
    assert_contains "$stderr" "cannot tell when the program waits for input: it reads without"
    assert_contains "$stderr" "the output is compared as a whole"
}

@test "the weaker check takes a prefix at '! waiting', and can fail" {
    transcript good.transcript '? Number: $' '> 2' '| Sum: 2' '? Number: $' '! waiting'
    sed 's/Sum: 2/Sum: 3/' good.transcript >bad.transcript
    sed 's/Sum: 42/Sum: 43/' "$ADDS" >worse.transcript
    run gamehost replay -j3 --timeout=2 --exec="$ADDER never-blocks" .
    assert_status 1
    assert_contains "$output" "bad.transcript:2: wrong output"
    assert_contains "$output" $'-| Number: Sum: 3\n+| Number: Sum: 2'
    assert_contains "$output" "worse.transcript:7: wrong output"
    assert_contains "$output" "1 passed, 2 failed"
}

@test "where /proc shows no other process, the check is the weaker one, and nothing is recorded" {
    bwrap --unshare-user --bind / / true || skip "bubblewrap does not work here"
    local blind=(bwrap --unshare-user --dev-bind / / --bind /proc "$PWD/proc" --tmpfs /proc
        --symlink "$PWD/proc/self" /proc/self --setenv ASAN_OPTIONS detect_leaks=0 "$GAMEHOST")
    run "${blind[@]}" replay --exec="$ADDER" "$ADDS"
    assert_status 0
    assert_contains "$output" "the system does not show it in /proc; so the output is compared as"
    run "${blind[@]}" --exec="$ADDER" --record=t.transcript </dev/null
    assert_status 1
    [[ ! -e t.transcript ]]
}

@test "a plain pair is run as by a redirection" {
    printf '2\n40\n' >sum.in
    "$ADDER" <sum.in >sum.out
    assert_passes --exec="$ADDER" sum.in
    run gamehost replay --exec="$ADDER subtracts" sum.in
    assert_status 1
    assert_contains "$output" "sum.out:1: wrong output"
}

@test "--update completes a transcript from a program" {
    grep -v '^[|?!]' "$ADDS" >t.transcript
    assert_passes --update --exec="$ADDER" t.transcript
    diff t.transcript "$ADDS"
}

@test "a command that cannot run is refused once, with the cause" {
    touch plain
    cp "$ADDER" here
    while IFS='|' read -r command cause; do
        run gamehost replay --exec="$command" "$ADDS" "$ADDS"
        assert_status 2
        assert_equal "${#lines[@]}" 1
        assert_contains "$output" "$cause"
    done <<'END'
./missing|cannot run './missing': No such file or directory
./plain|Permission denied
/|Is a directory
here|it is not in PATH; did you mean './here'?
'open|cannot read the command
 |the command is empty
END
}

@test "a file that is there but cannot start is not called missing" {
    local start cause
    while IFS='|' read -r start cause; do
        printf '%b\necho hello\n' "$start" >script
        chmod +x script
        run gamehost replay --exec=./script "$ADDS"
        assert_status 2
        assert_contains "$output" "cannot run './script': $cause"
    done <<'END'
#!/bin/sh\r|its #! line ends in a carriage return
#!/bin/sh -e\r|its #! line ends in a carriage return
#! /usr/bin/env python3\r|its #! line ends in a carriage return
\xef\xbb\xbf#!/bin/sh|a byte-order mark stands before its #!
#!/no/such/python3 -u|it needs the interpreter /no/such/python3: No such file
#!|its #! line names no interpreter
MZ|Exec format error; it is neither built for this system nor a script with #!
END
    cc -Wl,--dynamic-linker=/no/such/ld.so -o binary -x c - <<<'int main(void) { return 0; }'
    run gamehost replay --exec=./binary "$ADDS"
    assert_contains "$output" "cannot run './binary': it needs the loader /no/such/ld.so"
}

@test "a script with CRLF line ends runs where its interpreter takes them" {
    needs perl
    transcript t.transcript '| hello' '! exit 0'
    for start in "$(command -v perl) -w" '/usr/bin/env -S perl -w'; do
        printf '#!%s\r\nprint "hello\\n";\r\n' "$start" >script
        chmod +x script
        assert_passes --exec=./script t.transcript
    done
}

@test "a recording shows the output, and is the transcript" {
    run gamehost --exec="$ADDER" --seed=7 --record=t.transcript <<<$'2\n40'
    assert_status 0
    assert_equal "$output" $'Number: Sum: 2\nNumber: Sum: 42\nNumber: Bye'
    diff t.transcript <(sed 's/^title.*/seed: 7/' "$ADDS")
}

@test "a recording keeps the arguments and the status" {
    gamehost --exec="$ADDER" --record=t.transcript fails </dev/null
    grep -qx 'args: fails' t.transcript
    assert_equal "$(tail -n 1 t.transcript)" '! exit 3'
    assert_passes --exec="$ADDER" t.transcript
}

@test "a program that prints for ever at the end of input is recorded as waiting" {
    run gamehost --exec="sh -c 'cat; yes $(printf '%04000d' 0)'" --record=t.transcript <<<hello
    assert_status 0
    assert_contains "$output" "the program printed too much; so the recording ends with '! waiting'"
    assert_equal "$(tail -n 3 t.transcript)" $'> hello\n| hello\n! waiting'
}

@test "a turn that crashes is left out, so that the recording replays" {
    run gamehost --exec="$ADDER crashes" --record=t.transcript <<<2
    assert_status 1
    assert_contains "$output" "about to crash"
    assert_contains "$output" "crashed (Segmentation fault); this turn is not recorded"
    assert_passes --exec="$ADDER crashes" t.transcript
}

@test "a stop signal ends the recording and the program" {
    name=$(unique_name)
    cp "$ADDER" "$name"
    mkfifo keys
    "$GAMEHOST" --exec="./$name leaves-children" --record=t.transcript <>keys >/dev/null 3>&- &
    echo 2 >keys
    wait_until grep -qs 'Sum: 2' t.transcript
    kill -TERM $!
    wait $! || assert_equal $? 143
    assert_none_running "$name"
    assert_equal "$(tail -n 2 t.transcript)" $'? Number: $\n! waiting'
}

@test "a recording replaces a file only with --force" {
    echo precious >t.transcript
    run gamehost --exec="$ADDER" --record=t.transcript </dev/null
    assert_status 2
    run gamehost --exec=./missing --force --record=t.transcript </dev/null
    assert_status 2
    assert_equal "$(cat t.transcript)" precious
    gamehost --exec="$ADDER" --force --record=t.transcript </dev/null
    assert_passes --exec="$ADDER" t.transcript
}
