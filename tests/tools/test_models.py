import io

import numpy as np
import pygltflib
import pytest
from PIL import Image

from game.common.paths import get_asset_directory
from tools.models.__main__ import BUILDERS
from tools.models.glb import encode_glb


def read_structure(data):
    """Return node names and accessor bounds. Bytes differ between versions of the JPEG library."""
    file = pygltflib.GLTF2.load_from_bytes(data)
    extents = [value for accessor in file.accessors for value in (*accessor.min, *accessor.max)]
    return [node.name for node in file.nodes], np.array(extents)


@pytest.mark.sweep
@pytest.mark.parametrize("name", BUILDERS)
def test_the_shipped_model_is_what_its_script_makes(name, monkeypatch):
    for module in ("livery", "instrument_textures"):  # Textures are not compared.
        monkeypatch.setattr(f"tools.models.{module}.OVERSAMPLE", 1)
    built_names, built_extents = read_structure(encode_glb(BUILDERS[name]()))
    names, extents = read_structure((get_asset_directory("models") / f"{name}.glb").read_bytes())
    assert built_names == names
    assert built_extents == pytest.approx(extents, rel=0.01, abs=0.001)


def read_texture(file, texture_index):
    view = file.bufferViews[file.images[file.textures[texture_index].source].bufferView]
    data = file.binary_blob()[view.byteOffset : view.byteOffset + view.byteLength]
    return np.asarray(Image.open(io.BytesIO(data)))[::4, ::4] / 255


@pytest.mark.parametrize("name", BUILDERS)
def test_the_paint_mask_accounts_for_the_base_and_trim_colours(name):
    file = pygltflib.GLTF2.load(get_asset_directory("models") / f"{name}.glb")
    paint = file.extras["paint"]
    livery, mask = read_texture(file, paint["texture"]), read_texture(file, paint["mask"])
    repainted_black = livery - mask[..., :2] @ [paint["base"], paint["trim"]]
    for channel, key in enumerate(("base", "trim")):
        has_colour = abs(livery - paint[key]).max(axis=-1) < 0.04
        assert has_colour.mean() > 0.005
        assert mask[has_colour, channel].mean() > 0.95
        assert abs(repainted_black[has_colour]).mean() < 0.02


@pytest.mark.parametrize("name", BUILDERS)
def test_each_registration_decal_spans_its_texture(name):
    file = pygltflib.GLTF2.load(get_asset_directory("models") / f"{name}.glb")
    decals = [node for node in file.nodes if node.name.startswith("registration")]
    assert len(decals) == 4
    for node in decals:
        (primitive,) = file.meshes[node.mesh].primitives
        uvs = file.accessors[primitive.attributes.TEXCOORD_0]
        assert file.materials[primitive.material].name == "registration"
        assert [*uvs.min, *uvs.max] == pytest.approx([0, 0, 0xFFFF, 0xFFFF], abs=10)
