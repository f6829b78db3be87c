"""The parameters of a flight's weather, as a card gives them and a replay stores them."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from game.common.coordinates import convert_heading_to_vector

WeatherPreset = Literal["clear", "fair", "overcast", "valley_fog", "rain", "snow", "storm"]
CloudAltitude = Annotated[float, Meta(ge=0, le=12_000)]
Coordinate = Annotated[float, Meta(ge=-1e6, le=1e6)]
Time = Annotated[float, Meta(ge=-86_400, le=86_400)]


class AirMassConfig(msgspec.Struct, frozen=True):
    """The weather on one side of a front. A value of None is taken from `preset`."""

    preset: WeatherPreset = "clear"
    cloud_base_m: CloudAltitude | None = None
    cloud_top_m: Annotated[float, Meta(gt=0, le=12_000)] | None = None
    cloud_cover: Annotated[float, Meta(ge=0, le=1)] | None = None
    visibility_m: Annotated[float, Meta(ge=10, le=200_000)] | None = None  # outside cloud
    temperature_c: Annotated[float, Meta(ge=-60, le=50)] | None = None  # at sea level

    def __post_init__(self) -> None:
        base_m, top_m = self.cloud_base_m, self.cloud_top_m
        if base_m is not None and top_m is not None and top_m <= base_m:
            raise ValueError(f"cloud_top_m ({top_m:g}) must be above cloud_base_m ({base_m:g})")


class FrontConfig(AirMassConfig, frozen=True):
    """A straight front, and the air mass behind it.

    The transition is `width_m` wide. Its centre line passes (`east_m`, `north_m`) at `arrival_s`.
    """

    preset: WeatherPreset = "rain"
    from_deg: Annotated[float, Meta(ge=0, le=360)] = 270.0
    speed_mps: Annotated[float, Meta(ge=1, le=50)] = 14.0
    arrival_s: Time = 1200.0
    east_m: Coordinate = 0.0
    north_m: Coordinate = 0.0
    width_m: Annotated[float, Meta(ge=1000, le=50_000)] = 10_000.0
    wind_scale: Annotated[float, Meta(ge=0, le=3)] | None = None  # wind behind / wind ahead

    def compute_arrival_s(self, east_m: float, north_m: float) -> float:
        """Return the time at which the centre line passes a position."""
        east, north = convert_heading_to_vector(self.from_deg)
        upstream_m = (east_m - self.east_m) * east + (north_m - self.north_m) * north
        return self.arrival_s - upstream_m / self.speed_mps


class CloudLowering(msgspec.Struct, frozen=True):
    """Solid cloud with light precipitation, whose base descends over one position.

    Within half of `radius_m` the base is exact. At `radius_m` it is the surrounding base.
    """

    east_m: Coordinate
    north_m: Coordinate
    radius_m: Annotated[float, Meta(ge=500, le=20_000)]
    start_base_m: CloudAltitude
    end_base_m: CloudAltitude
    start_t: Time
    end_t: Time

    def __post_init__(self) -> None:
        if self.end_t <= self.start_t:
            raise ValueError(f"end_t ({self.end_t:g}) must be after start_t ({self.start_t:g})")


class WeatherConfig(AirMassConfig, frozen=True):
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0
    front: FrontConfig | None = None
    lowering: CloudLowering | None = None


CLEAR_WEATHER = WeatherConfig()
