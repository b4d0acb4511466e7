"""Judges one play of the memory game by the rule that its transcript names in `check:`.

gamehost gives the play as JSON on standard input. Status 0 passes it. Status 1 fails it, and
what is printed is the reason that the student reads.

A move may follow the rule's name, as in `check: flip a6`. The checker then types that move itself.
"""

import json
import re
import sys

SIDE = 6
ROW_NAMES = "ABCDEF"
BLANK_LINES = 25

# Six pieces, with or without the row's letter and the bars around them.
ROW = re.compile(
    r"^[ \t|]*(?:[A-F][ \t|:]*)?((?:[XO0][ \t|]*){6})(?:[A-F][ \t]*)?$", re.IGNORECASE | re.MULTILINE
)
ESCAPE_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Wrong(Exception):
    """The play breaks the rule."""


class Turn:
    def __init__(self, turn):
        self.input = turn["input"]
        self.output = ESCAPE_CODE.sub("", turn["output"]).replace("\r", "")
        self.when = "at the start" if self.input is None else f"after '{self.input}'"

    def rows(self):
        """The matches of ROW that make up the turn's last board."""
        rows = list(ROW.finditer(self.output))
        if len(rows) < SIDE:
            raise Wrong(f"no board of six rows of six X and O is shown {self.when}")
        return rows[-SIDE:]

    def board(self):
        """For each row and column, whether the piece is an X."""
        return [[piece in "Xx" for piece in re.sub(r"[ \t|]", "", row[1])] for row in self.rows()]

    def __str__(self):
        return "\n".join(row[0] for row in self.rows())

    def congratulates(self):
        return "congrat" in self.output.lower()


def changes(before, after):
    """The names of the pieces that differ, such as ["E1"]."""
    old, new = before.board(), after.board()
    return [
        f"{ROW_NAMES[row]}{column + 1}"
        for row in range(SIDE)
        for column in range(SIDE)
        if old[row][column] != new[row][column]
    ]


def check_boards(turns):
    for turn in turns:
        if turn.input not in ("x", "X"):
            turn.board()


def check_parity(turns):
    for turn in turns:
        board = turn.board()
        lines = [(f"row {name}", row) for name, row in zip(ROW_NAMES, board)]
        lines += [(f"column {i + 1}", column) for i, column in enumerate(zip(*board))]
        for name, pieces in lines:
            if sum(pieces) % 2 == 0:
                raise Wrong(f"{name} of this board has {sum(pieces)} Xs, an even number\n{turn}")


def check_first_board(turns):
    """A move is played on the first board. Even a wrong flip changes at most a row and a column."""
    if len(changes(*turns)) >= 2 * SIDE:
        raise Wrong(f"the first board is not the one that is played on {turns[-1].when}")


def check_new_board(turns):
    for before, after in zip(turns, turns[1:]):
        if not changes(before, after):
            raise Wrong(f"the board {after.when} is the same as the one before it")


def check_flip(turns):
    named = turns[-1].input.upper()
    changed = changes(turns[-2], turns[-1])
    if changed != [named]:
        found = "no piece" if not changed else ", ".join(changed)
        raise Wrong(f"{named} alone should change {turns[-1].when}, but {found} changed")


def check_moved(turns):
    """The move was understood. Which piece of the row it flips is left to check_flip."""
    row = turns[-1].input[0].upper()
    if not any(piece[0] == row for piece in changes(turns[-2], turns[-1])):
        raise Wrong(f"row {row} does not change {turns[-1].when}")


def check_scroll(turns):
    turn = turns[-1]
    start = turn.rows()[0].start()
    old_rows = list(ROW.finditer(turn.output, 0, start))
    between = turn.output[old_rows[-1].end() + 1 if old_rows else 0 : start]
    most = max((gap.count("\n") for gap in re.findall(r"\s+", between)), default=0)
    if most < BLANK_LINES:
        raise Wrong(f"{BLANK_LINES} blank lines should come before the changed board, not {most}")


def check_right_guess(turns):
    if turns[-2].congratulates():
        raise Wrong("the congratulations come before the guess")
    if not turns[-1].congratulates():
        raise Wrong(f"the guess '{turns[-1].input}' is right, but gets no congratulations")


def check_wrong_guess(turns):
    turns[0].board()
    if any(turn.congratulates() for turn in turns[-2:]):
        raise Wrong(f"the guess '{turns[-1].input}' is wrong, but gets congratulations")
    if not turns[-1].output.strip():
        raise Wrong(f"the wrong guess '{turns[-1].input}' gets no answer")


RULES = {
    "boards": check_boards,
    "parity": check_parity,
    "first-board": check_first_board,
    "new-board": check_new_board,
    "flip": check_flip,
    "moved": check_moved,
    "scroll": check_scroll,
    "right-guess": check_right_guess,
    "wrong-guess": check_wrong_guess,
}


def play_move(play, rule, move):
    """Tries the move on the first board and, if that fails, after an r in the second play.

    So neither a wrong first board nor a wrong r costs the points of the move's rule.
    """
    if any(play["earlier"]):
        return
    is_last_try = bool(play["earlier"])
    turns, answer = [Turn(play["turns"][0])], play
    try:
        for line in ["r", move] if is_last_try else [move]:
            if answer["exit"] is not None:
                raise Wrong(f"the program ends {turns[-1].when}")
            print(">", line, flush=True)
            answer = json.loads(input())
            turns.append(Turn({"input": line, "output": answer["output"]}))
        rule(turns)
        print("kept")
    except Wrong:
        if is_last_try:
            raise


def main():
    play = json.loads(input())
    name, _, move = play["check"].partition(" ")
    if name not in RULES:
        print(f"checker.py has no rule '{name}'", file=sys.stderr)
        return 2
    try:
        if move:
            play_move(play, RULES[name], move)
        else:
            RULES[name]([Turn(turn) for turn in play["turns"]])
    except Wrong as reason:
        print(reason)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
