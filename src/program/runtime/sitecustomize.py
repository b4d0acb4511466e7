"""Run by Python as it starts under gamehost, which puts this folder first in PYTHONPATH."""

import builtins
import os
import sys


def send_prompts_to_stdout():
    """On a terminal, input() writes its prompt to standard error unless readline is loaded."""
    plain_input = builtins.input

    def input(prompt=""):
        try:
            print(prompt, end="", flush=True)
            return plain_input()
        except BaseException as error:
            error.__traceback__ = None  # A traceback is to show only the program's own lines.
            raise

    builtins.input = input


def pin_random(seed):
    """Seeds the first generator that asks for chance with `seed`, the next with one more."""
    import _random
    import itertools

    seeds = itertools.count(seed)

    class Random(_random.Random):
        __is_seeded = False

        def seed(self, a=None):
            if a is not None or not self.__is_seeded:
                super().seed(next(seeds) if a is None else a)
            self.__is_seeded = True

    # The random module derives its generators from this class when it is imported.
    _random.Random = Random
    if "random" in sys.modules:  # An installed package's .pth file got there first.
        import importlib

        importlib.reload(sys.modules["random"])


def restart_entropy():
    try:
        import ctypes

        ctypes.CDLL(None).gamehost_pin_restart_entropy()
    except (ImportError, AttributeError, OSError):  # No ctypes, or no pinning library.
        pass


def pin_urandom():
    """Python draws from the system's stream as it starts, more or less by its version and its
    packages. So the program's first draw starts that stream again."""
    plain_urandom = os.urandom

    class Urandom:  # Unlike a function, it does not become a method when a class holds it.
        has_drawn = False

        def __call__(self, size):
            if not self.has_drawn:
                self.has_drawn = True
                restart_entropy()
            return plain_urandom(size)

    os.urandom = Urandom()


def pin_stopwatch():
    """Programs time themselves by perf_counter(). Python's own waits go by monotonic()."""
    import time

    time.perf_counter = time.time
    if hasattr(time, "time_ns"):
        time.perf_counter_ns = time.time_ns


def run_hidden_sitecustomize():
    """This file stands in front of any of the same name that the system or the user has."""
    here = os.path.dirname(__file__)
    sys.path[:] = [folder for folder in sys.path if folder != here]
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this)


is_format_1 = "GAMEHOST_PIN_FORMAT" not in os.environ
if is_format_1 or (os.isatty(1) and not os.isatty(2)):
    send_prompts_to_stdout()
if "GAMEHOST_PIN_SEED" in os.environ:
    if not is_format_1:
        pin_urandom()
        pin_stopwatch()
    pin_random(int(os.environ["GAMEHOST_PIN_SEED"]))
run_hidden_sitecustomize()
