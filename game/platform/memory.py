"""Returning unused memory from Python, Panda3D and glibc to the operating system."""

import ctypes
import gc
import mmap
import sys

from panda3d.core import RenderState, TransformState

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_MMAP_THRESHOLD_BYTES = 4_000_000  # 1 MB makes start-up 10% slower.
_TRIM_THRESHOLD_BYTES = 8_000_000
_PROT_NONE, _MAP_FIXED_NOREPLACE = 0, 0x100000


def configure_allocator() -> None:
    """By default glibc raises its mmap threshold, and large arrays then fragment the heap."""
    if sys.platform == "linux":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, _MMAP_THRESHOLD_BYTES)
        mallopt(_M_TRIM_THRESHOLD, _TRIM_THRESHOLD_BYTES)
        mallopt(_M_ARENA_MAX, 1)  # A per-thread arena would retain what its thread has freed.
        _disable_sbrk()


def _disable_sbrk() -> None:
    """Make every later sbrk fail, so that each allocator falls back to mmap.

    glibc and Panda3D's bundled dlmalloc both call sbrk under separate locks, and it is not
    thread-safe: simultaneous calls from two threads corrupt the heap.
    """
    if sys.platform == "linux":
        libc = ctypes.CDLL(None)
        libc.sbrk.restype = ctypes.c_void_p
        # Neither allocator shrinks the heap once other code owns its end.
        libc.sbrk(ctypes.c_ssize_t(mmap.PAGESIZE - libc.sbrk(None) % mmap.PAGESIZE))
        heap_end, length = ctypes.c_void_p(libc.sbrk(None)), ctypes.c_size_t(mmap.PAGESIZE)
        flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _MAP_FIXED_NOREPLACE
        libc.mmap(heap_end, length, _PROT_NONE, flags, -1, ctypes.c_long(0))


def collect_render_states() -> None:
    """Free Panda3D's unreferenced states, which keep their textures alive."""
    TransformState.garbage_collect()
    while RenderState.garbage_collect():
        pass


def release_memory() -> None:
    """Free all that is unreachable. This takes longer than a frame, so call it between flights."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()  # Otherwise a full collection in flight would traverse all that is loaded.
    RenderState.clear_cache()
    collect_render_states()
    trim_heap()


def trim_heap() -> None:
    """Return glibc's free pages. With sbrk disabled, it never does so by itself."""
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)
