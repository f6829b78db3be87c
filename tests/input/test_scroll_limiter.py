import pytest

from game.input.scroll_limiter import ScrollLimiter


def count_steps(event_rate_hz, duration_s, frame_rate_hz=60):
    """Each event is handled at the start of the frame in which it arrives."""
    limiter = ScrollLimiter()
    return sum(
        limiter.accept_step(index * frame_rate_hz // event_rate_hz / frame_rate_hz)
        for index in range(round(event_rate_hz * duration_s))
    )


@pytest.mark.parametrize("frame_rate_hz", [15, 60, 144])
@pytest.mark.parametrize("event_rate_hz", [60, 120, 500])
def test_a_trackpad_scrolls_at_one_rate(event_rate_hz, frame_rate_hz):
    counts = [count_steps(event_rate_hz, duration_s, frame_rate_hz) for duration_s in (1, 2)]
    assert counts == pytest.approx([14, 26], abs=1)


def test_every_notch_of_a_wheel_counts():
    assert count_steps(event_rate_hz=10, duration_s=3) == 30
    assert count_steps(event_rate_hz=100, duration_s=0.03) == 3
