"""The loaded region, which the menus and the title screen use."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.aircraft.aircraft_file import Aircraft
from game.app.background_task import run_in_background
from game.app.presenter import Presenter
from game.gameplay.region_cache import clear_region_caches
from game.platform import release_memory
from game.storage.region_cache import open_region
from game.storage.region_file import decode_region, is_encoding_of
from game.storage.replays.files import Replay
from game.ui.chart import MAX_CHART_SIZE, prepare_chart
from game.ui.overlay import Overlay
from game.ui.screen_stack import ScreenStack
from game.world.region import Region
from game.world.region_id import RegionId
from game.world.season import DEFAULT_SEASON, Season


class RegionManager:
    """The `switch_` methods and `discard_region` close every screen if the region changes."""

    def __init__(
        self,
        presenter: Presenter,
        overlay: Overlay,
        stack: ScreenStack,
        show_progress: Callable[[float | None, str], None],
    ) -> None:
        self._presenter, self._overlay, self._stack = presenter, overlay, stack
        self._show_progress = show_progress
        self.region_id: RegionId | None = None  # of the region last loaded
        self.last_flight: Replay | None = None  # keeps its own region in memory
        self._region: Region | None = None

    @property
    def current_region(self) -> Region:
        assert self._region, "no region is loaded"
        return self._region

    def load_region(self, region_id: RegionId, aircraft: Aircraft | None = None) -> Region:
        """Return the region of `region_id`, with a progress bar if it has to be generated.

        The model of `aircraft` loads at the same time.
        """
        if self._region and self._region.id == region_id:
            return self._region
        load, idle_tasks = partial(open_region, region_id), self._presenter.iter_warmup_steps()
        preload = partial(self._presenter.preload_model, aircraft)
        return self._set_region(run_in_background(load, self._show_progress, idle_tasks, preload))

    def get_backdrop(self, default_id: RegionId) -> Region:
        """The loaded region, of any generator version, or else a replacement for the last one."""
        return self._region or self.load_region((self.region_id or default_id).to_current_version())

    def switch_region(self, region_id: RegionId) -> Region:
        """As `load_region`, but any other region is released first."""
        if not self._region or self._region.id != region_id:
            self._release_region()
        return self.load_region(region_id)

    def switch_to_encoded_region(self, data: bytes, source: Path | str) -> Region:
        """As `switch_region`, for the region that `data` encodes."""
        if self._is_loaded(data):
            return self.current_region
        self._release_region()
        return self._set_region(decode_region(data, source))

    def discard_region(self, fallback_id: RegionId | None) -> None:
        """Release a region that failed verification, so that `load_region` never returns it."""
        self._release_region()
        self.region_id = fallback_id

    def read_replay_region(self, data: memoryview, source: Path | str) -> Region:
        """Return the region that `data` encodes, without changing which one is loaded."""
        return self.current_region if self._is_loaded(data) else decode_region(data, source)

    def prepare_chart(self, season: Season = DEFAULT_SEASON) -> None:
        if self._region:
            prepare_chart(self._region, MAX_CHART_SIZE * self._overlay.font.scale, season)

    def _is_loaded(self, data: bytes | memoryview) -> bool:
        return self._region is not None and is_encoding_of(self._region, data)

    def _set_region(self, region: Region) -> Region:
        self._region, self.region_id = region, region.id
        self.prepare_chart()
        self._show_progress(None, f"Flying in to {region.name}")
        return region

    def _release_region(self) -> None:
        self._stack.clear()
        self._presenter.clear()
        self._region = None
        clear_region_caches()
        release_memory()
