"""Rasterises each tree's mesh from the side, into the impostor atlas."""

import numpy as np

from game.render.scenery import vegetation_atlas as layout
from game.render.scenery.vegetation_meshes import Float64Array
from game.render.scenery.vegetation_models import BROADLEAF_HEIGHT, CONIFER_HEIGHT, build_plant
from game.render.scenery.vegetation_species import TREE_KINDS, PlantKind
from tools.vegetation.canvas import downsample_texels

_CELL_WIDTH_PX, _CELL_HEIGHT_PX = 160, 288
_SUPERSAMPLING = 2
_DETAIL_FRACTION, _BARE_DETAIL_FRACTION = 0.5, 0.3
_VIEW_SLOPE = 0.3  # trees are mostly seen from above
_ALPHA_CUTOFF = 0.4


def bake_impostor_atlas(cards: Float64Array, is_winter: bool) -> Float64Array:
    column_count, row_count = layout.IMPOSTOR_GRID_SIZE
    atlas = np.zeros((row_count, _CELL_HEIGHT_PX, column_count, _CELL_WIDTH_PX, 4))
    for kind in TREE_KINDS:
        row, column = divmod(kind, column_count)
        atlas[row, :, column] = downsample_texels(
            _rasterise_tree(kind, cards, is_winter), _SUPERSAMPLING
        )
    return atlas.reshape(row_count * _CELL_HEIGHT_PX, -1, 4)


def _rasterise_tree(kind: PlantKind, cards: Float64Array, is_winter: bool) -> Float64Array:
    # A bare crown has fewer cards, so that it stays open after filtering.
    is_bare = is_winter and kind >= PlantKind.BIRCH
    mesh = build_plant(kind).select_detail(_BARE_DETAIL_FRACTION if is_bare else _DETAIL_FRACTION)
    height = CONIFER_HEIGHT if kind < PlantKind.BIRCH else BROADLEAF_HEIGHT
    _, brightness, faces_camera, growth_exponents = mesh.traits.T
    offsets = np.where(faces_camera[:, None], mesh.offsets[:, (0, 2, 1)], mesh.offsets)
    offsets *= _DETAIL_FRACTION ** growth_exponents[:, None]
    x, depths, z = (mesh.anchors * (1, 1, height) + offsets).T
    size_px = np.array([_CELL_WIDTH_PX, _CELL_HEIGHT_PX]) * _SUPERSAMPLING
    u = 0.5 + 0.5 * x / layout.IMPOSTOR_HALF_WIDTH
    v = (z + _VIEW_SLOPE * depths) / (height * layout.IMPOSTOR_HEIGHT)
    points_px = np.column_stack([u, v, u * 0]) * (*size_px, 0) + (-0.5, -0.5, 1)
    is_wood = mesh.uvs[:, 1] < 1 / layout.CARD_GRID_SIZE
    attributes = np.column_stack([mesh.uvs * len(cards), depths - _VIEW_SLOPE * z, brightness])

    image = np.zeros((*size_px[::-1], 4))
    depth_buffer = np.full(image.shape[:2], np.inf)
    for triangle in mesh.triangles:
        corners = points_px[triangle]
        if abs(np.linalg.det(corners)) < 1e-6:
            continue
        low = np.ceil(corners[:, :2].min(axis=0)).clip(0, size_px).astype(int)
        high = np.ceil(corners[:, :2].max(axis=0)).clip(0, size_px).astype(int)
        rows, columns = np.mgrid[low[1] : high[1], low[0] : high[0]].reshape(2, -1)
        weights = np.column_stack([columns, rows, np.ones(len(rows))]) @ np.linalg.inv(corners)
        card_u, card_v, depth, shade = (weights @ attributes[triangle]).T
        texel_indices = np.array([card_v, card_u]).astype(int).clip(0, len(cards) - 1)
        texels = cards[tuple(texel_indices)]
        is_drawn = (weights >= 0).all(axis=1) & (texels[:, 3] > _ALPHA_CUTOFF)
        is_drawn &= depth < depth_buffer[rows, columns]
        texels = texels[is_drawn] / texels[is_drawn, 3:]
        texels[:, : 2 if is_winter else 3] *= shade[is_drawn, None]  # Snow is not shaded.
        pixels = rows[is_drawn], columns[is_drawn]
        image[pixels] = texels[:, (1, 0, 2, 3)] if is_wood[triangle[0]] else texels
        depth_buffer[pixels] = depth[is_drawn]
    return image
