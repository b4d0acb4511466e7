#!/usr/bin/env bats
# The stand-ins for windows.h and conio.h, and for cls and pause on a screen.

load common
load programs

HEADERS=$BUILDDIR/src/exec/runtime/windows
CONSOLE=$BATS_FILE_TMPDIR/console
STRICT=(-Wall -Wextra -Wconversion -pedantic -Werror -I "$HEADERS")

setup_file() {
    cc -x c -std=c89 "${STRICT[@]}" -o "$CONSOLE" "$PROGRAMS/console.cpp"
}

needs_screens() {
    [[ $HAVE_VTERM != no ]] || skip "built without libvterm"
}

@test "on a screen, keys, colours, the cursor, cls and pause are as on Windows" {
    needs_screens
    assert_passes --exec="$CONSOLE" "$PROGRAMS/console.transcript"
}

@test "in a transcript of lines and in a plain pair, nothing is drawn and pause does not wait" {
    transcript_2 lines.transcript '' '| key 0 to 0 of 80F!' '^ Up' '| key 1072 to 2 of 80F!' \
        '^ q' '^ x' '| x after a sleep' '! exit 0'
    printf qx >pair.in
    printf '%s\n' 'key 0 to 0 of 80F!' 'x after a sleep' >pair.out
    assert_passes --exec="$CONSOLE" lines.transcript pair.in
}

@test "a program finds the commands without gamehost too" {
    assert_equal "$(printf qx | TERM=dumb "$CONSOLE" 2>&1)" $'key 0 to 0 of 80F!\nx after a sleep'
}

@test "color lasts until the program sets another, and the files of a program share the colours" {
    needs g++
    needs_screens
    cat >main.cpp <<'END'
#include <WINDOWS.H>
int colors();
int main() {
    system("color 1E");
    printf("a");
    SetConsoleTextAttribute(GetStdHandle(STD_OUTPUT_HANDLE), FOREGROUND_GREEN);
    printf("%d", colors());
}
END
    cat >other.cpp <<'END'
#include "windows.h"
#include <Conio.h>
int colors() {
    CONSOLE_SCREEN_BUFFER_INFO info;
    GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &info);
    return info.wAttributes;
}
END
    g++ -std=c++98 "${STRICT[@]}" -o colors main.cpp other.cpp
    transcript_2 colors.transcript 'screen: 20x2 styles' '' '| a2' '| -- cursor: row 1, column 3' \
        '| -- row 1, column 1: bright-yellow on blue' '| -- row 1, column 2: green' '! exit 0'
    assert_passes --exec=./colors colors.transcript
}

@test "the mines example of screens passes, and a wrong flood shows the cells that stayed hidden" {
    needs g++
    needs_screens
    mines=$SRCDIR/docs/examples/assignments/mines
    g++ -I "$HEADERS" -o right "$mines/solutions/console/mines.cpp"
    assert_passes --exec=./right "$mines/screen.transcript"
    sed 's/Open_Cell(board, covers, r, c);/if (r == row || c == column) &/' \
        "$mines/solutions/console/mines.cpp" | g++ -I "$HEADERS" -o wrong -x c++ -
    run -1 gamehost replay --exec=./wrong "$mines/screen.transcript"
    assert_contains "$output" "+|  2  1  1  1  1  1  1  .  1  #  #"$'\n'"$(printf '%32s' ^)"
}
