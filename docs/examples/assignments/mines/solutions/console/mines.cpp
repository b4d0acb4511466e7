// Minesweeper for the Windows console.
#include <cctype>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <string>
#include <windows.h>

const int SIDE = 10;
const int FEWEST_MINES = 10, MOST_MINES = 15;
const int MINE = -1; // Any other cell of the board holds the number of mines around it.

enum Cover {
    HIDDEN,
    FLAGGED,
    REVEALED
};

typedef int Board[SIDE][SIDE];
typedef Cover Covers[SIDE][SIDE];

const int TOP = 3, LEFT = 4, CELL_WIDTH = 3;
const int PROMPT_ROW = TOP + SIDE + 1;

const int RED = FOREGROUND_RED | FOREGROUND_INTENSITY;
const int YELLOW = RED | FOREGROUND_GREEN;
const int CYAN = FOREGROUND_GREEN | FOREGROUND_BLUE | FOREGROUND_INTENSITY;

void PrintXY(int x, int y, const std::string &text)
{
    const COORD place = {SHORT(x), SHORT(y)};
    SetConsoleCursorPosition(GetStdHandle(STD_OUTPUT_HANDLE), place);
    std::cout << text << std::flush;
}

void PrintXY(int x, int y, const std::string &text, int color)
{
    const HANDLE console = GetStdHandle(STD_OUTPUT_HANDLE);
    CONSOLE_SCREEN_BUFFER_INFO before;
    GetConsoleScreenBufferInfo(console, &before);
    SetConsoleTextAttribute(console, WORD(color));
    PrintXY(x, y, text);
    SetConsoleTextAttribute(console, before.wAttributes);
}

bool Is_On_Board(int row, int column)
{
    return row >= 0 && row < SIDE && column >= 0 && column < SIDE;
}

void Place_Mines(Board board)
{
    for (int left = FEWEST_MINES + rand() % (MOST_MINES - FEWEST_MINES + 1); left > 0;) {
        const int row = rand() % SIDE;
        const int column = rand() % SIDE;
        if (board[row][column] != MINE) {
            board[row][column] = MINE;
            left--;
        }
    }
}

void Count_Around_Mine(Board board, int row, int column)
{
    for (int r = row - 1; r <= row + 1; r++) {
        for (int c = column - 1; c <= column + 1; c++) {
            if (Is_On_Board(r, c) && board[r][c] != MINE) {
                board[r][c]++;
            }
        }
    }
}

// Only the few mines visit their neighbours, and not every cell.
void Count_Neighboring_Mines(Board board)
{
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            if (board[row][column] == MINE) {
                Count_Around_Mine(board, row, column);
            }
        }
    }
}

void Setup_Board(Board board)
{
    Place_Mines(board);
    Count_Neighboring_Mines(board);
}

void Display_Cell(int x, int y, int content, Cover cover)
{
    if (cover == HIDDEN) {
        PrintXY(x, y, "#");
    } else if (cover == FLAGGED) {
        PrintXY(x, y, "F", YELLOW);
    } else if (content == MINE) {
        PrintXY(x, y, "*", RED);
    } else if (content == 0) {
        PrintXY(x, y, ".");
    } else {
        PrintXY(x, y, std::to_string(content), CYAN);
    }
}

void Display_Board(const Board board, const Covers covers)
{
    system("CLS");
    PrintXY(LEFT, 0, "MINESWEEPER");
    for (int i = 0; i < SIDE; i++) {
        PrintXY(LEFT + i * CELL_WIDTH, TOP - 1, std::to_string(i));
        PrintXY(1, TOP + i, std::to_string(i));
    }
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            Display_Cell(LEFT + column * CELL_WIDTH, TOP + row, board[row][column],
                         covers[row][column]);
        }
    }
}

// A cell with no mine around it opens its eight neighbours too.
void Open_Cell(const Board board, Covers covers, int row, int column)
{
    if (!Is_On_Board(row, column) || covers[row][column] != HIDDEN) {
        return;
    }
    covers[row][column] = REVEALED;
    for (int r = row - 1; r <= row + 1 && board[row][column] == 0; r++) {
        for (int c = column - 1; c <= column + 1; c++) {
            Open_Cell(board, covers, r, c);
        }
    }
}

bool Is_Cleared(const Board board, const Covers covers)
{
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            if (board[row][column] != MINE && covers[row][column] != REVEALED) {
                return false;
            }
        }
    }
    return true;
}

// Returns the game's last words.
std::string Play_Game(const Board board, Covers covers)
{
    while (!Is_Cleared(board, covers)) {
        Display_Board(board, covers);
        PrintXY(0, PROMPT_ROW, "o or f, row, column: ");
        char action = 0, row_digit = 0, column_digit = 0;
        if (!(std::cin >> action >> row_digit >> column_digit)) {
            return "Goodbye.";
        }
        const int row = row_digit - '0', column = column_digit - '0';
        if (!Is_On_Board(row, column) || covers[row][column] == REVEALED) {
            continue;
        }
        if (std::tolower(action) == 'f') {
            covers[row][column] = covers[row][column] == HIDDEN ? FLAGGED : HIDDEN;
        } else if (std::tolower(action) == 'o') {
            Open_Cell(board, covers, row, column);
        }
        if (board[row][column] == MINE && covers[row][column] == REVEALED) {
            return "That was a mine. You lose.";
        }
    }
    return "You win!";
}

int main()
{
    srand(unsigned(time(nullptr)));
    Board board = {};
    Covers covers = {};
    Setup_Board(board);
    const std::string ending = Play_Game(board, covers);
    Display_Board(board, covers);
    PrintXY(0, PROMPT_ROW, ending + "\n");
    system("pause");
}
