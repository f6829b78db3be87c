"""The platforms that bundles are built for."""

from typing import Literal, NamedTuple

System = Literal["linux", "windows", "macos"]


class BundleTarget(NamedTuple):
    system: System
    machine: str
    platform_tags: tuple[str, ...]  # compatible wheel tags


TARGETS = (
    BundleTarget("linux", "x86_64", ("manylinux2014_x86_64", "manylinux_2_28_x86_64")),
    BundleTarget("windows", "x86_64", ("win_amd64",)),
    # numpy's wheels for older macOS contain libraries that Panda3D would patch. That invalidates
    # their code signatures, which Apple silicon requires.
    BundleTarget("macos", "arm64", ("macosx_14_0_arm64",)),
    BundleTarget("macos", "x86_64", ("macosx_14_0_x86_64",)),
)
