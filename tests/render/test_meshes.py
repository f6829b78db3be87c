import ctypes
import sys

import numpy as np
import pytest

from game.render.meshes import DataTexture


class MallocInfo(ctypes.Structure):
    _fields_ = (
        ("before", ctypes.c_size_t * 7),
        ("in_use", ctypes.c_size_t),
        ("after", ctypes.c_size_t * 2),
    )


def get_heap_bytes():
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = MallocInfo
    return mallinfo().in_use


def test_mapped_texels_reach_the_texture_and_mark_it_changed():
    data = DataTexture("rows", 4)
    for height in (1, 3):
        data.set_height(height)
        before = data.texture.get_image_modified().seq
        data.map_texels()[-1] = 1, 2, 3, 4
        uploaded = np.frombuffer(data.texture.get_ram_image().get_data(), np.float32)
        assert uploaded.tolist() == [0] * (16 * height - 4) + [1, 2, 3, 4]
        assert data.texture.get_image_modified().seq > before


@pytest.mark.skipif(sys.platform != "linux", reason="it asks glibc")
def test_mapping_texels_on_every_frame_leaks_nothing():
    data, before, frame_count = DataTexture("rows", 4), get_heap_bytes(), 50_000
    for _ in range(frame_count):
        data.map_texels()[0] = 1
    assert get_heap_bytes() - before < 4 * frame_count
