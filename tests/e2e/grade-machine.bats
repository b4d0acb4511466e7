#!/usr/bin/env bats
# gamehost grade: the machine decides no mark.

load download

@test "a full disk is no verdict, and is not cached" {
    needs cc unshare
    unshare -rm mount -t tmpfs none scratch || skip "no file system can be mounted here"
    mkdir download/ada
    echo 'int puts(const char *); int main(void) { return puts("right") < 0; }' >download/ada/main.c
    options=(--submissions=download --build='cc -o main main.c' --exec=./main --cache=cache)
    run -1 unshare -rm sh -c 'mount -t tmpfs -o size=16k none scratch && exec "$@"' - \
        "$GAMEHOST" grade --no-sandbox "${options[@]}" checks
    assert_contains "$output" "ada was not graded: the disk of"
    assert_equal "$(verdicts "${options[@]}")" "ada passed"
}

@test "a disk that fills during a play is no verdict" {
    needs unshare
    unshare -rm mount -t tmpfs none scratch || skip "no file system can be mounted here"
    mkdir download/ada
    echo 'head -c 300K /dev/zero >save 2>/dev/null && echo right' >download/ada/main.sh
    run -1 unshare -rm sh -c 'mount -t tmpfs -o size=200k none scratch && exec "$@"' - \
        "$GAMEHOST" grade --no-sandbox --submissions=download --exec='sh main.sh' checks
    assert_contains "$output" "ada was not graded"
}

@test "the teacher's limit on the size of a file is no verdict" {
    upload ada/main.sh
    head -c 100K /dev/zero >download/ada/data
    ulimit -f 64
    run -1 grade --submissions=download --exec='sh main.sh'
    assert_contains "$output" "ada was not graded"
}

@test "the cache knows the limits that a program inherits" {
    mkdir download/ada
    echo 'ulimit -s' >download/ada/main.sh
    transcript checks/only.transcript '| 4096' '! exit 0'
    options=(--submissions=download --exec='sh main.sh' --cache=cache)
    assert_equal "$(ulimit -S -s 2048 && verdicts "${options[@]}")" "ada wrong-output"
    assert_equal "$(ulimit -S -s 4096 && verdicts "${options[@]}")" "ada passed"
}
