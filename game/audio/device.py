"""The audio device. Without one, Panda3D returns a manager whose sounds are silent."""

import atexit
import math
import time

from panda3d.core import (
    AsyncTaskManager,
    AudioLoadRequest,
    AudioManager,
    AudioSound,
    Filename,
    Notify,
    NS_fatal,
)

from game.audio.disconnect_probe import DisconnectProbe
from game.common.paths import get_asset_directory
from game.platform import suppress_native_stderr

# Exceeds the number of sound files: decoding an evicted sound as it starts would stall a frame.
SOUND_CACHE_LIMIT = 128
REOPEN_INTERVAL_S = 2.0
_PROBE_SOUND = "breeze"


def _get_sound_path(name: str) -> str:
    path = get_asset_directory("sounds") / f"{name}.ogg"
    return Filename.from_os_specific(str(path)).get_fullpath()


class AudioDevice:
    def __init__(self) -> None:
        self._probe: DisconnectProbe | None = None
        self._open_device()
        self._reopen_time_s = -math.inf
        self._is_lost = False
        self._decode_chain = AsyncTaskManager.get_global_ptr().make_task_chain("sounds")
        self._decode_chain.set_num_threads(1)
        self._requests: dict[str, AudioLoadRequest] = {}
        atexit.register(self._close_device)

    def request_sound(self, name: str) -> None:
        """Start decoding `name` on a worker thread, so that start-up is not blocked."""
        path = _get_sound_path(name)
        request = self._requests[name] = AudioLoadRequest(self.manager, path, False)
        request.set_task_chain(self._decode_chain.name)
        AsyncTaskManager.get_global_ptr().add(request)

    def collect_sounds(self) -> dict[str, AudioSound]:
        """Wait for the sounds requested since the last call, and return them by name."""
        requests, self._requests = self._requests, {}
        for request in requests.values():
            request.wait()
        return {name: request.get_sound() for name, request in requests.items()}

    def evict_sound(self, name: str) -> None:
        """Free the decoded samples of `name`, which must be stopped."""
        self.manager.uncache_sound(_get_sound_path(name))

    @property
    def is_decoding(self) -> bool:
        return not all(request.done() for request in self._requests.values())

    def update_device(self) -> bool:
        """Call once per frame. Return True if the device was reopened, which voids every sound."""
        self.manager.update()
        if not self._is_lost and self.manager.is_valid():
            self._probe = self._probe or DisconnectProbe(
                self.manager.get_sound(_get_sound_path(_PROBE_SOUND))
            )
            self._is_lost = self._probe.detect_disconnect()
        if not self._is_lost or time.monotonic() < self._reopen_time_s:
            return False
        self._reopen_device()
        self._reopen_time_s = time.monotonic() + REOPEN_INTERVAL_S
        self._is_lost = not self.manager.is_valid()
        return not self._is_lost

    def _open_device(self) -> None:
        with suppress_native_stderr():
            self.manager = AudioManager.create_AudioManager()
        self.manager.set_cache_limit(SOUND_CACHE_LIMIT)
        self._probe = None

    def _reopen_device(self) -> None:
        self.collect_sounds()
        self.manager.shutdown()
        # Each failed attempt would add several errors to the log.
        category = Notify.ptr().get_category(":audio")
        severity = category.get_severity()
        category.set_severity(NS_fatal)
        self._open_device()
        category.set_severity(severity)

    def _close_device(self) -> None:
        self._decode_chain.wait_for_tasks()
        # Windows kills the thread before Panda3D joins it, and Panda3D would then hang.
        self._decode_chain.stop_threads()
        self.manager.shutdown()
