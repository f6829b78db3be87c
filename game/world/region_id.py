"""The identity of a region, which records, careers and the region cache are keyed by."""

from typing import Literal, NamedTuple

# Increment with any change to the region that a seed generates.
GENERATOR_VERSION = 4

RegionSource = Literal["procedural"]
Landscape = Literal["north"]


class RegionId(NamedTuple):
    seed: int
    generator_version: int = GENERATOR_VERSION
    source: RegionSource = "procedural"
    landscape: Landscape = "north"

    @property
    def key(self) -> str:
        """The spelling in file and directory names, such as `7-v3`."""
        return f"{self.seed}-v{self.generator_version}"

    @property
    def is_reproducible(self) -> bool:
        """Whether this release's generator can generate the region again."""
        return self.generator_version == GENERATOR_VERSION

    def to_current_version(self) -> RegionId:
        """Return the id of the region that this release generates from the same seed."""
        return self._replace(generator_version=GENERATOR_VERSION)
