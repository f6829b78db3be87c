"""Generates the mesh of each PlantKind. Lengths are in crown radii, but for the final heights."""

from typing import NamedTuple

import numpy as np

from game.render.scenery.vegetation_atlas import AtlasCell
from game.render.scenery.vegetation_meshes import (
    UP,
    Float64Array,
    PlantMesh,
    build_boughs,
    build_cards,
    build_tubes,
    merge_parts,
    normalize_vectors,
    to_points,
)
from game.render.scenery.vegetation_species import PlantKind

CONIFER_HEIGHT, BROADLEAF_HEIGHT = 5.9, 4.0  # the mean proportions of world/scatter.py
_GOLDEN_ANGLE_RAD = 2.39996
_GOLDEN_FRACTION = 0.618034
_ROOT_DEPTH = 0.03  # of the height, so that a trunk meets a slope
_WHORL_OUTLINE = np.array([(-1.0, -0.95), (1.0, -0.95), (-0.22, 0.96), (0.22, 0.96)])
_TWIG_RANK = 0.4  # only the detailed meshes have twigs


class Conifer(NamedTuple):
    bough_count: int
    crown_base: float  # as a fraction of the height
    width: float
    taper: float = 0.85  # 1 is a cone, and less is a column
    droop: float = 0.5  # the downward slope of the lowest boughs
    irregularity: float = 0.2
    top_tuft: float = 0.0  # the extra width of a black spruce's top
    bough_cell: AtlasCell = AtlasCell.SPRUCE_BOUGH
    whorl_count: int = 17  # camera-facing cards that fill the crown between the boughs
    dead_bough_count: int = 0
    trunk_radius: float = 0.07


class Broadleaf(NamedTuple):
    stem_count: int
    stem_spread: float
    trunk_radius: float
    limb_count: int
    crown_base: float  # as a fraction of the height
    width: float
    fullness: float  # below 1, the crown is widest near its base
    leaf_cell: AtlasCell
    bark_cell: AtlasCell
    card_half_size: float = 0.18
    cards_per_limb: int = 11


_BIRCH = AtlasCell.BIRCH_LEAVES, AtlasCell.BIRCH_BARK
_ROUND, _WILLOW, _ROUGH = AtlasCell.ROUND_LEAVES, AtlasCell.WILLOW_LEAVES, AtlasCell.ROUGH_BARK
_MODELS: dict[PlantKind, Conifer | Broadleaf] = {
    PlantKind.WHITE_SPRUCE: Conifer(130, 0.16, 1.2, dead_bough_count=8),
    PlantKind.OLD_SPRUCE: Conifer(120, 0.28, 1.1, 0.72, 0.75, 0.32, dead_bough_count=20),
    PlantKind.YOUNG_SPRUCE: Conifer(120, 0.1, 1.3, 0.95, 0.3, 0.14),
    PlantKind.BLACK_SPRUCE: Conifer(
        150, 0.14, 0.8, 0.75, 0.85, 0.35, 0.17, whorl_count=22, dead_bough_count=8
    ),
    PlantKind.TAMARACK: Conifer(
        150, 0.16, 1.1, 0.75, 0.15, 0.3, bough_cell=AtlasCell.TAMARACK_BOUGH, whorl_count=0
    ),
    PlantKind.SNAG: Conifer(
        70, 0.15, 0.9, 0.6, 0.5, 0.45, 0.0, AtlasCell.DEAD_BOUGH, 0, trunk_radius=0.09
    ),
    PlantKind.BIRCH: Broadleaf(1, 0.12, 0.05, 24, 0.27, 0.98, 0.75, *_BIRCH),
    PlantKind.OLD_BIRCH: Broadleaf(2, 0.42, 0.05, 28, 0.3, 1.05, 1.0, *_BIRCH, 0.17),
    PlantKind.YOUNG_BIRCH: Broadleaf(3, 0.4, 0.032, 19, 0.22, 0.92, 0.8, *_BIRCH, 0.2),
    PlantKind.ASPEN: Broadleaf(1, 0.06, 0.048, 21, 0.42, 0.88, 0.95, _ROUND, AtlasCell.ASPEN_BARK),
    PlantKind.POPLAR: Broadleaf(1, 0.05, 0.075, 26, 0.22, 0.88, 0.7, _ROUND, _ROUGH),
    PlantKind.WILLOW: Broadleaf(5, 0.62, 0.035, 24, 0.12, 1.02, 1.05, _WILLOW, _ROUGH, 0.22),
    PlantKind.ALDER: Broadleaf(4, 0.5, 0.035, 24, 0.1, 1.0, 0.8, _ROUND, _ROUGH, 0.21),
    PlantKind.SPRUCE_SEEDLING: Conifer(36, 0.14, 1.2, 0.95, 0.2, whorl_count=9, trunk_radius=0.04),
    PlantKind.BIRCH_SAPLING: Broadleaf(2, 0.4, 0.02, 7, 0.25, 0.8, 0.9, *_BIRCH, 0.42, 4),
}


def build_plant(kind: PlantKind) -> PlantMesh:
    """Return the mesh of `kind`, with a crown radius and a height of about 1."""
    rng = np.random.default_rng(kind)
    model = _MODELS.get(kind)
    if model is None:
        return _build_log(rng)
    if isinstance(model, Conifer):
        mesh, height = _build_conifer(rng, model), CONIFER_HEIGHT
    else:
        mesh, height = _build_broadleaf(rng, model), BROADLEAF_HEIGHT
    return mesh._replace(anchors=mesh.anchors / (1.0, 1.0, height)).sort_outermost_first()


def _build_conifer(rng: np.random.Generator, model: Conifer) -> PlantMesh:
    def compute_heights(crown_fractions: Float64Array) -> Float64Array:
        return CONIFER_HEIGHT * (model.crown_base + (0.97 - model.crown_base) * crown_fractions)

    def compute_widths(crown_fractions: Float64Array) -> Float64Array:
        tuft = model.top_tuft * np.exp(-(((crown_fractions - 0.88) / 0.07) ** 2))
        return np.asarray(model.width * (1 - crown_fractions) ** model.taper + tuft + 0.07)

    # Any prefix of this sequence covers the crown evenly. Boughs are denser near the top.
    indices = np.arange(model.bough_count)
    fractions = (indices * _GOLDEN_FRACTION % 1) ** 0.85
    lengths = compute_widths(fractions) * rng.uniform(1 - model.irregularity, 1.05, len(indices))
    slopes = 0.55 * fractions**3 - model.droop * (1 - fractions**2)
    spines = _make_bough_spines(rng, compute_heights(fractions), lengths, slopes)
    brightness = (0.82 + 0.26 * fractions) * rng.uniform(0.88, 1.12, len(indices))
    ranks = indices / model.bough_count
    parts = [build_boughs(spines, 0.3 * lengths + 0.05, model.bough_cell, ranks, brightness)]
    if model.whorl_count:
        fractions = np.linspace(0.03, 1.0, model.whorl_count) ** 0.72
        parts.append(
            build_cards(
                to_points(0.0, compute_heights(fractions) - 0.02),
                0.6 * compute_widths(fractions) + 0.14,
                rng.normal(0.0, 0.06, model.whorl_count),
                np.tile(UP, (model.whorl_count, 1)),
                AtlasCell.SPRUCE_WHORL,
                0.0,
                0.6 + 0.36 * fractions**2,
                growth_exponent=0.0,
                outline=_WHORL_OUTLINE,
            )
        )
    if count := model.dead_bough_count:
        heights = CONIFER_HEIGHT * rng.uniform(0.07, model.crown_base, count)
        lengths = rng.uniform(0.35, 0.75, count)
        spines = _make_bough_spines(rng, heights, lengths, np.full(count, -0.3))
        parts.append(
            build_boughs(spines, 0.3 * lengths, AtlasCell.DEAD_BOUGH, rng.random(count), 1)
        )
    fractions = np.array([-_ROOT_DEPTH, 0.03, 0.12, 0.26, 0.5, 0.97])
    radii = model.trunk_radius * (1 - fractions) * np.where(fractions < 0, 1.6, 1.0)
    trunk = to_points(0.0, CONIFER_HEIGHT * fractions)
    brightness = 1.0 - 0.55 * bool(model.whorl_count) * (fractions > model.crown_base)
    return merge_parts([*parts, build_tubes(trunk[None], radii[None], 6, _ROUGH, 0.0, brightness)])


def _make_bough_spines(
    rng: np.random.Generator, heights: Float64Array, lengths: Float64Array, slopes: Float64Array
) -> Float64Array:
    """Each bough sags from the trunk, and turns up at its tip."""
    count = len(heights)
    directions = np.exp(1j * (np.arange(count) * 1.79 + rng.normal(0.0, 0.25, count)))
    along = np.linspace(0.0, 1.0, 3)
    rises = (slopes + rng.normal(0.0, 0.07, count))[:, None] * along - (0.0, 0.11, 0.0)
    return to_points(
        (directions * lengths)[:, None] * along, heights[:, None] + lengths[:, None] * rises
    )


def _build_broadleaf(rng: np.random.Generator, model: Broadleaf) -> PlantMesh:
    stem_angles = np.arange(model.stem_count) * 2 * np.pi / model.stem_count + rng.normal(0, 0.3)
    stem_leans = model.stem_spread * np.exp(1j * stem_angles)
    stem_heights = BROADLEAF_HEIGHT * np.linspace(0.93, 0.72, max(model.stem_count, 2))

    def locate_on_stems(stems: Float64Array, fractions: Float64Array) -> Float64Array:
        indices = stems.astype(np.intp)
        waves = 0.035 * np.exp(1j * (7 * fractions + 2 * stems)) * fractions.clip(0.0) ** 0.5
        horizontal = stem_leans[indices] * (0.08 + fractions.clip(0.0) ** 0.8) + waves
        return to_points(horizontal, stem_heights[indices] * fractions)

    fractions = np.array([-_ROOT_DEPTH, 0.03, 0.14, 0.26, 0.39, 0.54, 0.74, 1.0])
    stems = locate_on_stems(np.arange(float(model.stem_count))[:, None], fractions)
    radii = model.trunk_radius * (1.06 - fractions) * np.where(fractions < 0, 1.5, 1.0)
    brightness = np.interp(fractions, (-_ROOT_DEPTH, 0.08, 0.3, 0.7), (0.35, 1.0, 1.0, 0.8))
    side_count = 6 if model.stem_count < 3 else 4
    parts = [build_tubes(stems, radii[None], side_count, model.bark_cell, 0.0, brightness)]

    # Each limb rises from the nearest stem to a clump of leaves near the crown's surface.
    count = model.limb_count
    crown_fractions = np.linspace(0.07, 1.0, count)
    reaches = (model.width - 0.08) * np.sin(np.pi * crown_fractions**model.fullness * 0.98) ** 0.7
    reaches *= rng.uniform(0.62, 1.08, count)
    directions = np.exp(1j * (np.arange(count) * _GOLDEN_ANGLE_RAD + rng.normal(0, 0.3, count)))
    heights = BROADLEAF_HEIGHT * (model.crown_base + (0.92 - model.crown_base) * crown_fractions)
    tips = to_points(directions * reaches, heights)
    nearest = np.abs(directions[:, None] * reaches[:, None] - stem_leans).argmin(axis=1)
    root_fractions = ((heights - 0.25 - 0.75 * reaches) / stem_heights[nearest]).clip(0.08, 0.95)
    roots = locate_on_stems(nearest.astype(np.float64), root_fractions)
    elbows = roots + (tips - roots) * (0.6, 0.6, 0.42) + rng.normal(0.0, 0.03, (count, 3))
    radii = model.trunk_radius * np.outer(1.1 - root_fractions, (0.5, 0.33, 0.1))
    limbs = np.stack([roots, elbows, tips], axis=1)
    parts.append(build_tubes(limbs, radii, 3, model.bark_cell, 0.3 * crown_fractions, 0.6))

    clump_offsets = normalize_vectors(rng.normal(size=(count, model.cards_per_limb, 3)))
    clump_offsets *= np.linspace(0.1, 1.0, model.cards_per_limb)[:, None] ** 0.5
    centres = tips[:, None] + clump_offsets * (0.32, 0.32, 0.36)
    twigs = np.stack(np.broadcast_arrays(elbows[:, None], centres[:, -2:]), axis=2).reshape(
        -1, 2, 3
    )
    twig_radii = model.trunk_radius * np.array([[0.14, 0.05]])
    parts.append(build_tubes(twigs, twig_radii, 3, model.bark_cell, _TWIG_RANK, 0.45))

    # The normals blend the crown's shape with the clump's, so that light falls softly on both.
    crown_centre = UP * BROADLEAF_HEIGHT * (0.4 + 0.5 * model.crown_base)
    outward = (centres - crown_centre) / (model.width, model.width, 1.6)
    depth = np.linalg.norm(outward, axis=-1).clip(0.0, 1.0)
    brightness = 0.62 + 0.28 * depth + 0.1 * outward[..., 2] + 0.13 * clump_offsets[..., 2]
    brightness *= rng.uniform(0.93, 1.07, (count, 1))
    ranks = np.arange(model.cards_per_limb) + rng.random((count, 1))
    ranks = (ranks / model.cards_per_limb) ** 1.1
    parts.append(
        build_cards(
            centres.reshape(-1, 3),
            model.card_half_size * (1.25 - 0.45 * ranks.ravel()),
            rng.normal(0.0, 0.45, ranks.size),
            (outward + 0.55 * clump_offsets + 0.3 * UP).reshape(-1, 3),
            model.leaf_cell,
            ranks,
            brightness,
        )
    )
    return merge_parts(parts)


def _build_log(rng: np.random.Generator) -> PlantMesh:
    """Build a fallen trunk along x, with broken branches. tree.vert drapes it on the terrain."""
    along = np.array([-1.0, -0.99, -0.85, -0.4, 0.05, 0.5, 0.98, 1.0])
    radii = np.array([0.0, 0.105, 0.07, 0.062, 0.056, 0.05, 0.042, 0.0])
    trunk = to_points(along + 0.03j * np.sin(3 * along), 0.22)
    roots = trunk[[1, 1, 1, 3, 4, 4, 5, 5]]
    sideways = 0.2j * (-1) ** np.arange(len(roots)) * rng.uniform(0.3, 1.2, len(roots))
    tips = roots + to_points(sideways + 0.1 * np.sign(roots[:, 0] + 0.5), rng.random(len(roots)))
    stubs = np.stack([roots, tips], axis=1)
    return merge_parts(
        [
            build_tubes(trunk[None], radii[None], 6, _ROUGH, 0.0, 1.0),
            build_tubes(stubs, np.array([[0.02, 0.005]]), 3, _ROUGH, 0.0, 1.0),
        ]
    )
