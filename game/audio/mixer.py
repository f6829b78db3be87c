"""Play the sound model's output and the game's cues, and limit their sum to prevent clipping."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from panda3d.core import AudioSound

from game.aircraft.aircraft_file import Aircraft
from game.audio.device import AudioDevice
from game.audio.propagation import compute_propagation
from game.audio.sound_level import Bus, SoundLevel
from game.audio.sound_model import SoundModel, list_sound_names
from game.audio.weather_sound import THUNDER_SOUNDS
from game.common.coordinates import Vector
from game.common.smoothing import compute_smoothing_factor
from game.sim.events import Event
from game.sim.snapshot import Snapshot
from game.world.environment import DEFAULT_ENVIRONMENT, Environment

Cue = Literal["checkpoint", "success", "failure", "click", "move"]
CUE_GAINS: dict[Cue, float] = {
    "checkpoint": 0.42,
    "success": 0.45,
    "failure": 0.4,
    "click": 0.22,
    "move": 0.12,
}

MAX_SAMPLE_PEAK = 0.9  # the highest peak of any file in sounds/
# The limit on the sum of all voices' gains: the mix cannot clip even if their peaks coincide.
MAX_TOTAL_GAIN = 1.0 / MAX_SAMPLE_PEAK
MAKEUP_GAIN = 1.65  # raises full power to MAX_TOTAL_GAIN; a louder mix is ducked
GAIN_SMOOTHING_S = 0.07
RATE_SMOOTHING_S = 0.04
DUCKING_RELEASE_S = 0.5
PAUSED_FRAME_S = 1 / 60
MIN_AUDIBLE_GAIN = 0.002


@dataclass
class _Voice:
    sound: AudioSound
    bus: Bus = "effects"
    gain: float = 0.0
    rate: float = 1.0
    applied: tuple[float, float] = (-1.0, -1.0)

    def apply_parameters(self, scale: float) -> None:
        parameters = round(self.gain * scale, 4), round(self.rate, 3)
        if parameters != self.applied:
            self.applied = parameters
            self.sound.set_volume(parameters[0])
            self.sound.set_play_rate(parameters[1])


class Mixer:
    def __init__(self, aircraft: Aircraft, environment: Environment = DEFAULT_ENVIRONMENT) -> None:
        self._device = AudioDevice()
        self._voices: dict[str, _Voice] = {}
        self._loop_voices: dict[str, _Voice] = {}
        self._one_shot_voices: dict[str, _Voice] = {}
        self._bus_gains: dict[Bus, float] = {"engine": 1.0, "effects": 1.0}
        self._master_gain = 1.0
        self._ducking_gain = 1.0
        self._paused = False
        self._is_reloading = False
        self._last_listener: Vector | None = None
        self._required_names: list[str] = []
        self.start_flight(aircraft, environment)

    def start_flight(
        self, aircraft: Aircraft, environment: Environment = DEFAULT_ENVIRONMENT
    ) -> None:
        """Load the flight's sounds and reset the sound model, so that no lever sounds at first."""
        self._sound_model = SoundModel(aircraft.engine, environment, aircraft.gear_kind)
        names = [*CUE_GAINS, *list_sound_names(aircraft.engine, environment, aircraft.gear_kind)]
        if names != self._required_names:
            self._required_names = names
            self._collect_voices()
            self._evict_unused_sounds()
            self._request_missing_sounds()

    def set_volumes(self, master: float, engine: float, effects: float) -> None:
        """Set volumes in 0..1. Each is squared, so that a slider is perceptually even."""
        self._master_gain = master**2
        self._bus_gains = {"engine": engine**2, "effects": effects**2}
        self._apply_gains(0.0)

    def set_paused(self, paused: bool) -> None:
        """While `paused`, `update_mix` fades out the flight's sounds. Cues still play."""
        self._paused = paused

    def play_cue(self, name: Cue) -> None:
        self._collect_voices()
        self._play_one_shots([SoundLevel(name, CUE_GAINS[name])], 0.0)

    def update_mix(
        self,
        dt_s: float,
        snapshot: Snapshot,
        events: Sequence[Event],
        listener: Vector,
        in_cockpit: bool,
    ) -> None:
        """Call every frame, including while paused."""
        if self._is_reloading and self._device.is_decoding:
            return  # Waiting for the decoder would stall the flight.
        self._is_reloading = False
        self._collect_voices()
        loops: dict[str, SoundLevel] = {}
        one_shots: list[SoundLevel] = []
        if not self._paused:
            is_stationary = listener == self._last_listener
            propagation = compute_propagation(snapshot, listener, is_stationary, in_cockpit)
            levels = self._sound_model.iter_loops(dt_s, snapshot, propagation)
            loops = {level.name: level for level in levels if level.gain > MIN_AUDIBLE_GAIN}
            one_shots = list(self._sound_model.iter_one_shots(dt_s, snapshot, events, propagation))
        self._last_listener = listener
        dt_s = dt_s or PAUSED_FRAME_S
        self._update_loops(loops, dt_s)
        if self._paused:  # Thunder is long enough to continue into a menu.
            for name in self._one_shot_voices.keys() & THUNDER_SOUNDS:
                self._voices[name].gain *= 1.0 - compute_smoothing_factor(dt_s, GAIN_SMOOTHING_S)
        self._play_one_shots(one_shots, dt_s)
        if self._device.update_device():
            self._reload_sounds()

    def stop_all_sounds(self) -> None:
        self._device.manager.stop_all_sounds()

    def _request_missing_sounds(self) -> None:
        for name in self._required_names:
            if name not in self._voices:
                self._device.request_sound(name)

    def _reload_sounds(self) -> None:
        """Replace the sounds of a lost device. The loops then fade in as they do at a start."""
        self._voices, self._loop_voices, self._one_shot_voices = {}, {}, {}
        self._request_missing_sounds()
        self._is_reloading = True

    def _evict_unused_sounds(self) -> None:
        """Free a previous flight's sounds once their loops have faded out."""
        for name in self._voices.keys() - self._required_names - self._loop_voices.keys():
            self._voices.pop(name).sound.stop()
            self._device.evict_sound(name)

    def _collect_voices(self) -> None:
        for name, sound in self._device.collect_sounds().items():
            self._voices.setdefault(name, _Voice(sound))

    def _update_loops(self, loops: dict[str, SoundLevel], dt_s: float) -> None:
        """Smooth the voices toward `loops`. Only audible loops play, and each fades in and out."""
        for name in loops.keys() - self._loop_voices.keys():
            voice = self._loop_voices[name] = self._voices[name]
            voice.gain, voice.rate, voice.bus = 0.0, loops[name].rate, loops[name].bus
            voice.apply_parameters(0.0)
            voice.sound.set_loop(True)
            voice.sound.play()
        gain_alpha = compute_smoothing_factor(dt_s, GAIN_SMOOTHING_S)
        rate_alpha = compute_smoothing_factor(dt_s, RATE_SMOOTHING_S)
        for name, voice in list(self._loop_voices.items()):
            if level := loops.get(name):
                voice.gain += (level.gain - voice.gain) * gain_alpha
                voice.rate += (level.rate - voice.rate) * rate_alpha
            elif voice.gain > MIN_AUDIBLE_GAIN / 4:
                voice.gain -= voice.gain * gain_alpha
            else:
                self._loop_voices.pop(name).sound.stop()
                self._evict_unused_sounds()

    def _play_one_shots(self, one_shots: Sequence[SoundLevel], dt_s: float) -> None:
        for name, voice in list(self._one_shot_voices.items()):
            if voice.sound.status() != AudioSound.PLAYING:
                del self._one_shot_voices[name]
        for name, gain, rate, bus in one_shots:
            voice = self._one_shot_voices[name] = self._voices[name]
            voice.gain, voice.rate, voice.bus = gain, rate, bus
        self._apply_gains(dt_s)  # Duck the other voices before a one-shot starts.
        for one_shot in one_shots:
            self._voices[one_shot.name].sound.play()

    def _apply_gains(self, dt_s: float) -> None:
        voices = [*self._loop_voices.values(), *self._one_shot_voices.values()]
        total_gain = MAKEUP_GAIN * sum(voice.gain * self._bus_gains[voice.bus] for voice in voices)
        release_alpha = compute_smoothing_factor(dt_s, DUCKING_RELEASE_S)
        released_gain = self._ducking_gain + (1.0 - self._ducking_gain) * release_alpha
        self._ducking_gain = min(released_gain, MAX_TOTAL_GAIN / max(total_gain, MAX_TOTAL_GAIN))
        scale = MAKEUP_GAIN * self._master_gain * self._ducking_gain
        for voice in voices:
            voice.apply_parameters(scale * self._bus_gains[voice.bus])
