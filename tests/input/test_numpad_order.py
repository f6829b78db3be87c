"""Keys that the number pad shares keep their order among the other keys of one frame."""

from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from game.input import numpad

# Physical key: the name that Panda3D reports, and the X11 keycode.
KEYS = {
    "enter": ("enter", 36),
    "numpad_enter": ("enter", 104),
    "1": ("1", 10),
    "numpad_1": ("1", 87),
    "arrow_down": ("arrow_down", 116),
}


def test_taps_within_one_frame_keep_their_order(monkeypatch):
    batches = []
    connection = SimpleNamespace(
        watch_keys=lambda window_id: None,
        read_key_events=lambda synchronize: batches.pop() if batches else [],
    )
    monkeypatch.setattr(numpad, "XConnection", lambda: connection)

    @given(st.lists(st.sampled_from(list(KEYS)), max_size=8))
    def check_order(keys):
        expected = [(key, is_down) for key in keys for is_down in (True, False)]
        batches[:] = [[(KEYS[key][1], is_down) for key, is_down in expected]]
        reader = numpad.X11NumpadReader(0)
        resolved = [reader.resolve_event(KEYS[key][0], is_down) for key, is_down in expected]
        assert [event for events in resolved for event in events] == expected

    check_order()
