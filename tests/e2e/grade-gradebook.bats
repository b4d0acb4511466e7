#!/usr/bin/env bats
# gamehost grade --roster --gradebook
# shellcheck disable=SC2154 # run sets $stderr

load download

# Ada earns 2.5 points, and Kurt none. Each argument is the name of an upload of theirs.
make_class() {
    [[ ${HAVE_CSV:-} != no ]] || skip "built without libcsv"
    transcript checks/only.transcript 'points: 2.5' '| right' '! exit 0'
    upload "$1"
    upload "$2" wrong
}

canvas_class() {
    make_class lovelaceada_11_901_main.sh gödelkurt_LATE_12_902_main.sh
}

# Writes the roster, with printf's escapes, and grades.
fill() {
    printf '%b' "$1" >roster.csv
    run --separate-stderr grade --submissions=download --roster=roster.csv --gradebook=book.csv "${@:2}"
}

assert_book() {
    assert_status 0
    cmp book.csv <(printf '%b' "$1") || fail "$(cat book.csv)"
}

assert_refused() {
    assert_status 2
    assert_contains "$stderr" "$1"
    [[ -z $output && ! -e book.csv ]]
}

@test "Canvas: the marks go below Points Possible, and whoever is missing is named" {
    canvas_class
    upload stranger_99_903_main.sh
    top='Student,ID,SIS Login ID,Section,Homework 1 (501),Current Score (2024)\n,,,,Manual Posting,\n'
    top+='    Points Possible,,,,10.00,(read only)\n'
    fill "$top"'"Lovelace, Ada",11,ada,A,,0\n"Gödel, Kurt",12,kg,A,1.00,9\n"=""=Hopper""",13,gh,A,2.00,\n'
    assert_book "$top"'"Lovelace, Ada",11,ada,A,2.5,0\n"Gödel, Kurt",12,kg,A,0,9\n"=""=Hopper""",13,gh,A,2.00,\n'
    assert_contains "$stderr" 'roster.csv:6: ="=Hopper" (13) has no submission'
    assert_contains "$stderr" "stranger_99 is not in roster.csv"
    assert_contains "$stderr" "out of 10.00, but the tests are worth 2.5"
}

@test "Moodle: the mark goes in Grade, by the participant's number" {
    make_class 'Ada Lovelace_11_assignsubmission_file_main.sh' 'Kurt_1_assignsubmission_file_main.sh'
    top='\xef\xbb\xbfIdentifier,"Full name",Grade,"Maximum Grade","Feedback comments"\n'
    fill "$top"'"Participant 1",Kurt,,2.50,"two\nlines"\n"Participant 11","Ada Lovelace",,2.50,\n'
    assert_book "$top"'"Participant 1",Kurt,0,2.50,"two\nlines"\n"Participant 11","Ada Lovelace",2.5,2.50,\n'
    assert_equal "$stderr" ""
    rm book.csv
    fill 'Identifier,Full name,Group,Grade\nParticipant 1,Kurt,Team,\n'
    assert_refused "a group assignment"
}

@test "Blackboard: the column is the one with the download's title, and quotes stay" {
    make_class 'HW 2_ada_attempt_2024-02-01-08-00-00_main.sh' 'HW 2_kurt_attempt_2024-02-01-08-00-00_main.sh'
    top='"Last Name","Username","Total [Total Pts: up to 5 Score] |1","HW 1 [Total Pts: 2.5 Score] |2",'
    top+='"HW 2 [Total Pts: 2.5 Score] |3"\r\n'
    fill "$top"'"Lovelace","ada","1","1","Needs Grading"\r\n"Gödel","kurt","2","2",""'
    assert_book "$top"'"Lovelace","ada","1","1","2.5"\r\n"Gödel","kurt","2","2","0"'
    assert_equal "$stderr" ""
    fill 'Name,Username,HW 1 |2\nAda,ada,\nKurt,kurt,\n'
    assert_contains "$stderr" "the download is of 'HW 2', but the marks go in the column 'HW 1 |2'"
}

@test "a roster that a spreadsheet has saved again keeps its form" {
    canvas_class
    top='\xef\xbb\xbfsep=;\r\nStudent;ID;Section;HW (5);\r\n;;;;\r\nPoints Possible;;;2,50;\r\n\r\n'
    fill "$top"'Lovelace, Ada; 11 ;A;;\r\nG\xf6del, Kurt;12\r\n;;;;\r\n'
    assert_book "$top"'Lovelace, Ada; 11 ;A;2,5;\r\nG\xf6del, Kurt;12;;0\r\n;;;;\r\n'
    fill 'HW (5),ID\r\n\r\n,11\r\n"1",12\r\n'
    assert_book 'HW (5),ID\r\n\r\n2.5,11\r\n"0",12\r\n'
    fill 'Student\tID\tHW (5)\nAda\t11\t\nKurt\t12\tEX\n'
    assert_book 'Student\tID\tHW (5)\nAda\t11\t2.5\nKurt\t12\tEX\n'
    assert_contains "$stderr" "gödelkurt_LATE_12 is excused"
    fill 'Student,ID,HW (5)\nAda,11,\nKurt,12,"1,5"\n'
    assert_book 'Student,ID,HW (5)\nAda,11,"2,5"\nKurt,12,"0"\n'
}

@test "--column chooses by heading or title, and --only leaves the others' cells" {
    canvas_class
    roster='Student,ID,HW 1 (5),HW 2 (6),HW 2 (7)\nAda,11,,,\nKurt,12,1,1,1\n'
    fill "$roster"
    assert_refused "choose with --column from 'HW 1 (5)', 'HW 2 (6)', 'HW 2 (7)'"
    fill "$roster" --column='HW 2'
    assert_refused "choose with --column from 'HW 2 (6)', 'HW 2 (7)'"
    fill "$roster" --column=HW
    assert_refused "no column is headed 'HW'; the assignments are 'HW 1 (5)', "
    fill "$roster" --column=ID
    assert_refused "the marks cannot go in"
    fill "$roster" --column='hw 1' --only=ada
    assert_book 'Student,ID,HW 1 (5),HW 2 (6),HW 2 (7)\nAda,11,2.5,,\nKurt,12,1,1,1\n'
    assert_equal "$stderr" ""
}

@test "a roster in which a mark could go astray is refused, with the cause" {
    canvas_class
    while IFS='|' read -r roster cause; do
        fill "$roster"
        assert_refused "$cause"
    done <<'END'
Student,ID,HW (5)\nAda,11,\nAda again,11,\n|are both of the student '11'
Student,ID,ID,HW (5)\nAda,11,12,\n|two columns are headed 'ID'
Student,ID,HW (5)\nLovelace, Ada,11,\n|line 2: the row has 4 cells, but there are 3 headings
Student,ID,HW (5)\n"Ada,11,\n|a quotation mark
Student,ID,HW (5)\nGrace,13,\n|none of its students has a submission
Identifier,Grade\nParticipant 11,\n|no column is headed 'ID', as in Canvas's export
Student,ID,Notes\nAda,11,\n|no column is an assignment's
\xff\xfeI\x00D\x00|it is in UTF-16
PK\x03\x04\x14\x00\x06\x00|it is not text
END
    run -2 grade --submissions=download --roster=roster.csv
    assert_contains "$output" "give both"
}

@test "no report takes the place of the roster, the wordings or the download" {
    canvas_class
    printf '%s\n' accept '+| Hello' | tee words download.zip >before
    for option in --csv=./roster.csv --html=./words --csv=download.zip; do
        fill 'Student,ID,HW (1)\nAda,11,\n' --wordings=words --submissions=download.zip "$option"
        assert_refused "will not write over"
    done
    cmp words before
    cmp download.zip before
    grade --submissions=download --roster=roster.csv --gradebook=roster.csv
    assert_equal "$(tail -n 1 roster.csv)" Ada,11,2.5
}

@test "folders are matched by their names" {
    make_class ada/main.sh kurt/main.sh
    fill 'Name,Username,Mark\nAda,ada,\nKurt,kurt,\n' --column=Mark --exec='sh main.sh'
    assert_book 'Name,Username,Mark\nAda,ada,2.5\nKurt,kurt,0\n'
}

@test "a part of the class keeps the others' marks" {
    canvas_class
    fill 'Student,ID,HW (5)\nAda,11,\nKurt,12,\n' --csv=marks.csv
    upload gödelkurt_LATE_12_902_main.sh
    fill 'Student,ID,HW (5)\nAda,11,\nKurt,12,\n' --only=kurt
    assert_book 'Student,ID,HW (5)\nAda,11,2.5\nKurt,12,2.5\n'
    fill 'Student,ID,HW 2 (6)\nAda,11,\nKurt,12,\n' --only=kurt
    assert_status 2
    assert_contains "$stderr" "book.csv has no column 'HW 2 (6)'"
    run -2 grade --submissions=download --only=kurt --csv=marks.csv
    assert_contains "$output" "marks.csv holds the marks of the whole class"
    printf 'Student,ID,HW 2 (6)\nAda,11,\n' >book.csv
    fill 'Student,ID,HW 2 (6)\nAda,11,\nKurt,12,\n' --only=kurt
    assert_contains "$stderr" "gödelkurt_LATE_12 is not in book.csv"
    rm book.csv
    grade --submissions=download --roster=roster.csv --gradebook=book.csv --shard=1/2 3>&- &
    grade --submissions=download --roster=roster.csv --gradebook=book.csv --shard=2/2
    wait $!
    assert_equal "$(tail -n 2 book.csv)" $'Ada,11,2.5\nKurt,12,2.5'
}

@test "a part of the class replaces neither its page nor its CSV, also once the class has grown" {
    for name in ann bob cy dee; do upload "$name/main.sh"; done
    grade --submissions=download --csv=marks.csv --html=marks.html
    cat marks.csv marks.html >before
    upload late/main.sh
    for part in --only=late --shard=2/2; do
        for report in --csv=marks.csv --html=marks.html; do
            run -2 grade --submissions=download "$part" "$report"
            assert_contains "$output" "holds the marks of the whole class"
        done
    done
    cat marks.csv marks.html | cmp - before
    for part in --shard=2/2 --shard=1/2 --only=ann; do
        grade --submissions=download "$part" --csv=part.csv --html=part.html
    done
}

@test "two reports never share a new file, however it is spelled" {
    upload ann/main.sh
    run -2 grade --submissions=download --csv=marks --html="$PWD/checks/../marks"
    assert_contains "$output" "need a file each"
    grade --submissions=download --csv=marks --html=scratch/marks
}

@test "Moodle: in another alphabet too, a group's number does not find a student" {
    make_class 'Группа А_11_assignsubmission_file_main.sh' 'Группа Б_12_assignsubmission_file_main.sh'
    fill 'Код,Имя,Оценка\nУчастник 11,Иван Петров,\n' --column=Оценка
    assert_refused "a group assignment"
    upload 'Иван Петров_13_assignsubmission_file_main.sh'
    fill 'Код,Имя,Оценка\nУчастник 13,Иван Петров,\n' --column=Оценка
    assert_book 'Код,Имя,Оценка\nУчастник 13,Иван Петров,2.5\n'
}

@test "Moodle: a worksheet in another language needs --column" {
    make_class 'Ann Aa_11_assignsubmission_file_main.sh' 'Kurt Gödel_12_assignsubmission_file_main.sh'
    top='ID,"Vollständiger Name",Bewertung,Bestwertung\n'
    roster=$top'Teilnehmer/in11,"Ann Aa",,"3,00"\nTeilnehmer/in12,"Kurt Gödel",,"3,00"\n'
    fill "$roster"
    assert_refused "give the heading of the marks with --column"
    fill "$top"'Teilnehmer/in11,"Not In The Group",,"3,00"\n' --column=Bewertung
    assert_refused "a group assignment"
    fill 'Bewertung,Name,ID\n,Ann Aa,Teilnehmer/in11\n' --column=Bewertung
    assert_book 'Bewertung,Name,ID\n2.5,Ann Aa,Teilnehmer/in11\n'
    fill "$roster" --column=Bewertung
    assert_book "$top"'Teilnehmer/in11,"Ann Aa","2,5","3,00"\nTeilnehmer/in12,"Kurt Gödel","0","3,00"\n'
    assert_contains "$stderr" "out of 3.00, but the tests are worth 2.5"
}
