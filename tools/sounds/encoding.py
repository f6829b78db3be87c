"""Deterministic Ogg Vorbis encoding, with loops that have no click at the seam."""

import io
import struct

import numpy as np
import soundfile

from tools.sounds.dsp import SAMPLE_RATE_HZ, Waveform, make_time_axis

PEAK_AMPLITUDE = 0.78  # Encoding overshoots this slightly; the mixer leaves headroom.
COMPRESSION_LEVEL = 0.72
FADE_OUT_S = 0.04
MAX_SEAM_ATTEMPTS = 200
MAX_SEAM_DISCONTINUITY = 2.5  # Noise exceeds this about once in 100 samples.

_PAGE_HEADER_BYTES = 27
_SERIAL_OFFSET, _CHECKSUM_OFFSET = 14, 22
_OGG_POLYNOMIAL = 0x104C11DB7


def encode_one_shot(wave: Waveform) -> bytes:
    fade = np.ones(len(wave))
    fade[-len(make_time_axis(FADE_OUT_S)) :] = 1 - make_time_axis(FADE_OUT_S) / FADE_OUT_S
    return _reset_serial_numbers(_encode_ogg((wave.T * fade).T))


def encode_loop(wave: Waveform) -> bytes:
    """Rotate `wave` until its ends are still continuous after the lossy encoding."""
    for attempt in range(MAX_SEAM_ATTEMPTS):
        data = _encode_ogg(np.roll(wave, len(wave) * attempt // MAX_SEAM_ATTEMPTS, axis=0))
        if measure_seam(decode_ogg(data)) < MAX_SEAM_DISCONTINUITY:
            return _reset_serial_numbers(data)
    raise ValueError(f"the loop clicks at its seam in all {MAX_SEAM_ATTEMPTS} rotations")


def decode_ogg(data: bytes) -> Waveform:
    return np.asarray(soundfile.read(io.BytesIO(data), always_2d=True)[0], np.float64)


def measure_seam(wave: Waveform) -> float:
    """Return the largest third difference at the loop's seam, relative to the RMS of all."""
    differences = np.diff(np.roll(wave, 4, axis=0), n=3, axis=0)
    return float(abs(differences[:6]).max() / differences.std())


def _encode_ogg(wave: Waveform) -> bytes:
    file = io.BytesIO()
    samples = wave * (PEAK_AMPLITUDE / abs(wave).max())
    soundfile.write(
        file, samples, SAMPLE_RATE_HZ, format="OGG", compression_level=COMPRESSION_LEVEL
    )
    return file.getvalue()


def _reset_serial_numbers(data: bytes) -> bytes:
    """Replace the encoder's random serial number on each Ogg page with 1."""
    pages = []
    while data:
        body_offset = _PAGE_HEADER_BYTES + data[_PAGE_HEADER_BYTES - 1]
        page_end = body_offset + sum(data[_PAGE_HEADER_BYTES:body_offset])
        page, data = bytearray(data[:page_end]), data[page_end:]
        struct.pack_into("<I", page, _SERIAL_OFFSET, 1)
        struct.pack_into("<I", page, _CHECKSUM_OFFSET, 0)
        struct.pack_into("<I", page, _CHECKSUM_OFFSET, _compute_checksum(page))
        pages.append(page)
    return b"".join(pages)


def _compute_checksum(page: bytearray) -> int:
    remainder = 0
    for byte in page:
        remainder ^= byte << 24
        for _ in range(8):
            remainder <<= 1
            if remainder >> 32:
                remainder ^= _OGG_POLYNOMIAL
    return remainder
