"""An aircraft's paint and registration as the player chose them. They affect only the image."""

import re

import msgspec

MAX_REGISTRATION_LENGTH = 8
REGISTRATION_RULE = (
    f"at most {MAX_REGISTRATION_LENGTH} characters of A to Z, 0 to 9, hyphen and space"
)
_REGISTRATION_PATTERN = re.compile(rf"[A-Za-z0-9 -]{{0,{MAX_REGISTRATION_LENGTH}}}")
_COLOUR_PATTERN = re.compile(r"#[0-9A-Fa-f]{6}")

COLOURS = {
    "Snow": "#F4F2EA",
    "Cream": "#FFEAB8",
    "Yellow": "#FFB60F",
    "Orange": "#F5660F",
    "Red": "#CC1814",
    "Maroon": "#7A1624",
    "Fireweed": "#D6408B",
    "Plum": "#5A3585",
    "Navy": "#14306B",
    "Blue": "#0D5FD6",
    "Sky": "#7CBDEB",
    "Teal": "#00A39C",
    "Mint": "#A5DEC0",
    "Lime": "#9CC91F",
    "Spruce": "#14613A",
    "Olive": "#6B7038",
    "Tan": "#CDA56B",
    "Brown": "#66401F",
    "Silver": "#BCC3C9",
    "Slate": "#56626E",
    "Black": "#212328",
}
# Each scheme's base and trim, as keys of COLOURS.
SCHEMES = {
    "Mountain rescue": ("Snow", "Red"),
    "Glacier": ("Sky", "Navy"),
    "Survey": ("Orange", "Snow"),
    "Ranger": ("Spruce", "Cream"),
    "Airmail": ("Silver", "Blue"),
    "Bumblebee": ("Yellow", "Black"),
    "Fireweed": ("Fireweed", "Snow"),
    "Prospector": ("Cream", "Brown"),
    "Midnight sun": ("Navy", "Yellow"),
    "Cranberry": ("Maroon", "Cream"),
    "Aurora": ("Mint", "Plum"),
}


def is_valid_registration(text: str) -> bool:
    return bool(_REGISTRATION_PATTERN.fullmatch(text))


class Livery(msgspec.Struct, frozen=True):
    """An empty field keeps the model's own colour or registration."""

    base: str = ""
    trim: str = ""
    registration: str = ""

    def __post_init__(self) -> None:
        for key, colour in (("base", self.base), ("trim", self.trim)):
            if colour and not _COLOUR_PATTERN.fullmatch(colour):
                raise ValueError(f'{key}: must be a colour like "#CC1814", found {colour[:20]!r}')
        if not is_valid_registration(self.registration):
            raise ValueError(
                f"registration: must be {REGISTRATION_RULE}, found {self.registration[:20]!r}"
            )


FACTORY_LIVERY = Livery()
