# What the tests of a course system's download share. A right program prints "right".

load common
load programs

setup() {
    common_setup
    mkdir download checks scratch
    export TMPDIR=$PWD/scratch
    transcript checks/only.transcript '| right' '! exit 0'
}

needs_archives() {
    [[ ${HAVE_ARCHIVE:-} != no ]] || skip "built without libarchive"
    needs zip
}

# upload PATH [WORD]: a script in the download that prints the word, with no mode to run it.
upload() {
    mkdir -p "$(dirname "download/$1")"
    printf '#!/bin/sh\necho %s\n' "${2:-right}" >"download/$1"
}

# Moves the download into download.zip.
pack() {
    (cd download && zip -qrmy ../download.zip .)
}

# upload_zip ARCHIVE PATH...: an archive in the download that holds a right script at each path.
upload_zip() {
    local path
    for path in "${@:2}"; do upload ".inner/$path"; done
    mkdir -p "$(dirname "download/$1")"
    (cd download/.inner && zip -qrm ../.inner.zip .)
    mv download/.inner.zip "download/$1"
    rm -r download/.inner
}

grade() {
    gamehost grade --no-sandbox --exec=./main.sh "$@" checks
}

# Prints each submission's name and verdict.
verdicts() {
    grade --csv=- "$@" | sed '1d; s/,.,.,/ /; s/"//g'
}
