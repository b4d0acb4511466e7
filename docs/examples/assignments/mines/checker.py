"""Plays one game of a student's Minesweeper, and judges the rule that the test names in `check:`.

gamehost sends each screen as a line of JSON, and types the moves that are printed here. Status 0
passes the play. Status 1 fails it, with the reason that the student reads.

A game may be lost by a guess before it has shown anything about the rule, and that costs nothing.
So a test has several plays. Each prints a note of what it saw, and the last one fails if no play
saw the rule kept.
"""

import json
import re
import sys
import unicodedata

# The handout's three conventions. If yours differ, change them here.


def move(action, row, column):
    """The line that opens ("o") or flags ("f") a cell, given its labels."""
    return f"{action} {row} {column}"


def cell_at(line, position):
    """A cell is one character."""
    return line[position : position + 1] or " "


WIN = re.compile(r"\b(wins?|winner|won)\b(?!')", re.IGNORECASE)

# The assignment.

SIDE = 10
FEWEST_MINES, MOST_MINES = 10, 15
CELLS = [(row, column) for row in range(SIDE) for column in range(SIDE)]
AROUND = {
    (row, column): {
        (r, c)
        for r in range(max(row - 1, 0), min(row + 2, SIDE))
        for c in range(max(column - 1, 0), min(column + 2, SIDE))
    }
    - {(row, column)}
    for row, column in CELLS
}
CORNERS = [(0, 0), (0, SIDE - 1), (SIDE - 1, 0), (SIDE - 1, SIDE - 1)]


class Wrong(Exception):
    """The program breaks the rule."""


# Reading the board from a screen.

SEPARATORS = "|[](){}<>:│┃║"
BLANK_CELL = re.compile(f"[{re.escape(SEPARATORS)}]( +)(?=[|\\])}}>:│┃║])")


def lines_of(screen):
    """The screen's lines. A wide character gets a space after it, so an index is a column."""
    if not screen.isascii():
        screen = "".join(c + " " * (unicodedata.east_asian_width(c) in "WF") for c in screen)
    return screen.splitlines()


def covered_cells(line):
    """The positions of a row's cells while all are covered, or None if the line is no such row."""
    for symbol in dict.fromkeys(line):
        if line.count(symbol) == SIDE and symbol not in SEPARATORS + " 0123456789":
            return [position for position, c in enumerate(line) if c == symbol]
    blanks = [sum(gap.span(1)) // 2 for gap in BLANK_CELL.finditer(line)]
    return blanks if len(blanks) == SIDE else None


class Layout:
    """Where a program draws its cells. It is learnt from the first board, which is all covered."""

    def __init__(self, lines):
        rows_by_cover = {}  # A sentence may hold ten of one letter too.
        for index, line in enumerate(lines):
            label, positions = re.search(r"\d+", line), covered_cells(line)
            if label and positions:
                cover = cell_at(line, positions[0])
                rows_by_cover.setdefault(cover, []).append((index, label, positions))
        rows = max(rows_by_cover.values(), key=len, default=[])[-SIDE:]
        self.row_labels = [int(label[0]) for _, label, _ in rows]
        if len(set(self.row_labels)) < SIDE:
            raise Wrong(f"no board of {SIDE} numbered rows of {SIDE} covered cells is shown")
        top = rows[0][0]
        self.rows = [(index - top, label, positions) for index, label, positions in rows]
        self.covered = cell_at(lines[top], rows[0][2][0])
        self.column_labels = sorted(self.row_labels)
        for line in lines[max(top - 4, 0) : rows[-1][0] + 4]:
            numbers = [int(number) for number in re.findall(r"\d+", line)]
            if numbers in (list(range(SIDE)), list(range(1, SIDE + 1))):
                self.column_labels = numbers

    def read(self, lines):
        """The character in each cell of the screen's last board, or None if it has no board."""
        for top in reversed(range(len(lines) - self.rows[-1][0])):
            if all(lines[top + y].startswith(label[0], label.start()) for y, label, _ in self.rows):
                return {
                    (row, column): cell_at(lines[top + y], position)
                    for row, (y, _, positions) in enumerate(self.rows)
                    for column, position in enumerate(positions)
                }
        return None


def words_of(line):
    """A line without its numbers, so that a counter in it makes no new message."""
    return " ".join(re.sub(r"\d", "", line).split())


# Playing.


class Game:
    """The program's game, as far as its screens have shown it."""

    def __init__(self, turn):
        self.lines = []
        self.instructions = set()  # Lines such as "Open every safe cell to win".
        self.take(turn)
        self.layout = self.find_board()
        if self.exited:
            raise Wrong("the program ends before the first move")
        self.shown = self.layout.read(self.lines)
        self.prompt = self.last_words()
        self.empty = set("0 .-_·") - {self.layout.covered}  # What a 0 may look like.
        self.numbers = {}  # Of the open cells.
        self.mines = set()  # The covered cells that the numbers prove to be mines.
        self.safe = set()  # Those that they prove to be safe.
        self.clues = []  # Each is a set of undecided cells, and how many mines it holds.
        self.misfit = None  # A cell whose number cannot be right.
        self.last = None  # The cell that was opened last.
        self.was_guess = False  # Whether it was not known to be safe.
        self.left_safe = set()  # Safe cells that it cannot have opened.
        self.won = self.lost = False

    def take(self, turn):
        self.lines = lines_of(turn["output"])
        self.exited = turn["exit"] is not None

    def send(self, line):
        self.instructions |= self.lines_of_winning()
        print(line, flush=True)
        self.take(json.loads(input()))

    def find_board(self):
        """A banner may wait for a key first."""
        for _ in range(2):
            try:
                return Layout(self.lines)
            except Wrong:
                if self.exited:
                    raise
                self.send("^ Enter")
        return Layout(self.lines)

    def lines_of_winning(self):
        return {words_of(line) for line in self.lines if WIN.search(line)}

    def says_win(self):
        return not self.lines_of_winning() <= self.instructions

    def asks_for_move(self):
        return not self.exited and self.last_words() == self.prompt

    def is_over(self):
        return self.won or self.lost or self.exited

    def last_words(self):
        return words_of(self.lines[-1]) if self.lines else ""

    def name(self, cell):
        return f"{self.layout.row_labels[cell[0]]} {self.layout.column_labels[cell[1]]}"

    def play(self, action, cell):
        """Types a move, and returns the cells whose characters it changed."""
        self.send("> " + move(action, *self.name(cell).split()))
        before, self.shown = self.shown, self.layout.read(self.lines) or self.shown
        return {cell for cell in CELLS if self.shown[cell] != before[cell]}

    def number_in(self, cell):
        symbol = self.shown[cell]
        if symbol in self.empty:
            return 0
        return int(symbol) if symbol in "12345678" else None

    def open(self, cell):
        """Opens a cell, and returns all that came open with it."""
        self.last, self.was_guess = cell, cell not in self.safe
        self.left_safe = self.safe - {cell} if AROUND[cell] & self.mines else set()
        changed = self.play("o", cell)
        covered = list(self.shown.values()).count(self.layout.covered)
        if self.number_in(cell) is None and cell in changed and covered > MOST_MINES:
            # A loss shows the mines or everything. So if some numbers came open, this is a flood.
            if any(self.number_in(other) for other in changed):
                self.empty.add(self.shown[cell])
        no_number = self.number_in(cell) is None
        # A program need not draw the board again for its last move.
        self.won = self.says_win() and not (no_number and (cell in changed or cell in self.mines))
        self.lost = no_number and not self.won
        if self.lost:
            return set()
        opened = {other for other in changed | {cell} if self.number_in(other) is not None}
        self.numbers.update((other, self.number_in(other)) for other in opened)
        if changed - opened and not self.is_over() and self.numbers.get(cell) == 0:
            self.misfit = cell  # Its flood ran into a mine.
        self.deduce()
        return opened

    def deduce(self):
        """Finds safe cells and mines from one number or, failing that, from two."""
        self.safe = set()
        while True:
            clues = {}
            for cell, number in self.numbers.items():
                cells = frozenset(AROUND[cell].difference(self.numbers, self.mines))
                left = number - len(AROUND[cell] & self.mines)
                if not 0 <= left <= len(cells):
                    self.misfit = cell
                elif cells:
                    clues[cells] = left
            self.clues = list(clues.items())
            if not any(left in (0, len(cells)) for cells, left in self.clues):
                self.clues += [
                    (cells - part, left - in_part)
                    for part, in_part in self.clues
                    for cells, left in self.clues
                    if part < cells
                ]
            self.safe = {cell for cells, left in self.clues if left == 0 for cell in cells}
            mines = {cell for cells, left in self.clues if left == len(cells) for cell in cells}
            if not mines:
                return
            self.mines |= mines

    def undecided(self):
        return [cell for cell in CELLS if cell not in self.numbers and cell not in self.mines]

    def best_cell(self):
        """A safe cell, or else the best guess. A corner is the likeliest to be a 0."""
        if self.safe:
            return min(self.safe)

        def risk(cell):
            chances = [left / len(cells) for cells, left in self.clues if cell in cells]
            return max(chances, default=0.12), cell not in CORNERS

        return min(self.undecided(), key=risk)

    def is_cleared(self):
        """Whether every safe cell was opened, though the last may not have been drawn."""
        undrawn = not self.was_guess and self.shown[self.last] == self.layout.covered
        return self.misfit is None and self.undecided() in ([], [self.last] if undrawn else [])

    def moves(self):
        """Plays to win, and yields the cells that each move opens."""
        while not self.is_over() and self.undecided():
            yield self.open(self.best_cell())


# The rules. Each raises Wrong, or returns what the game showed of the rule; None if nothing.


def check_numbers(game):
    for _ in game.moves():
        if game.misfit is not None:
            number, name = game.numbers[game.misfit], game.name(game.misfit)
            raise Wrong(f"no mines fit both the {number} at {name} and the numbers near it")
        if game.lost and not game.was_guess:
            name, covered = game.name(game.last), game.shown[game.last] == game.layout.covered
            if covered and game.asks_for_move():
                raise Wrong(f"{name} stayed covered when it was opened")
            # Otherwise this may be a win that neither draws the board nor says the word.
            if game.left_safe or not covered:
                raise Wrong(f"the numbers prove {name} safe, but opening it ended the game")
    return "the numbers fit" if game.mines else None


def mines_in_the_end(game):
    """How many mines the board had, or None if the end of the game does not tell."""
    if game.misfit is not None:
        return None
    if game.is_cleared():
        # If the game goes on, wrong numbers may have hidden some mines.
        return len(game.mines) if game.is_over() or len(game.mines) >= FEWEST_MINES else None
    marks = [game.shown[cell] for cell in CELLS if game.number_in(cell) is None]
    hit = game.shown[game.last]
    if game.won:
        # The last move may have opened more than was drawn, so only a count that fits is believed.
        count = len(marks) - (game.last not in game.numbers)
        return count if FEWEST_MINES <= count <= MOST_MINES else None
    marks = [mark for mark in marks if mark != game.layout.covered]
    if marks.count(hit) > 1:
        return marks.count(hit)
    # The mine that was hit may have a character of its own.
    return len(marks) if hit in marks and len(set(marks)) == 2 else None


def check_count(game):
    for _ in game.moves():
        pass
    if len(game.mines) > MOST_MINES and game.misfit is None:
        raise Wrong(f"this board has at least {len(game.mines)} mines, not up to {MOST_MINES}")
    count = mines_in_the_end(game)
    if count is not None and not FEWEST_MINES <= count <= MOST_MINES:
        raise Wrong(f"this board has {count} mines, not {FEWEST_MINES} to {MOST_MINES}")
    return count and f"{count} mines"


def check_variety(game):
    """The same moves on the same board end on the same screen."""
    for _ in zip(range(5), game.moves()):
        pass
    return "".join(game.shown[cell] for cell in CELLS).replace(" ", "_")


def check_flood(game):
    floods = 0
    for opened in game.moves():
        if game.is_over():
            break
        cell = game.last
        floods += game.numbers[cell] == 0
        covered = [other for other in AROUND[cell] if game.shown[other] == game.layout.covered]
        if game.numbers[cell] == 0 and covered:
            name, other = game.name(cell), game.name(min(covered))
            raise Wrong(f"{name} has no mine around it, but {other} stayed covered")
        for other in sorted(opened - {cell}):
            if game.numbers[cell] > 0 or all(game.numbers.get(c) != 0 for c in AROUND[other]):
                raise Wrong(f"opening {game.name(cell)} should not open {game.name(other)}")
    return "a flood" if floods else None


def check_flags(game):
    for _ in game.moves():
        if game.mines:
            break
    if game.is_over() or not game.mines:
        return None
    flags = set()
    for cell in [min(game.mines), *game.undecided()[-1:]]:
        changed = game.play("f", cell)
        if game.exited:
            raise Wrong(f"flagging {game.name(cell)} ended the game")
        if cell not in changed or game.shown[cell].isdigit():
            raise Wrong(f"{game.name(cell)} was flagged, but shows no flag")
        if changed != {cell}:
            other = game.name(min(changed - {cell}))
            raise Wrong(f"flagging {game.name(cell)} changed {other} too")
        flags.add(game.shown[cell])
    if len(flags) > 1:
        raise Wrong("two flags look different, which gives away what is under them")
    return "flags"


def goes_on(game):
    """Whether the program still takes moves. It may wait for a key, or offer another game."""
    if game.asks_for_move():
        game.send("^ Enter")
    covered = [cell for cell in game.undecided() if game.shown[cell] == game.layout.covered]
    if not game.asks_for_move() or not covered:
        return False
    cell = min(game.safe.intersection(covered) or covered)
    changed = game.play("o", cell)
    return cell in changed and changed.isdisjoint(game.numbers)


def check_losing(game):
    while not game.is_over():
        mines = game.mines.difference(game.numbers)
        if not mines and not game.undecided():
            raise Wrong("every cell is open, and no mine has ended the game")
        cell = min(mines) if mines else game.best_cell()
        game.open(cell)
    if game.lost and game.says_win():
        raise Wrong(f"{game.name(cell)} is a mine, but opening it is called a win")
    if game.lost and goes_on(game):
        raise Wrong(f"the game goes on after the mine at {game.name(cell)} was opened")
    return "a loss" if game.lost and game.numbers else None


def check_winning(game):
    for _ in game.moves():
        if game.won and game.left_safe and game.misfit is None:
            name = game.name(min(game.left_safe))
            raise Wrong(f"the game is called won before the safe cell {name} was opened")
    if game.is_cleared() and not game.won:
        raise Wrong("every safe cell is open, but nothing says that the game is won")
    return "a win" if game.won and game.mines and game.misfit is None else None


# Each rule, after how many notes it needs no more games, and what it means to have none.
RULES = {
    "numbers": (check_numbers, 8, "no game showed numbers that a player could reason from"),
    "count": (check_count, 10, "no game was cleared or showed its mines, so none could be counted"),
    "variety": (check_variety, 2, "every game had the same board"),
    "flood": (check_flood, 8, "no game opened a cell that has no mine around it"),
    "flags": (check_flags, 1, "no game came far enough to flag a mine"),
    "losing": (check_losing, 2, "no game was lost by opening a mine after a safe cell"),
    "winning": (check_winning, 3, "no game could be won by reasoning"),
}


def judge(play):
    check, enough, nothing_seen = RULES[play["check"]]
    notes = [note.strip() for note in play["earlier"] if note.strip()]
    if check is check_variety:
        notes = list(set(notes))
    if len(notes) >= enough:
        return
    note = check(Game(play))
    seen = len({*notes, note}) > 1 if check is check_variety else notes or note
    if not seen and len(play["earlier"]) + 1 == play["plays"]:
        raise Wrong(f"in {play['plays']} plays, {nothing_seen}")
    print(note or "")


def main():
    try:
        judge(json.loads(input()))
    except Wrong as reason:
        sys.exit(str(reason))


if __name__ == "__main__":
    main()
