/* The file that defines play() was not handed in. */
void play(void);

int main(void)
{
    play();
}
