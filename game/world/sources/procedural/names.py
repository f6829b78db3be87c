"""Names for the island and its strips."""

import msgspec
import numpy as np

from game.world.strip import Strip

_ISLAND_NAMES = (
    "Aldersound, Brannock, Coldharbour, Corvane, Drummond, Eider, Farthing, Greyling, Halvard, "
    "Isbister, Kestrel, Lorne, Merrow, Norrland, Orrin, Ptarmigan, Quillon, Rook, Skarra, Tamarack"
)
# For each strip kind: the candidates for a name's first word, and for its last word.
_STRIP_NAME_WORDS: dict[str, tuple[str, str]] = {
    "village_field": (
        "Alder, Juniper, Larkspur, Fireweed, Clover, Harlan's, Bellwether, Kettle, Tansy, Marlow",
        "Crossing, Meadow, Flats, Landing, Mills",
    ),
    "gravel_bar": (
        "Grayling, Sockeye, Otter, Heron, Driftwood, Dipper, Nugget, Moosetrack, Braided, Char",
        "Bar, Bend, Shoal, Forks, Riffle",
    ),
    "beach": (
        "Sealbone, Puffin, Kelp, Castaway, Plover, Whalerib, Foghorn, Cockle, Tern, Saltgrass",
        "Beach, Sands, Spit, Cove, Strand",
    ),
    "forest_slot": (
        "Trapper's, Lynx, Sawpit, Owl, Porcupine, Deadfall, Needle, Tinder, Hermit's, Sable",
        "Slot, Cut, Hollow, Clearing, Gap",
    ),
    "ridge_top": (
        "Raven, Ramshorn, Windy, Eagle, Thunder, Cloudberry, Lonesome, Caribou, Flint, Skyline",
        "Ridge, Spur, Saddle, Roost, Knob",
    ),
    "uphill": (
        "Goat, Marmot, Last Chance, Prospect, Pika, Widow's, One Shot, Copper, Bearpaw, Tumble",
        "Ramp, Bench, Rise, Ledge, Claim",
    ),
}


def choose_island_name(rng: np.random.Generator) -> str:
    return f"{rng.choice(_ISLAND_NAMES.split(', '))} Island"


def assign_strip_names(strips: list[Strip], rng: np.random.Generator) -> list[Strip]:
    """Return `strips` with random names. No first word is used twice."""
    unused_names = {
        kind: zip(
            *(rng.permutation(text.split(", ")).tolist() for text in word_lists), strict=False
        )
        for kind, word_lists in _STRIP_NAME_WORDS.items()
    }
    return [msgspec.structs.replace(s, name=" ".join(next(unused_names[s.kind]))) for s in strips]
