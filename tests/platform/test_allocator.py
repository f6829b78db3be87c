import subprocess
import sys

import pytest

# Prints the program break before and after both allocators grow and shrink.
SCRIPT = """
import ctypes
from panda3d.core import PTA_uchar
from game.platform import configure_allocator, release_memory

sbrk = ctypes.CDLL(None).sbrk
sbrk.restype = ctypes.c_void_p
configure_allocator()
print(sbrk(None))
blocks = [(bytearray(50_000), PTA_uchar.empty_array(50_000)) for _ in range(400)]
print(sbrk(None))
del blocks
release_memory()
configure_allocator()
print(sbrk(None))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux builds use sbrk")
def test_no_allocator_moves_the_program_break():
    """Two threads that move it at the same time corrupt the heap."""
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], text=True)
    initial, grown, released = output.split()
    assert initial == grown == released
