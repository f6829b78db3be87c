"""Workarounds for llvmpipe, Mesa's software renderer."""

import ctypes
import sys

from panda3d.core import (
    CallbackNode,
    GeomDrawCallbackData,
    GraphicsOutput,
    PythonCallbackObject,
)

_GL_COLOR_AND_DEPTH_BUFFER_BITS = 0x4100
_GL_SHADER_SOURCE_LENGTH = 0x8B88
_SHADER_NAME_LIMIT = 1024  # Mesa numbers shaders and programs from 1, and a program takes three.
_QUEUE_COUNT = 32  # If llvmpipe ever has 64 queues, it stops overlapping them permanently.


def make_flush_node(window: GraphicsOutput) -> CallbackNode | None:
    """Return a node that calls glFlush when it is drawn, or None if `window` has another driver.

    llvmpipe transforms a whole frame on one thread before its other threads rasterise any of it.
    After a flush, they rasterise the earlier draws while the later ones are transformed.
    """
    if not (opengl := _load_opengl(window)):
        return None

    def flush_commands(callback_data: GeomDrawCallbackData) -> None:
        callback_data.set_lost_state(False)
        opengl.glFlush()

    node = CallbackNode("flush")
    node.draw_callback = PythonCallbackObject(flush_commands)
    return node


def release_driver_textures(window: GraphicsOutput) -> None:
    """Free deleted textures, which each llvmpipe command queue retains until its next use.

    First draw a frame without those textures, and flip it: this clears the back buffer.
    """
    if opengl := _load_opengl(window):
        for _ in range(_QUEUE_COUNT):
            opengl.glClear(_GL_COLOR_AND_DEPTH_BUFFER_BITS)
            opengl.glFlush()


def release_shader_sources(window: GraphicsOutput) -> None:
    """Free the intermediate code that Mesa keeps for each shader that was not in its disk cache.

    A linked program does not need it. Panda3D deletes shaders only with their program, so each is
    compiled again from an empty source instead. Call this on the thread that draws.
    """
    if opengl := _load_opengl(window):
        empty_source, source_length = ctypes.c_char_p(b""), ctypes.c_int()
        opengl.glIsShader.restype = ctypes.c_bool
        for name in filter(opengl.glIsShader, range(1, _SHADER_NAME_LIMIT)):
            opengl.glGetShaderiv(name, _GL_SHADER_SOURCE_LENGTH, ctypes.byref(source_length))
            if source_length.value > 1:
                opengl.glShaderSource(name, 1, ctypes.byref(empty_source), None)
                opengl.glCompileShader(name)


def _load_opengl(window: GraphicsOutput) -> ctypes.CDLL | None:
    """Return None unless llvmpipe renders `window`."""
    is_llvmpipe = sys.platform == "linux" and "llvmpipe" in window.get_gsg().driver_renderer
    return ctypes.CDLL("libGL.so.1") if is_llvmpipe else None
