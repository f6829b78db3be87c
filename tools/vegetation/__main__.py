import numpy as np

from game.render.scenery.vegetation_atlas import (
    CARD_ATLAS_NAME,
    IMPOSTOR_ATLAS_NAME,
    get_atlas_file_name,
)
from game.render.texture_files import save_texels
from tools.vegetation.cards import PAINTERS, paint_card_atlas
from tools.vegetation.impostors import bake_impostor_atlas
from tools.vegetation.winter_cards import WINTER_PAINTERS

for is_winter, painters in ((False, PAINTERS), (True, WINTER_PAINTERS)):
    cards = paint_card_atlas(painters)
    atlases = {CARD_ATLAS_NAME: cards, IMPOSTOR_ATLAS_NAME: bake_impostor_atlas(cards, is_winter)}
    for name, texels in atlases.items():
        levels = np.rint(texels.clip(0, 1) * 255).astype(np.uint8)
        save_texels(get_atlas_file_name(name, is_winter), levels)
