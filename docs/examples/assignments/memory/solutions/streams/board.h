// The 36 pieces, numbered row by row.
char &pieceAt(int index);
void dealBoard();
void printBoard();
