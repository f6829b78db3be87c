"""The glTF materials of the shipped models."""

from typing import Literal, NamedTuple

TileName = Literal["pleats", "quilting", "weave", "perforated", "planks", "tread", "riveted"]
MaterialName = (
    TileName
    | Literal["fabric", "painted_metal", "metal", "rubber", "trim", "panel", "glass", "blur"]
    | Literal["registration", "placard"]
)
ImageName = Literal["panel", "placard", "registration"]


class Material(NamedTuple):
    metallic: float
    roughness: float
    texture: ImageName | Literal["livery", "tile"] | None = None
    is_blended: bool = False


MATERIALS: dict[MaterialName, Material] = {
    "fabric": Material(0, 0.5, "livery"),
    "painted_metal": Material(0, 0.28, "livery"),
    "rubber": Material(0, 0.9, "livery"),
    "metal": Material(1, 0.3),
    "trim": Material(0, 0.7),
    "panel": Material(0, 0.6, "panel"),
    "placard": Material(0, 0.6, "placard"),
    "glass": Material(0, 0.05, is_blended=True),
    "blur": Material(0, 1, is_blended=True),
    "registration": Material(0, 0.35, "registration", is_blended=True),
    "pleats": Material(0, 0.6, "tile"),
    "quilting": Material(0, 0.8, "tile"),
    "weave": Material(0, 0.95, "tile"),
    "perforated": Material(0, 0.7, "tile"),
    "planks": Material(0, 0.65, "tile"),
    "tread": Material(0, 0.5, "tile"),
    "riveted": Material(0, 0.5, "tile"),
}
MATERIAL_NAMES = tuple(MATERIALS)
INHERITED_MATERIAL_ID = -1  # selects the material of the mesh's Part
