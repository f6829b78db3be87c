"""The resident memory of this process."""

import re
from pathlib import Path
from typing import NamedTuple

_STATUS = Path("/proc/self/status")


class MemoryUsage(NamedTuple):
    current: float
    peak: float


def read_memory_mb() -> MemoryUsage:
    """Return current and peak memory in units of 2**20 bytes; both are NaN except on Linux."""
    status = _STATUS.read_text() if _STATUS.exists() else ""
    kilobytes = dict(re.findall(r"^(Vm\w+):\s+(\d+) kB", status, re.MULTILINE))
    return MemoryUsage(*(float(kilobytes.get(name, "nan")) / 1024 for name in ("VmRSS", "VmHWM")))
