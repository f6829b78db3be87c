import contextlib
import os
import select
from pathlib import Path

import pytest

from game.common.outputs import OutputFile, OutputKind


@pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminals")
def test_a_terminal_receives_each_write_at_once():
    master, slave = os.openpty()
    output = OutputFile(Path(os.ttyname(slave)), OutputKind("test", lambda _: False))
    with contextlib.closing(output):
        output.write(b"row")
        assert select.select([master], [], [], 5)[0]
        assert os.read(master, 10) == b"row"
    os.close(master)
    os.close(slave)
