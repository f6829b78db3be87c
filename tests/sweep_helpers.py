"""Select the test cases that run without --sweep."""

import pytest


def mark_sweep_cases(cases, default_cases):
    """Return `cases` for `parametrize`, with all but `default_cases` marked `sweep`."""
    return [
        case if case in default_cases else pytest.param(case, marks=pytest.mark.sweep)
        for case in cases
    ]
