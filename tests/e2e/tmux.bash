# A real terminal for a test: a tmux server of its own, with a shell in its one window.
# shellcheck disable=SC2154 # common.bash sets the variables

load common

setup() {
    [[ $HAVE_CURSES != no ]] || skip "built without curses"
    needs tmux pgrep
    common_setup
    unset TMUX LINES COLUMNS ENV
    export LC_ALL=C.UTF-8
}

teardown() {
    [[ ! -S tmux.socket ]] || tmux kill-server 2>/dev/null || true
}

# The server must not inherit descriptor 3, or bats would wait for it.
tmux() {
    command tmux -u -f /dev/null -S tmux.socket "$@" 3>&-
}

pane() {
    tmux display-message -p "$1"
}

# open_terminal [WIDTH HEIGHT]. The prompt shows the last exit status. Unlike bash, dash leaves the
# terminal's modes as a program left them.
open_terminal() {
    # shellcheck disable=SC2016 # $? is for the inner shell
    tmux new-session -d -x "${1:-80}" -y "${2:-24}" \
        env TERM=tmux-256color PATH="${GAMEHOST%/*}:$PATH" PS1='status $?>' sh -i
    wait_for 'status 0>'
    SHELL_MODES=$(terminal_modes)
}

type_text() {
    tmux send-keys -l -- "$1"
}

keys() {
    tmux send-keys "$@"
}

enter() {
    type_text "$1"$'\r'
}

# Starts a game on the full screen, in a terminal of the usual size unless one is open.
play() {
    [[ -S tmux.socket ]] || open_terminal 80 24
    enter "gamehost --tui $*"
    wait_for 'q quit'
}

screen() {
    tmux capture-pane -p "$@"
}

# The screen less the clock, and then its colours.
picture() {
    screen | sed 's/Time: [0-9:]*//'
    screen -e | grep -o '[34]8;5;[0-9]*' | paste -s
}

# The screen with a byte for each column, for awk to count.
screen_columns() {
    screen | sed -E 's/▀|▌|▐/ /g'
}

# The screen's text without the blocks that round off the tiles, and with single spaces.
screen_text() {
    screen_columns | tr -s ' '
}

shows() {
    [[ $(screen_text) == *"$1"* ]]
}

# Whether some background has this one of the 256 colours.
shows_colour() {
    [[ $(screen -e) == *"48;5;$1m"* ]]
}

# The texts that have this background, in the order of the screen, with commas between them.
texts_on() {
    screen -e | awk -v wanted="$1" 'BEGIN { RS = "\033" } {
        code = substr($0, 2, index($0, "m") - 2)
        if (code ~ /^48;5;/) paper = substr(code, 6); else if (code ~ /^(49|0)(;|$)/) paper = ""
        text = substr($0, index($0, "m") + 1)
        gsub(/▀|▌|▐| |\n/, "", text)
        if (paper == wanted && text != "") print text
    }' | paste -s -d ,
}

has_texts_on() {
    [[ $(texts_on "$1") == "$2" ]]
}

lacks() {
    ! shows "$1"
}

picture_is() {
    [[ $(picture) == "$1" ]]
}

eventually() {
    wait_until "$@" || fail "on this screen:" "$(screen)"
}

wait_for() {
    eventually shows "$1"
}

# Waits for the whole of the frame that holds $1, for a test that goes on to look at the rest. The
# help is drawn only after it, and closing the help brings it back in one piece.
settle_on() {
    wait_for "$1"
    keys '?'
    wait_for 'back to the game'
    keys Enter
    wait_for '? help'
}

resize() {
    tmux resize-window -x "$1" -y "$2"
    eventually size_is "$2 $1"
}

size_is() {
    [[ $(stty -F "$(pane '#{pane_tty}')" size) == "$1" ]]
}

# drag X Y X Y presses the left button in one place and lets it go in another.
drag() {
    type_text $'\e'"[<0;$1;$2M"$'\e'"[<0;$3;$4m"
}

# click_at BUTTON X Y, counted from 1: 0 is the left button, 2 the right, 65 the wheel turned down.
click_at() {
    type_text $'\e'"[<$1;$2;$3M"$'\e'"[<$1;$2;$3m"
}

# find_cell ROW COLUMN prints its X and Y. It goes by the labels, as a player would.
find_cell() {
    screen | awk -v row="$1" -v column="$2" '
        NR > 1 && !x && NF { x = index($0 " ", " " column " ") + 1; next }
        x && $1 == row { print x, NR; exit }'
}

# click BUTTON ROW COLUMN
click() {
    local x y
    read -r x y < <(find_cell "$2" "$3")
    click_at "$1" "$x" "$y"
}

find_text() {
    screen_columns | awk -v text="$1" 'index($0, text) { print index($0, text), NR; exit }'
}

click_on_text() {
    local x y
    read -r x y < <(find_text "$1")
    click_at 0 "$x" "$y"
}

host_pid() {
    pgrep -P "$(pane '#{pane_pid}')"
}

terminal_modes() {
    stty -g -F "$(pane '#{pane_tty}')"
}

terminal_flags() {
    pane 'screen=#{alternate_on} mouse=#{mouse_any_flag}#{mouse_sgr_flag} cursor=#{cursor_flag}' |
        tr '\n' ' '
    pane 'keypad=#{keypad_cursor_flag}'
}

terminal_is_taken() {
    [[ $(terminal_flags) == 'screen=1 mouse=11 cursor=0 keypad=1' ]]
}

terminal_is_restored() {
    [[ $(terminal_flags) == 'screen=0 mouse=00 cursor=1 keypad=0' &&
        $(terminal_modes) == "$SHELL_MODES" ]]
}

is_at_prompt() {
    [[ $(screen) == *"status $1>" ]]
}

# Waits for the shell's prompt with this exit status, on a terminal that is as it was.
assert_ends_with() {
    eventually is_at_prompt "$1"
    terminal_is_restored || fail "not restored: $(terminal_flags) $(terminal_modes)"
}

# The input lines of a transcript, joined by commas.
inputs_of() {
    sed -n 's/^> //p' "$1" | paste -s -d ,
}
