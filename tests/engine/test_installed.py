"""The engine as a user installs it."""

import subprocess
import sys

from tests.helpers import ROOT

# In a read-only install with no home folder, numba finds no place to keep compiled code.
UNCACHED = """
import numba.core.caching
numba.core.caching.CacheImpl._locator_classes = []
from bganalyze.engine.inputs import encode
from bganalyze.engine.boards import to_boards
from bganalyze.rules.position import Variant
print(encode(to_boards([Variant.BACKGAMMON.start])).shape)
"""


def test_an_install_that_cannot_keep_compiled_code_works_and_says_once_that_it_compiles():
    done = subprocess.run(
        [sys.executable, "-c", UNCACHED], capture_output=True, text=True, cwd=ROOT
    )
    assert done.stdout == "(1, 224)\n"
    assert done.stderr == "Compiling the engine for this machine, which takes some seconds.\n"


PREPARED = """
import gc, numba, bganalyze
from bganalyze.engine.method import Level, choose_method

def versions():
    kind = numba.core.registry.CPUDispatcher
    return sum(len(each.signatures) for each in gc.get_objects() if type(each) is kind)

choose_method(None, Level.QUICK).prepare()
before = versions()
bganalyze.analyze(bganalyze.read("samples/matches/cobalt-indigo.mat"), cache=False)
print(before > 0, versions() - before)
"""


def test_a_prepared_engine_leaves_its_workers_nothing_to_compile():
    done = subprocess.run(
        [sys.executable, "-c", PREPARED], capture_output=True, text=True, cwd=ROOT
    )
    assert done.stdout == "True 0\n"
