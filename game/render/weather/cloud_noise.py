"""The tiling 3D noise that shapes the surface of the volumetric clouds."""

from panda3d.core import SamplerState, Texture

from game.render.texture_files import load_texels

CLOUD_NOISE_NAME = "cloud_noise"  # tools/cloud_noise.py generates it
CLOUD_NOISE_SIZE = 96  # texels along each axis


def load_cloud_noise() -> Texture:
    texture = Texture(CLOUD_NOISE_NAME)
    size = CLOUD_NOISE_SIZE
    texture.setup_3d_texture(size, size, size, Texture.T_unsigned_byte, Texture.F_rg)
    texture.set_ram_image(load_texels(CLOUD_NOISE_NAME).tobytes())
    texture.keep_ram_image = False
    texture.wrap_u = texture.wrap_v = texture.wrap_w = SamplerState.WM_repeat
    texture.magfilter = SamplerState.FT_linear
    texture.minfilter = SamplerState.FT_linear_mipmap_linear
    return texture
