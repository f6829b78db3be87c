"""Caches the deterministic region and scene builders, which take most of each app test's time.

A region is identified by its content, because the tests check that replaced regions are freed.
"""

import zlib
from functools import cache

import numpy as np

from game.render.scenery.light_map import LightBaker
from game.render.scenery.vegetation_models import build_plant
from game.storage import region_file
from game.world.chart import draw_chart

MAX_ENTRY_COUNT = 8  # of each cache; an entry takes up to 30 MB


def _compute_checksums(*arrays):
    return tuple(zlib.crc32(np.ascontiguousarray(array)) for array in arrays)


def _cache_by_key(function, get_key):
    results = {}

    def get_result(*arguments):
        key = get_key(*arguments)
        result = results.pop(key, None)
        results[key] = result = function(*arguments) if result is None else result
        for oldest_key in list(results)[:-MAX_ENTRY_COUNT]:
            results.pop(oldest_key, None)
        return result

    return get_result


def install_builder_caches(monkeypatch):
    def get_lighting_key(baker, sun_direction):
        return _compute_checksums(baker._heights, baker._shore), sun_direction

    def get_chart_key(terrain, size_px, season):
        checksums = _compute_checksums(terrain.heights, terrain.shore)
        return checksums, repr(terrain.strips), size_px, season

    monkeypatch.setattr("game.render.scenery.forest.build_plant", cache(build_plant))
    monkeypatch.setattr(
        LightBaker, "bake_lighting", _cache_by_key(LightBaker.bake_lighting, get_lighting_key)
    )
    monkeypatch.setattr("game.ui.chart.draw_chart", _cache_by_key(draw_chart, get_chart_key))

    pack_layer = _cache_by_key(
        region_file._pack_layer, lambda layer, step: (_compute_checksums(layer), step)
    )
    compress_section = _cache_by_key(region_file._compress_section, zlib.crc32)
    monkeypatch.setattr(region_file, "_pack_layer", pack_layer)
    monkeypatch.setattr(region_file, "_compress_section", compress_section)

    unpack_layer = _cache_by_key(region_file._unpack_layer, lambda data, step: (bytes(data), step))
    unpack_bytes = _cache_by_key(region_file._unpack_bytes, bytes)
    # The layers are writable, so each region gets a copy.
    monkeypatch.setattr(region_file, "_unpack_layer", lambda *args: unpack_layer(*args).copy())
    monkeypatch.setattr(region_file, "_unpack_bytes", lambda data: unpack_bytes(data).copy())
