#!/usr/bin/env bats
# The header as others use it: old copies, C99 and C++. Each folder in tests/fixtures/abi holds
# the header as that ABI version was released, and is never edited.

load common

ABI=$SRCDIR/tests/fixtures/abi
STRICT=(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
AS_PLUGIN=(-shared -fPIC -fvisibility=hidden)

# Builds NAME/tour.so against the header in the given folder.
build_tour() {
    mkdir "$1"
    "${CC:-cc}" -std=c99 "${STRICT[@]}" "${AS_PLUGIN[@]}" -I"$2" -o "$1/tour.so" "$ABI/everything.c"
}

# Prints the layout, under the header in the second folder, of all that the one in the first has.
layout_of() {
    local program=layout-$BASHPID
    "${CC:-cc}" -E -P "$1/gamehost.h" | awk -f "$ABI/layout.awk" >"$program.c"
    "${CC:-cc}" -I"$2" -o "$program" "$program.c" && "./$program" || echo "no layout under $2"
}

@test "the copies of the header are as they were released" {
    assert_equal "$(cksum <"$ABI/1/gamehost.h")" "3509077787 8059"
    assert_equal "$(cksum <"$ABI/2/gamehost.h")" "3927993526 12620"
    assert_equal "$(cksum <"$ABI/3/gamehost.h")" "3981439438 14759"
}

@test "the header gains no member or constant without a new ABI version, and a copy of that" {
    local version
    version=$(sed -n 's/^#define GAMEHOST_ABI_VERSION //p' "$SRCDIR/src/gamehost.h")
    assert_equal "$(layout_of "$SRCDIR/src" "$SRCDIR/src")" \
        "$(layout_of "$ABI/$version" "$ABI/$version")"
}

@test "a plugin built against the third header plays and validates, with its beats" {
    "${CC:-cc}" -std=c99 "${STRICT[@]}" "${AS_PLUGIN[@]}" -I"$ABI/3" -o runner.so \
        "$SRCDIR/tests/fixtures/plugins/runner.c"
    assert_equal "$(gamehost --game=./runner.so 2 <<<$'jump\ntick\ntick')" "0/0> 0/1> 1/1> The end."
    run -0 gamehost validate --games=10 runner.so -- 3
    assert_contains "$output" " ended); "
}

@test "a plugin built against the second header plays and validates" {
    "${CC:-cc}" -std=c99 "${STRICT[@]}" "${AS_PLUGIN[@]}" -I"$ABI/2" -o speller.so \
        "$SRCDIR/tests/fixtures/plugins/speller.c"
    assert_equal "$(gamehost --game=./speller.so <<<$'b\nb\nb\na\na')" "word> and> word> and> word> "
    gamehost validate --games=10 speller.so
}

@test "a plugin built against the first header lists, plays, hints and validates" {
    build_tour old "$ABI/1"
    export GAMEHOST_PATH=old
    assert_contains "$(gamehost --list)" "A tour of the header"
    assert_contains "$(gamehost --game=tour --help)" $'  the options\n'
    run gamehost --game=tour --seed=7 word <<<$'0\n1\n:undo\n:hint\n3\n0'
    assert_status 0
    assert_contains "$output" $'****************\nseed 7, muted 0, drew 487, argument word\n0> 1> 1> '
    assert_contains "$output" "has no undo"
    assert_contains "$output" "Hint: 3 (it wins"
    assert_lacks "$output" "2> "
    run gamehost validate tour
    assert_equal "${lines[-1]}" "13 passed, 0 failed"
}

@test "no member or constant of a released header has moved" {
    local released
    for released in "$ABI"/*/; do
        assert_equal "$(layout_of "$released" "$SRCDIR/src")" "$(layout_of "$released" "$released")"
    done
}

@test "a member or a constant that moved would be noticed" {
    mkdir moved
    sed 's/bool muted;/& int extra, more;/; s/GAMEHOST_LOST,/GAMEHOST_EXTRA, &/' "$ABI/1/gamehost.h" \
        >moved/gamehost.h
    run -1 diff <(layout_of "$ABI/1" "$ABI/1") <(layout_of "$ABI/1" moved)
    assert_contains "$output" "> offsetof(struct gamehost_host, new_page) is"
    assert_contains "$output" "> GAMEHOST_LEFT is 6"
}

@test "source written for the first header still compiles, and plays the same" {
    build_tour old "$ABI/1"
    build_tour new "$SRCDIR/src"
    assert_equal "$(gamehost --game=new/tour.so --seed=7 --color=always <<<0)" \
        "$(gamehost --game=old/tour.so --seed=7 --color=always <<<0)"
}

@test "a plugin built against a newer header is refused, with what to do" {
    mkdir include
    sed 's/\(define GAMEHOST_ABI_VERSION\) .*/\1 1000/' "$SRCDIR/src/gamehost.h" >include/gamehost.h
    build_tour future include
    run gamehost --game=future/tour.so
    assert_status 2
    assert_contains "$output" "built for ABI version 1000"
    assert_contains "$output" "use a newer gamehost, or rebuild the plugin"
}

@test "the header compiles alone and twice over, as C99 to C17 and as C++98 to C++20" {
    needs c++
    local standard
    printf '#include <gamehost.h>\n%.0s' 1 2 >twice.c
    for standard in c99 c11 c17; do
        "${CC:-cc}" -std=$standard "${STRICT[@]}" -I"$SRCDIR/src" -fsyntax-only twice.c
    done
    for standard in c++98 c++11 c++20; do
        c++ -x c++ -std=$standard "${STRICT[@]}" -I"$SRCDIR/src" -fsyntax-only twice.c
    done
}

@test "a game in C++ plays, undoes and validates" {
    needs c++
    c++ -std=c++20 -Wall -Werror "${AS_PLUGIN[@]}" -I"$SRCDIR/src" -o words.so "$ABI/words.cpp"
    assert_equal "$(gamehost --game=./words.so <<<$'a\nb\n:undo')" "0 words> 1 words> 2 words> 1 words> "
    gamehost validate --games=10 words.so
}

@test "validate names the C++ imports that would break replay" {
    needs c++
    c++ -std=c++20 -DCARELESS "${AS_PLUGIN[@]}" -I"$SRCDIR/src" -o words.so "$ABI/words.cpp"
    run gamehost validate --games=1 words.so
    assert_status 1
    assert_contains "$output" "std::cout: print with"
    assert_contains "$output" "std::random_device: draw from"
    assert_contains "$output" "std::chrono: count moves"
}
