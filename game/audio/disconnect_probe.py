"""Detects the loss of the audio device, which Panda3D does not report."""

import time

from panda3d.core import AudioSound


class DisconnectProbe:
    """Plays a muted sound. OpenAL ends every sound at once when its device is disconnected."""

    def __init__(self, sound: AudioSound) -> None:
        self._sound = sound
        self._earliest_end_s = 0.0
        sound.set_volume(0.0)

    def detect_disconnect(self) -> bool:
        """Call once per frame, after the manager's update."""
        if self._sound.status() == AudioSound.PLAYING:
            return False
        now_s = time.monotonic()
        if now_s < self._earliest_end_s:
            return True
        self._sound.play()
        self._earliest_end_s = now_s + self._sound.length() / 2
        return False
