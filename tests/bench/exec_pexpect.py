"""The peer for --exec: plays the adder COUNT times through pexpect, with every delay turned off."""

import sys

import pexpect

count, program, *numbers = sys.argv[1:]
for _ in range(int(count)):
    child = pexpect.spawn(program, echo=False)
    child.delaybeforesend = child.delayafterread = None
    child.delayafterclose = child.delayafterterminate = 0
    child.ptyproc.delayafterclose = child.ptyproc.delayafterterminate = 0
    total, expected = 0, b""
    for number in [*numbers, None]:
        child.expect_exact("Number: ")
        assert child.before == expected
        if number is not None:
            child.sendline(number)
            total += int(number)
            expected = b"Sum: %d\r\n" % total
    child.sendeof()
    child.expect(pexpect.EOF)
    assert child.before == b"Bye\r\n" and child.wait() == 0
    child.close()
