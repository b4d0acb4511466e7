#!/usr/bin/env bats
# gamehost grade: finding the students and their files in a download.
# shellcheck disable=SC2154 # run sets $stderr

load download

@test "Canvas: late, anonymous, second uploads and typed text, packed or not" {
    needs_archives
    upload lovelaceada_11_901_main.sh
    upload lovelaceada_12_902_main.sh wrong
    upload gödelkurt_LATE_13_903_main-1.sh
    upload van_rossum_14_99_main.sh wrong
    upload van_rossum_14_100_main-2.sh
    upload anon_Xy3z9_905_main.sh
    upload hoppergrace_16_text.html
    expected="\
anon_Xy3z9 passed
gödelkurt_LATE_13 passed
hoppergrace_16 not-built
lovelaceada_11 passed
lovelaceada_12 wrong-output
van_rossum_14 passed"
    assert_equal "$(verdicts --submissions=download)" "$expected"
    pack
    assert_equal "$(LC_ALL=C verdicts --submissions=download.zip --feedback=pages)" "$expected"
    assert_equal "$(cd pages && LC_ALL=C printf '%s\n' gö* hop* van*)" "\
gödelkurt_LATE_13_903_feedback.html
hoppergrace_16.html
van_rossum_14_100_feedback.html"
    assert_equal "$(find scratch -mindepth 1)" ""
}

@test "Canvas: a number stays where it is a part of the name" {
    upload a_1_1_part-1.sh
    upload a_1_2_part-2.sh
    upload a_1_3_lab-3.sh
    upload a_1_4_hw-4.sh
    echo '. ./lab-3.sh >/dev/null; echo *.sh' >download/a_1_5_main.sh
    transcript checks/only.transcript '| hw-4.sh lab-3.sh main.sh part-1.sh part-2.sh' '! exit 0'
    assert_equal "$(verdicts --submissions=download --exec='sh main.sh' --build='cat hw-4.sh')" \
        "a_1 passed"
}

@test "Moodle: folders of both spellings, flat names and online text" {
    needs_archives
    upload 'Ada Lovelace_11_assignsubmission_file/main.sh'
    upload 'Ada Lovelace_11_assignsubmission_onlinetext/onlinetext.html'
    upload 'Kurt Gödel_12_assignsubmission_file_/main.sh'
    upload 'Grace Hopper_13_assignsubmission_file_main.sh'
    upload 'Alan Turing_14_assignsubmission_onlinetext_/onlinetext.html'
    expected="\
Ada Lovelace_11 passed
Alan Turing_14 not-built
Grace Hopper_13 passed
Kurt Gödel_12 passed"
    assert_equal "$(verdicts --submissions=download --lms=moodle)" "$expected"
    run --separate-stderr grade --submissions=download
    assert_contains "$output" "4 graded"
    assert_contains "$output" "Ada Lovelace_11_assignsubmission_onlinetext"
    assert_contains "$stderr" "some names look like Moodle's; --lms reads them"
    zip -qr wrapped.zip download
    assert_equal "$(verdicts --submissions=wrapped.zip --feedback=pages)" "$expected"
    [[ -s 'pages/Kurt Gödel_12_assignsubmission_file_feedback.html' ]]
}

@test "Blackboard: the last attempt counts, and the receipt tells the title from the user" {
    upload 'HW_1_s_ada_attempt_2024-01-31-09-00-00_main.sh' wrong
    upload 'HW_1_s_ada_attempt_2024-01-31-09-00-00_old.txt'
    upload 'HW_1_s_ada_attempt_2024-02-01-08-00-00_main.sh'
    upload 'HW_1_s_kurt_attempt_2024-02-01-08-00-00_main.sh' wrong
    printf 'Name: Kurt Gödel (s_kurt)\r\nAssignment: HW_1\r\n' \
        >download/HW_1_s_kurt_attempt_2024-02-01-08-00-00.txt
    assert_equal "$(verdicts --submissions=download --build='test ! -e old.txt')" \
        $'s_ada passed\ns_kurt wrong-output'
    upload 'HW_2_s_ada_attempt_2024-02-08-08-00-00_main.sh'
    run -2 grade --submissions=download
    assert_contains "$output" "more than one assignment"
}

@test "a layout that is unclear is refused, and a file of nobody's is named" {
    upload ada_1_2_main.sh
    upload notes.txt
    run -2 grade --submissions=download
    assert_contains "$output" "'ada_1_2_main.sh' is named as by Canvas, but 'notes.txt' is not"
    run --separate-stderr -1 grade --submissions=download --lms=canvas
    assert_contains "$output" "1 graded"
    assert_contains "$stderr" "warning: download/notes.txt names no student, and is not graded"
    upload Kurt_3_assignsubmission_file_main.sh
    run -2 grade --submissions=download
    assert_contains "$output" "choose with --lms"
    run -2 grade --submissions=download --lms=blackboard
    assert_contains "$output" "no name in it is one of Blackboard's"
    run -2 grade --submissions=download --lms=sakai
    assert_contains "$output" "expected canvas, moodle or blackboard"
}

@test "wrappers are taken off, and clutter is left out" {
    needs_archives
    upload_zip lone_1_1_hw1.zip hw1/hw1/main.sh __MACOSX/hw1/._main.sh hw1/.vscode/settings.json
    upload_zip beside_2_2_HW1.ZIP hw1/main.sh hw1/._main.sh hw1/.git/config desktop.ini Thumbs.db
    upload beside_2_3_report.pdf
    upload_zip inner.zip main.sh
    (cd download && tar czf twice_3_4_hw1.tar.gz --remove-files inner.zip)
    pack
    assert_equal "$(verdicts --submissions=download.zip --build='test ! -e .git -a ! -e ._main.sh')" \
        $'beside_2 passed\nlone_1 passed\ntwice_3 passed'
}

@test "the feedback and the cache are no students, though they lie in the download" {
    upload ada_1_2_main.sh
    for _ in first again; do
        run -0 verdicts --submissions=download --feedback=download/pages --cache=./download/cache
        assert_equal "$output" "ada_1 passed"
    done
}

@test "a folder of archives is a class too" {
    needs_archives
    upload_zip ada.zip main.sh
    upload_zip kurt.zip hw/main.sh
    assert_equal "$(verdicts --submissions=download)" $'ada passed\nkurt passed'
}

@test "a folder or an archive that a command names stays, and a large .git costs nothing" {
    upload ada/src/main.sh
    mkdir download/ada/.git
    truncate -s 9G download/ada/.git/pack
    assert_equal "$(verdicts --submissions=download --exec='sh src/main.sh')" "ada passed"
    assert_equal "$(verdicts --submissions=download --exec="sh -c 'cd src; sh main.sh'")" "ada passed"
    assert_equal "$(verdicts --submissions=download --exec='sh main.sh')" "ada passed"
    upload ada/data.zip
    rm -r download/ada/src
    assert_equal "$(verdicts --submissions=download --exec='sh data.zip')" "ada passed"
}

@test "a plain folder is tried as it is, before its wrappers are taken off" {
    upload ada/src/main.sh
    upload kurt/hw1/main.sh
    echo 'cp src/main.sh run.sh || cp main.sh run.sh' >build.sh
    assert_equal "$(verdicts --submissions=download --build="sh '$PWD/build.sh'" --exec='sh run.sh')" \
        $'ada passed\nkurt passed'
    assert_equal "$(verdicts --submissions=download --exec="sh -c 'sh */main.sh'")" \
        $'ada passed\nkurt passed'
}

@test "a bad archive costs that student alone, with the cause" {
    needs_archives
    upload good_1_1_main.sh
    upload_zip cut_2_2_hw.zip main.sh
    truncate -s 60 download/cut_2_2_hw.zip
    upload main.sh
    tar -C download -P --transform='s,^,../,' -cf download/leaves_3_3_hw.tar main.sh
    truncate -s 257M download/huge
    tar -C download --sparse -cf download/large_4_4_hw.tar main.sh huge
    rm download/main.sh download/huge
    upload spare_5_5_main.sh
    upload spare_5_6_backup.zip
    run --separate-stderr -0 grade --submissions=download --format=tap
    assert_equal "$(grep ^ok <<<"$output" | cut -d ' ' -f 4)" $'good_1:\nspare_5:'
    assert_equal "$(grep -c '^not ok' <<<"$output")" 3
    assert_contains "$output" "cannot unpack hw.zip: it is damaged"
    assert_contains "$output" "cannot unpack hw.tar: ../main.sh: it would leave the submission's folder"
    assert_contains "$output" "a submission may hold 256 MiB in all"
    assert_contains "$stderr" "warning: spare_5: cannot unpack backup.zip"
    assert_equal "$(find scratch -mindepth 1)" ""
}

@test "a damaged entry of the download costs its student alone; a damaged download, nobody" {
    needs_archives
    upload ada_1_1_main.sh
    upload kurt_2_2_main.sh spoiled
    (cd download && zip -q0 ../download.zip ./*)
    LC_ALL=C sed -i s/spoiled/SPOILED/ download.zip
    run -0 grade --submissions=download.zip --format=tap
    assert_contains "$output" "ok 1 - ada_1"
    assert_contains "$output" "# cannot unpack kurt_2_2_main.sh: it is damaged"
    truncate -s 200 download.zip
    run -2 grade --submissions=download.zip
    assert_contains "$output" "cannot unpack download.zip: it is damaged"
}

@test "a link in an archive brings nothing in" {
    needs_archives
    upload ada/main.sh
    mkdir download/kurt
    ln -s ../ada/main.sh download/kurt/main.sh
    pack
    assert_equal "$(verdicts --submissions=download.zip)" $'ada passed\nkurt not-built'
    ln -s /elsewhere/grace download/grace
    pack
    run -1 grade --submissions=download.zip
    assert_contains "$output" "download.zip/grace is not a folder"
}

@test "--source gives the name to the one file that can be meant" {
    for path in case/Main.SH 'copy/main (1).sh' copy/helper.sh other/hw1.sh exact/main.sh exact/b.sh \
        none/main.txt two/a.sh two/b.sh deep/report.pdf deep/code/lib.inc \
        notepad/main.sh.txt; do
        upload "$path"
    done
    upload notepad/helper.sh wrong
    echo '. ./lib.inc' >download/deep/code/main.sh
    run --separate-stderr -0 grade --submissions=download --source=main.sh --exec='sh main.sh' \
        --format=tap
    assert_equal "$(grep ^ok <<<"$output" | cut -d ' ' -f 4 | xargs)" \
        "case: copy: deep: exact: notepad: other:"
    assert_contains "$output" "there is no main.sh, nor any other file that could be it"
    assert_contains "$output" "there is no main.sh, and both a.sh and b.sh could be it"
    assert_contains "$stderr" "warning: copy: main (1).sh was taken for main.sh"
    assert_lacks "$stderr" exact
    run --separate-stderr grade --submissions=download --only=TWO --source=a.sh --source=main.sh \
        --exec='sh main.sh'
    assert_contains "$output" "1 graded, 1 with full marks"
    assert_contains "$stderr" "b.sh was taken for main.sh"
    run -2 grade --submissions=download --only=nobody
    assert_contains "$output" "no submission's name holds 'nobody'"
    run -2 grade --submissions=download --source=../main.sh
}

@test "a missing script is not built, and a stale binary is not run" {
    upload script/other.sh
    assert_equal "$(verdicts --submissions=download --exec='sh -e main.sh')" "script not-built"
    rm -r download/script
    mkdir download/{stale,remade}
    printf 'main: main.sh\n\trm main; install main.sh main\n' >download/remade/Makefile
    printf 'all:\n' >download/stale/Makefile
    upload remade/main.sh
    touch -d yesterday download/remade/main.sh
    cp /bin/echo download/stale/main
    cp /bin/false download/remade/main
    run -0 grade --submissions=download --build=make --exec='./main right' --format=tap
    assert_contains "$output" "ok 1 - remade"
    assert_contains "$output" "the build did not make './main', and the one that was handed in is not run"
    assert_contains "$(verdicts --submissions=download --exec='./main right')" "stale passed"
}

@test "archives whose names look like Canvas's are neither merged nor dropped" {
    needs_archives
    while IFS='|' read -r first second cause; do
        rm -f download/*
        upload_zip "$first.zip" main.sh
        upload_zip "$second.zip" main.sh
        run -2 grade --submissions=download
        assert_contains "$output" "$cause"
        assert_contains "$output" --lms=none
        assert_equal "$(verdicts --submissions=download --lms=none)" "$first passed"$'\n'"$second passed"
    done <<'END'
ada|dee_2024_10_05|but 'ada.zip' is not
ada_2024_10_05|dee_2024_10_06|the same number, but not the same name
Lab_3_20231234_A|Lab_3_20231235_B|could be of one student or of two
lab_3_20231234_a|lab_3_20231235_b|could be of one student or of two
END
    assert_equal "$(verdicts --submissions=download --lms=canvas)" "lab_3 passed"
    upload ada/main.sh
    assert_equal "$(verdicts --submissions=download --lms=none | grep -c passed)" 3
}

@test "Canvas: groups whose names end in a number, and quizzes" {
    upload team_1_101_9001_main.sh
    upload team_2_102_9002_main.sh
    upload lab_1_LATE_103_9003_main.sh
    upload lab_2_104_text.html
    assert_equal "$(verdicts --submissions=download)" \
        $'lab_1_LATE_103 passed\nlab_2_104 not-built\nteam_1_101 passed\nteam_2_102 passed'
    upload ada_15_9005_20231234_main.sh
    assert_equal "$(verdicts --submissions=download --only=ada --exec='sh 20231234_main.sh')" "ada_15 passed"
    rm download/*
    upload a_b101_question_55_9001_main.sh
    upload c_d102_question_55_9002_main.sh
    assert_equal "$(verdicts --submissions=download)" $'a_b101 passed\nc_d102 passed'
}

@test "Canvas: the number before two suffixes, and the UUID of a ninth upload, are dropped" {
    upload ada_11_901_lib-1.v2.sh
    upload ada_11_902_util-0b1c2d3e-7a4d-4e0b-9c55-1d2e3f4a5b6c.h
    upload ada_11_903_notes-1.2.txt
    echo 'echo *' >download/ada_11_904_main-3f2b8c1e-7a4d-4e0b-9c55-1d2e3f4a5b6c.sh
    transcript checks/only.transcript '| lib.v2.sh main.sh notes-1.2.txt util.h' '! exit 0'
    assert_equal "$(verdicts --submissions=download --exec='sh main.sh')" "ada_11 passed"
}

@test "a leading dot drops no student, and the teacher's files among the class are nobody's loss" {
    upload '. Rahul_14_assignsubmission_file_/main.sh'
    upload .vscode/settings.json
    upload .gitignore
    echo 'lms = moodle' >download/hw.conf
    for _ in first again; do
        grade --submissions=download --config=download/hw.conf --csv=download/marks.csv
    done
    assert_equal "$(tail -n +2 download/marks.csv)" '". Rahul_14",1,1,passed'
    rm -r download/'. Rahul'* download/*
    upload .ada/main.sh
    assert_equal "$(verdicts --submissions=download --exec='sh main.sh')" ".ada passed"
}

@test "what tools and course systems leave beside a class costs no refusal and no row" {
    for student in ada/main.sh ada_11_901_main.sh; do
        rm -rf download
        for path in "$student" index.html submission_metadata.yml Desktop.ini .localized \
            "~\$marks.xlsx" .ipynb_checkpoints/notes .Trash-1000/files; do
            upload "$path"
        done
        run -0 grade --submissions=download --exec='sh main.sh'
        assert_contains "$output" "1 graded, 1 with full marks"
    done
}

@test "the tests and the checker may lie beside the class, but a folder with more is a student's" {
    upload ada_11_901_main.sh
    upload judge.sh
    mkdir download/checks
    mv checks download/checks/hidden
    touch download/checks/.DS_Store
    echo right | tee download/1.in >download/1.out
    options=(grade --no-sandbox --exec='sh main.sh' --submissions=download --checker='sh download/judge.sh')
    run -0 gamehost "${options[@]}" download/checks download/1.in
    assert_contains "$output" "1 graded"
    rm download/ada*
    upload checks/main.sh
    run -0 gamehost "${options[@]}" --csv=- download/checks
    assert_contains "$output" checks,1,1,passed
}

@test "Canvas: one student's second archive does not stop a class of archives" {
    needs_archives
    for name in ada_5101_90001_hw ada_5101_90007_data bob_5102_90002_hw cy_5103_90003_hw; do
        upload_zip "$name.zip" main.sh
    done
    assert_equal "$(verdicts --submissions=download)" $'ada_5101 passed\nbob_5102 passed\ncy_5103 passed'
    rm download/cy*
    run -2 grade --submissions=download
    assert_contains "$output" "could be of one student or of two"
}

@test "an archiver's odd names cost no marks" {
    needs_archives
    needs python3
    "$PYTHON" - <<'END'
import zipfile
for path, names in {"dropbox": ["/", "main.sh"], "broken": ["é.txt", "main.sh"], "windows": ["hw\\main.sh"]}.items():
    path = f"download/{path}.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name in names:
            archive.writestr(zipfile.ZipInfo(name), "" if name == "/" else "echo right\n")
    data = open(path, "rb").read().replace("é.txt".encode(), b"\xe9\xe9.txt")
    open(path, "wb").write(data)
END
    run --separate-stderr verdicts --submissions=download --exec='sh main.sh'
    assert_equal "$output" $'broken passed\ndropbox passed\nwindows passed'
    assert_contains "$stderr" "broken.zip holds 1 name in broken UTF-8"
    run -2 grade --submissions=download/broken.zip
    assert_contains "$output" "broken.zip holds 1 name in broken UTF-8"
}

@test "no output takes the place of a test, the config, the checker or a student's file" {
    upload ada/main.sh
    upload loose.sh
    echo 1 | tee checks/1.in checks/2.in >checks/2.args
    echo right | tee checks/1.out >checks/2.out
    touch checks/empty.in checks/empty.out check.sh
    echo 'checker = sh check.sh' >hw.conf
    ln -s checks/only.transcript link
    before=$(cksum checks/* hw.conf check.sh download/*.sh download/ada/*)
    for option in --csv=checks/1.in --html=checks/1.out --csv=checks/2.args --csv=link --html=hw.conf \
        --csv=./check.sh --csv=download/ada/main.sh --html=download/loose.sh --wordings=checks/empty.out; do
        run -2 gamehost grade --no-sandbox --exec='sh main.sh' --config=hw.conf --submissions=download \
            "$option" checks/2.in checks/only.transcript
        assert_contains "$output" "${option%%=*} will not write over"
    done
    run -2 grade --submissions=download --explore=found --reference='sh check.sh' --html=check.sh
    assert_contains "$output" "--html will not write over"
    for option in --feedback --cache; do
        run -2 grade --submissions=download "$option=download/ada"
        assert_contains "$output" "may be a student's"
    done
    assert_equal "$(cksum checks/* hw.conf check.sh download/*.sh download/ada/*)" "$before"
    for _ in first again; do
        grade --submission=download/ada --csv=download/ada/marks.csv --html=download/ada/marks.html
    done
}

@test "a ~ is the home folder, in an option and in the config file" {
    mkdir -p home/bin hw
    upload ada/main.sh
    install download/ada/main.sh home/bin/right
    mv download checks home/
    printf '%s\n' 'tests = ~/checks' 'csv = ~/marks.csv' 'exec = ~/bin/right' >hw/hw.conf
    HOME=$PWD/home gamehost grade --no-sandbox --config=hw/hw.conf --submissions=~/download --feedback=~/pages
    assert_equal "$(tail -n 1 home/marks.csv)" ada,1,1,passed
    [[ -s home/pages/ada.html && -z $(find . -name '~') ]]
}

@test "the manual's Java recipe takes any class name, and a package line" {
    needs javac javap
    sed -n 's/^    \(\(build\|exec\) = .*jvm.*\)/\1/p' "$SRCDIR/docs/marking-a-class.md" >java.conf
    printf '%s\n' 'package hw1;' 'class Answer { static String word = "right"; }' \
        'public class Guess { public static void main(String[] a) { System.out.println(Answer.word); } }' \
        >download/ada_11_901_Guess-1.java
    run -0 gamehost grade --no-sandbox --config=java.conf --submissions=download --csv=- checks
    assert_contains "$output" ada_11,1,1,passed
}
