import math
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.ui.chart import MAX_CHART_SIZE, layout_strip_labels, project_to_chart
from game.ui.font import Font
from game.ui.rect import Rect
from game.world.chart_labels import LabelRequest, compute_label_layout, make_square
from tests.region_helpers import get_shared_region
from tests.sweep_helpers import mark_sweep_cases

FRACTIONS = st.floats(0, 1)


def assert_no_overlap(layout, anchors, chart_size):
    labels = [Rect(*box) for box in layout.boxes]
    assert len(labels) == len(anchors)
    assert not any(first.has_overlap(second) for first, second in combinations(labels, 2))
    for label in labels:
        assert min(label.x, label.y) >= 0 and max(label.right, label.bottom) <= chart_size + 1e-6
        assert not any(map(label.contains_point, anchors))


@pytest.mark.parametrize("seed", mark_sweep_cases([1, 7, 42], [7]))
def test_every_strip_has_a_legible_label_near_it(seed):
    strips = get_shared_region(seed).strips
    for chart_size, font_scale in ((290, 1.0), (356, 1.5), (450, 0.93), (MAX_CHART_SIZE, 3.0)):
        layout = layout_strip_labels(Font(font_scale), chart_size, strips)
        chart = Rect(0, 0, chart_size, chart_size)
        anchors = [project_to_chart(chart, strip.get_position(0)) for strip in strips]
        assert_no_overlap(layout, anchors, chart_size)
        assert layout.scale > 0.75
        for box, anchor in zip(layout.boxes, anchors, strict=True):
            assert math.dist(anchor, box.find_nearest_point(anchor)) < chart_size / 4


@settings(max_examples=12, deadline=None)
@given(
    st.integers(150, 600),
    st.lists(st.tuples(FRACTIONS, FRACTIONS, st.floats(40, 140)), min_size=20, max_size=24),
)
def test_labels_never_overlap_wherever_the_strips_are(chart_size, strips):
    requests = [LabelRequest((x * chart_size, y * chart_size), width) for x, y, width in strips]
    anchors = [request.anchor for request in requests]
    layout = compute_label_layout(chart_size, requests, 17, [make_square(a, 6) for a in anchors])
    assert_no_overlap(layout, anchors, chart_size)
