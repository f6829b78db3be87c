import numpy as np
import pytest

from game.render.scenery.ground_materials import GroundMaterial
from game.render.texture_files import load_texels
from tests.sweep_helpers import mark_sweep_cases
from tools.textures.registry import TEXTURE_BUILDERS


@pytest.mark.parametrize("name", mark_sweep_cases(list(TEXTURE_BUILDERS), ["sand"]))
def test_a_shipped_texture_matches_its_builder(name):
    # Rounding differs between processors, which can move the edge of a shape by one texel.
    assert np.abs(TEXTURE_BUILDERS[name]().astype(int) - load_texels(name)).mean() < 0.5


@pytest.mark.parametrize("name", TEXTURE_BUILDERS)
def test_a_texture_tiles_without_a_seam(name):
    texels = load_texels(name).astype(np.int16)
    for axis in (0, 1):
        steps = np.abs(texels - np.roll(texels, 1, axis)).mean(axis=(1 - axis, 2))
        assert steps[0] < 1.1 * steps[1:].max()


@pytest.mark.parametrize("material", [m for m in GroundMaterial if "PATTERN" not in m.name])
def test_a_material_averages_to_neutral_so_that_it_fades_out_unseen(material):
    assert load_texels(material.name)[..., :3].mean(axis=(0, 1)) == pytest.approx(127.5, abs=1.5)
