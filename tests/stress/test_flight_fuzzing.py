"""Random flights and crashes. The sweep simulates ten hours."""

from collections import Counter

import pytest

from tests.region_helpers import get_shared_region
from tests.stress.flight_fuzzer import fly_random_flight


def run_random_flights(seed, duration_s):
    counts = Counter()
    while counts["seconds"] < duration_s:
        counts += fly_random_flight(get_shared_region(seed), counts["flights"])
    return counts


def test_random_flights_stay_finite_and_above_the_ground():
    counts = run_random_flights(1, 200)
    assert counts["Crash"] and counts["arcade"] and counts["realistic"]


@pytest.mark.sweep
@pytest.mark.parametrize("seed", range(1, 11))
def test_an_hour_of_random_flights(seed):
    counts = run_random_flights(seed, 3600)
    assert all(counts[key] for key in ("pipit", "marten", "ibex", "assisted", "Touchdown", "tree"))
