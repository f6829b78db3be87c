"""Every workaround for an allocator, a graphics driver or an operating system.

Each function is safe to call anywhere, and does nothing where its workaround does not apply.
"""

from game.platform.desktop import get_pipe_module_name, open_desktop
from game.platform.llvmpipe import make_flush_node, release_driver_textures, release_shader_sources
from game.platform.memory import (
    collect_render_states,
    configure_allocator,
    release_memory,
    trim_heap,
)
from game.platform.stderr import suppress_native_stderr

__all__ = [
    "collect_render_states",
    "configure_allocator",
    "get_pipe_module_name",
    "make_flush_node",
    "open_desktop",
    "release_driver_textures",
    "release_memory",
    "release_shader_sources",
    "suppress_native_stderr",
    "trim_heap",
]
