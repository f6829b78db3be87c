"""Test the real mix through OpenAL's WAV-writing driver. Each run needs its own process."""

import os
import subprocess
import sys

import numpy as np
import pytest
import soundfile

PRELUDE = """
import time
from game.audio.mixer import CUE_GAINS, Mixer
from game.aircraft.aircraft_file import load_aircraft
from game.sim.events import Crash, Damage, Touchdown
from game.sim.snapshot import Snapshot

mixer = Mixer(load_aircraft("pipit"))
LOUD = Snapshot(rpm=2000, throttle=1, airspeed_mps=100, v_north_mps=50, wheels_down=2, air_brake=1)
ORIGIN = (0, 0, 0)

def run_mixer(duration_s, events=()):
    for frame in range(round(duration_s * 50)):
        mixer.update_mix(0.02, LOUD, () if frame else events, ORIGIN, False)
        time.sleep(0.02)
"""
ALL_SOUNDS_SCRIPT = """
run_mixer(0.3)
for cue in CUE_GAINS:
    mixer.play_cue(cue)
run_mixer(0.7, [Touchdown(0, ORIGIN, 9, 50, 0, "rock"), Damage(0, "propeller"),
           Crash(0, ORIGIN, (0, 99, 0), "ground"), Crash(0, ORIGIN, (0, 99, 0), "water")])
"""


def run_script(script, **environment):
    process = subprocess.run(
        [sys.executable, "-c", PRELUDE + script],
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (process.returncode, process.stdout, process.stderr) == (0, "", "")


@pytest.fixture
def record_mix(tmp_path):
    def record_mix(script):
        (tmp_path / "alsoft.conf").write_text(
            f"output-limiter=false\n[wave]\nfile={tmp_path / 'mix.wav'}\n"
        )
        run_script(script, ALSOFT_DRIVERS="wave", ALSOFT_CONF=str(tmp_path / "alsoft.conf"))
        return abs(soundfile.read(tmp_path / "mix.wav")[0])

    return record_mix


def test_everything_at_once_is_loud_and_does_not_clip(record_mix):
    assert 0.2 < record_mix(ALL_SOUNDS_SCRIPT).max() < 0.99


def test_full_power_is_as_loud_as_other_programs_and_a_pause_fades_it_to_silence(record_mix):
    mix = record_mix("run_mixer(0.5); mixer.set_paused(True); run_mixer(0.9)")
    max_rms = max((chunk**2).mean() ** 0.5 for chunk in np.array_split(mix, 14))
    assert -22 < 20 * np.log10(max_rms) < -14 and mix[-4000:].max() < 1e-4


def compute_spectrum(mix):
    """Return the normalised spectrum of the end of `mix`, in 100 bands of its lower frequencies."""
    power = abs(np.fft.rfft(mix[-16_000:, 0] * np.hanning(16_000)))[20:1020] ** 2
    bands = np.sqrt(power.reshape(100, 10).sum(axis=1))
    return bands / np.linalg.norm(bands)


@pytest.mark.sweep
def test_only_the_current_aircrafts_engine_is_audible(record_mix):
    def record_engine(*names):
        steps = (f"mixer.start_flight(load_aircraft({name!r})); run_mixer(0.9)" for name in names)
        return record_mix("mixer.set_volumes(1, 1, 0); run_mixer(0.2)\n" + "\n".join(steps))

    piston, turboprop = (compute_spectrum(record_engine(name)) for name in ("pipit", "ibex"))
    mix = record_engine("ibex", "pipit")
    spectrum = compute_spectrum(mix)
    assert mix[-8000:].max() > 0.1
    assert np.linalg.norm(spectrum - piston) < np.linalg.norm(spectrum - turboprop) / 2


# A file size limit makes the driver's write fail, which OpenAL treats as a disconnection.
DISCONNECT_SCRIPT = """
import os, pathlib, resource
from game.audio import device
device.REOPEN_INTERVAL_S = 0.2
mix_path = pathlib.Path(os.environ["ALSOFT_CONF"]).with_name("mix.wav")

def disconnect_device(is_replaced):
    mix_path.unlink()
    mix_path.mkdir()  # The driver cannot open a directory.
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    time.sleep(0.2)
    resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    if not is_replaced:
        mixer.play_cue("click")
        run_mixer(0.5)
    mix_path.rmdir()

def wait_for_output():
    while not mix_path.exists() or mixer._device.is_decoding:
        run_mixer(0.1)

run_mixer(0.1)
with device.suppress_native_stderr():
    for is_replaced in (True, False):
        disconnect_device(is_replaced)
        wait_for_output()
        run_mixer(0.1)
run_mixer(0.9)
"""


@pytest.mark.sweep
def test_every_loop_resumes_after_the_device_is_disconnected(record_mix):
    expected = record_mix("run_mixer(0.9)")
    mix = record_mix(DISCONNECT_SCRIPT)
    assert mix[-16_000:].mean() == pytest.approx(expected[-16_000:].mean(), rel=0.2)
    assert np.linalg.norm(compute_spectrum(mix) - compute_spectrum(expected)) < 0.3


def test_a_connected_device_is_never_reopened(record_mix):
    script = """
from game.audio import device
device._PROBE_SOUND = "thump"  # short, so that it ends and restarts during the test
manager = mixer._device.manager
run_mixer(1.5)
assert mixer._device.manager is manager
"""
    assert record_mix(script)[-8000:].max() > 0.1


def test_no_volume_is_silence(record_mix):
    assert record_mix("mixer.set_volumes(0, 1, 1)" + ALL_SOUNDS_SCRIPT).max() < 1e-4


def test_with_no_device_it_plays_silently_and_prints_nothing(tmp_path):
    (tmp_path / "asound.conf").touch()
    run_script(
        ALL_SOUNDS_SCRIPT, ALSOFT_DRIVERS="alsa", ALSA_CONFIG_PATH=str(tmp_path / "asound.conf")
    )
