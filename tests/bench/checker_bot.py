"""One bot that plays the adder for 200 turns: as a checker, or with GAMES PROGRAM through pexpect."""

import sys

TURNS = 200


def play(send):
    total = 0
    for _ in range(TURNS):
        number = total % 7 + 1
        total += number
        if f"Sum: {total}" not in send(str(number)):
            sys.exit(f"the sum should be {total}")


def as_checker():
    import json

    def send(line):
        print(">", line)
        return json.loads(input())["output"]

    input()
    play(send)


def with_pexpect(games, program):
    import pexpect

    def send(line):
        child.sendline(line)
        child.expect_exact("Number: ")
        return child.before

    for _ in range(int(games)):
        child = pexpect.spawn(program, echo=False, encoding="utf-8")
        child.delaybeforesend = child.delayafterread = None
        child.delayafterclose = child.delayafterterminate = 0
        child.ptyproc.delayafterclose = child.ptyproc.delayafterterminate = 0
        child.expect_exact("Number: ")
        play(send)
        child.sendeof()
        child.expect(pexpect.EOF)
        child.close()


if sys.argv[1:]:
    with_pexpect(*sys.argv[1:])
else:
    as_checker()
