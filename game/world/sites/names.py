"""Names for water and snow sites. No first word is also that of a strip or a pass."""

from game.world.strip import Strip

SMALL_LAKE_LENGTH_M = 450.0

# For each kind: the candidates for a name's first word, and for its last word.
_NAME_WORDS = {
    "lake": ("Loon, Mirror, Merganser, Beaver, Teal, Pike, Wigeon, Lily, Smoky, Scaup", "Lake"),
    "small_lake": ("Thimble, Teacup, Pocket, Button, Penny, Dewdrop, Acorn", "Tarn, Pond"),
    "fjord": (
        "Orca, Halibut, Cannery, Herring, Walrus, Guillemot, Anchor, Sealion, Dory",
        "Fjord, Sound, Inlet, Arm",
    ),
    "river_reach": ("Steelhead, Ferry, Kingfisher, Mink, Slackwater, Coho, Canoe", "Reach"),
    "snowfield": (
        "Lemming, Cornice, Ermine, Firn, Bunting, Spindrift, Gyrfalcon, Whiteout, Sastrugi",
        "Snowfield, Shoulder, Shelf, Col",
    ),
}


def choose_site_name(site: Strip, used_names: list[str]) -> str:
    """Return a name that depends on `site`'s position, with a first word not in `used_names`."""
    is_small_lake = site.kind == "lake" and site.length_m <= SMALL_LAKE_LENGTH_M
    word_lists = _NAME_WORDS["small_lake" if is_small_lake else site.kind]
    first_words, last_words = (text.split(", ") for text in word_lists)
    used_words = {name.split()[0] for name in used_names}
    first_words = [word for word in first_words if word not in used_words]
    first_word = first_words[int(site.east_m + 3 * site.north_m) // 7 % len(first_words)]
    return f"{first_word} {last_words[int(site.north_m) // 7 % len(last_words)]}"
