"""Two glTF files that the specification makes equivalent must give the same image."""

import base64
import io
import json
import math

import msgspec
import numpy as np
import pytest
from PIL import Image

from game.aircraft.aircraft_file import load_aircraft
from game.common.errors import InputError
from game.render.aircraft.model import load_model
from game.render.aircraft.view import AircraftView
from game.render.quality import LOW
from game.sim.snapshot import Snapshot
from game.world.flat_terrain import FlatTerrain

# A square that faces up and toward the camera, in glTF's axes.
POSITIONS = np.array([[-2, -1, 1], [2, -1, 1], [2, 1, -1], [-2, 1, -1]], "<f4")
NORMALS = np.tile(np.array([0, 0.5**0.5, 0.5**0.5], "<f4"), (4, 1))
UVS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], "<f4")
INDICES = np.array([[0], [1], [2], [0], [2], [3]], "<u2")
RED, BLUE = (np.tile(np.array(rgb, "<f4"), (4, 1)) for rgb in ((1, 0, 0), (0, 0, 1)))
LEFT_PIXEL, RIGHT_PIXEL = (140, 90), (180, 90)


class ModelBuilder:
    def __init__(self, material=None, node=None, indices=INDICES, **attributes):
        self.binary, self.views, self.accessors = b"", [], []
        attributes = {"POSITION": POSITIONS, "NORMAL": NORMALS} | attributes
        primitive = {
            "attributes": {name: self.add_accessor(rows) for name, rows in attributes.items()},
            "indices": self.add_accessor(indices),
            "material": 0,
        }
        self.document = {
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0, **(node or {})}],
            "meshes": [{"primitives": [primitive]}],
            "materials": [material or {}],
            "bufferViews": self.views,
            "accessors": self.accessors,
        }

    def add_view(self, rows):
        self.views.append({"buffer": 0, "byteOffset": len(self.binary), "byteLength": rows.nbytes})
        self.binary += rows.tobytes()
        return len(self.views) - 1

    def add_accessor(self, rows):
        accessor = {
            "bufferView": self.add_view(rows),
            "count": len(rows),
            "type": ("SCALAR", "VEC2", "VEC3", "VEC4")[rows.shape[1] - 1],
            "componentType": {"<f4": 5126, "<u2": 5123}[rows.dtype.str],
            "normalized": rows.dtype.kind == "u" and rows.shape[1] > 1,
        }
        self.accessors.append(accessor)
        return len(self.accessors) - 1

    def write_files(self, directory, prefix=b""):
        (directory / "my plane.bin").write_bytes(self.binary)
        buffers = [{"uri": "my%20plane.bin", "byteLength": len(self.binary)}]
        path = directory / f"{len(list(directory.iterdir()))}.gltf"
        path.write_bytes(prefix + json.dumps(self.document | {"buffers": buffers}).encode())
        return path


def build_textured_model(texels, uvs=UVS, texture_keys=None, attributes=None, **material):
    texture = {"index": 0, **(texture_keys or {})}
    material["pbrMetallicRoughness"] = {"baseColorTexture": texture, "metallicFactor": 0}
    builder = ModelBuilder(material, TEXCOORD_0=uvs, **(attributes or {}))
    png = io.BytesIO()
    Image.fromarray(np.array(texels, np.uint8)).save(png, "png")
    builder.document |= {
        "images": [{"uri": f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"}],
        "samplers": [{"magFilter": 9728, "minFilter": 9728}],
        "textures": [{"source": 0, "sampler": 0}],
    }
    return builder


@pytest.fixture
def render_model(renderer, tmp_path):
    def render(builder, **options):
        path = builder.write_files(tmp_path, **options)
        aircraft = msgspec.structs.replace(load_aircraft("pipit"), model_path=path)
        view = AircraftView(renderer.root, renderer.window, aircraft, FlatTerrain(), LOW)
        frame = renderer.aim_camera((0, -8, 503), (0, 0, 500), Snapshot(alt_m=500, agl_m=500))
        renderer.lighting.update_uniforms(frame)
        view.update_pose(frame, (0, 0, 1), False)
        image = renderer.render_image()
        view.destroy_nodes()
        return image

    return render


def assert_same_image(actual, expected):
    assert expected.getpixel(LEFT_PIXEL) != expected.getpixel((0, 0)), "the model is not drawn"
    difference = np.abs(np.asarray(actual, int) - np.asarray(expected, int)).max(axis=2)
    assert (difference > 2).sum() < 20  # edge pixels


def test_a_scaled_node_is_lit_like_scaled_vertices(render_model):
    scale = np.array([1.2, 0.3, 1.5], "<f4")
    normals = NORMALS / scale / np.linalg.norm(NORMALS[0] / scale)
    assert_same_image(
        render_model(ModelBuilder(node={"scale": scale.tolist()})),
        render_model(ModelBuilder(POSITION=POSITIONS * scale, NORMAL=normals)),
    )


@pytest.mark.parametrize("node", [None, {"scale": [-1, 1, 1]}], ids=["plain", "mirrored"])
def test_both_sides_of_a_double_sided_face_are_lit_alike(render_model, node):
    material = {"doubleSided": True}
    assert_same_image(
        render_model(ModelBuilder(material, node, INDICES[::-1], NORMAL=-NORMALS)),
        render_model(ModelBuilder(material)),
    )


def test_only_the_first_colour_set_tints_and_it_may_be_normalised(render_model):
    red_integers = (RED * 65535).astype("<u2")
    expected = render_model(ModelBuilder(COLOR_0=RED))
    assert_same_image(render_model(ModelBuilder(COLOR_0=red_integers, COLOR_1=BLUE)), expected)
    red, _, blue = expected.getpixel(LEFT_PIXEL)
    assert red > 1.5 * blue


@pytest.mark.parametrize("has_base_view", [True, False])
def test_a_sparse_accessor_replaces_its_rows(render_model, has_base_view):
    builder = ModelBuilder(POSITION=POSITIONS * 9)
    if not has_base_view:
        del builder.accessors[0]["bufferView"]
    builder.accessors[0]["sparse"] = {
        "count": 4,
        "indices": {
            "bufferView": builder.add_view(np.arange(4, dtype="u1")),
            "componentType": 5121,
        },
        "values": {"bufferView": builder.add_view(POSITIONS)},
    }
    assert_same_image(render_model(builder), render_model(ModelBuilder()))


def test_a_byte_order_mark_is_ignored(render_model):
    marked_image = render_model(ModelBuilder(), prefix=b"\xef\xbb\xbf")
    assert_same_image(marked_image, render_model(ModelBuilder()))


@pytest.mark.parametrize(
    ("material", "is_cut"),
    [
        ({"alphaMode": "MASK"}, True),
        ({"alphaMode": "MASK", "alphaCutoff": 0.0}, False),
        ({"alphaMode": "BLEND"}, True),
        ({}, False),
    ],
)
def test_texture_alpha_follows_the_alpha_mode(render_model, material, is_cut):
    image = render_model(build_textured_model([[(255, 0, 0, 255), (255, 0, 0, 0)]], **material))
    background = image.getpixel((0, 0))
    assert image.getpixel(LEFT_PIXEL) != background
    assert (image.getpixel(RIGHT_PIXEL) == background) == is_cut


def test_a_texture_transform_scales_rotates_and_offsets_the_named_set(render_model):
    texels = [[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]]
    transform = {"scale": [1, 2], "rotation": math.pi / 2, "offset": [0.25, 0], "texCoord": 1}
    keys = {"extensions": {"KHR_texture_transform": transform}}
    expected_uvs = np.column_stack([2 * UVS[:, 1] + 0.25, -UVS[:, 0]])
    assert_same_image(
        render_model(build_textured_model(texels, UVS * 0, keys, {"TEXCOORD_1": UVS})),
        render_model(build_textured_model(texels, expected_uvs)),
    )


@pytest.mark.parametrize(
    ("extension", "advice"),
    [
        ("KHR_draco_mesh_compression", '"Compression"'),
        ("KHR_mesh_quantization", "quantisation"),
        ("VENDOR_unknown", "the option that adds it"),
    ],
)
def test_an_unsupported_required_extension_names_the_export_option(tmp_path, extension, advice):
    builder = ModelBuilder()
    builder.document["extensionsRequired"] = ["KHR_texture_transform", extension]
    with pytest.raises(InputError, match=f"{extension}.*turn off {advice}"):
        load_model(builder.write_files(tmp_path))


def test_an_index_past_the_last_vertex_is_refused(tmp_path):
    with pytest.raises(InputError, match="index 4 exceeds its 4 vertices"):
        load_model(ModelBuilder(indices=INDICES + 1).write_files(tmp_path))
