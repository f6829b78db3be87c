"""Tests of player-supplied models."""

import json

import msgspec
import pytest

from game.aircraft.aircraft_file import load_aircraft
from game.common.errors import InputError
from game.common.paths import get_asset_directory
from game.render.aircraft.model import load_model
from game.render.aircraft.view import AircraftView
from game.render.modelling.mesh import WHITE, make_ellipsoid, parse_colour
from game.render.quality import LOW
from game.sim.snapshot import Snapshot
from game.world.flat_terrain import FlatTerrain
from tools.models.glb import ModelSource, Part, encode_glb
from tools.models.livery import LiveryAtlas, Paint


def encode_blob_model(radius_m):
    part = Part(
        "lump", make_ellipsoid((0, 0, 0), [radius_m] * 3, parse_colour("ff0000")), material="trim"
    )
    return encode_glb(ModelSource([part], LiveryAtlas(1, Paint(WHITE, WHITE)), {}))


def encode_gltf(**tables):
    return json.dumps({"scenes": [{"nodes": [0]}], "nodes": [{}], **tables}).encode()


def encode_triangle_gltf(view_bytes=36, position_count=3):
    """The buffer holds three VEC3 elements, whatever the arguments declare."""
    accessor = {"bufferView": 0, "type": "VEC3", "componentType": 5126}
    return encode_gltf(
        buffers=[{"uri": "data:application/octet-stream;base64," + "A" * 48, "byteLength": 99}],
        bufferViews=[{"buffer": 0, "byteLength": view_bytes}],
        accessors=[accessor | {"count": count} for count in (position_count, 3)],
        meshes=[{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}}]}],
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "cannot be read"),
        (b"not a model", "cannot be read"),
        ((get_asset_directory("models") / "pipit.glb").read_bytes()[:9000], "cannot be read"),
        (b"[" * 100_000, "cannot be read"),
        (encode_gltf(), "no meshes"),
        (encode_gltf(nodes=[{"children": [0]}]), "cannot be read"),
        (encode_gltf(nodes=[{"children": [1, 1]}, {}]), "two parents"),
        (encode_gltf(accessors=[{"count": 2**31}]), "64 MB"),
        (encode_gltf(buffers=[{"uri": "x", "byteLength": 2**40}]), "64 MB"),
        (
            encode_triangle_gltf(view_bytes=48),
            r"bufferViews\[0\]: ends at byte 48, .* has 36 bytes",
        ),
        (
            encode_triangle_gltf(position_count=4),
            r"accessors\[0\]: ends at byte 48, .* has 36 bytes",
        ),
        (encode_triangle_gltf(position_count=2), r"meshes\[0\]: attributes .* counts: \[2, 3\]"),
        (encode_blob_model(500), r"0.1 to 200 units \(metres\), found 1000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_model_names_the_file_and_the_cause(tmp_path, data, cause):
    path = tmp_path / "mine.glb"
    path.write_bytes(data)
    with pytest.raises(InputError, match=rf"mine\.glb: .*{cause}"):
        load_model(path)


def test_a_model_with_no_named_nodes_is_drawn(renderer, tmp_path):
    path = tmp_path / "mý lump.glb"
    path.write_bytes(encode_blob_model(1))
    aircraft = msgspec.structs.replace(load_aircraft("pipit"), model_path=path)
    view = AircraftView(renderer.root, renderer.window, aircraft, FlatTerrain(), LOW)
    frame = renderer.aim_camera((0, -8, 3), (0, 0, 3), Snapshot(alt_m=3, rpm=2000, rudder_deg=9))
    renderer.lighting.update_uniforms(frame)
    for cockpit_view in (True, False):
        view.update_pose(frame, (0, 0, 1), cockpit_view)
        red, green, _ = renderer.render_image().getpixel((160, 90))
        assert red > 2 * green
    assert view.pilot_eye == pytest.approx((0, 0, 1), abs=0.01)
    view.destroy_nodes()
