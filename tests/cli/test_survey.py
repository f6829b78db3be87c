import pytest

from game.cli import survey
from game.cli.main import main
from game.gameplay.career.career_config import load_job_kinds
from game.gameplay.challenges.medals import MedalThresholds
from game.gameplay.challenges.registry import CHALLENGES
from game.gameplay.lessons.lesson_config import list_lesson_files
from tests.region_helpers import get_shared_region, store_shared_region


@pytest.mark.sweep
@pytest.mark.parametrize("model", ["arcade", "realistic"])
@pytest.mark.parametrize("seed", range(1, 11))
def test_the_autopilot_passes_everything(seed, model, player_home, capsys):
    store_shared_region(player_home, seed)
    exit_code = main(["survey", "--seed", str(seed), "--model", model])
    lines = capsys.readouterr().out.splitlines()
    assert [line for line in lines if not line.startswith("ok")] == [] and exit_code == 0
    region = get_shared_region(seed)
    categories = (list_lesson_files(), CHALLENGES, load_job_kinds())
    assert len(lines) == sum(map(len, (*categories, region.water_sites, region.snow_sites)))
    assert not (player_home / "records").exists()


def test_one_failure_is_named_and_makes_it_exit_1(player_home, capsys, monkeypatch):
    store_shared_region(player_home)
    achievable = CHALLENGES["short_field"]
    impossible = achievable._replace(
        name="Hopeless", compute_thresholds=lambda region, envelope: MedalThresholds(1, 2, 3)
    )
    monkeypatch.setattr(survey, "CHALLENGES", {"impossible": impossible, "achievable": achievable})
    assert main(["survey", "--seed", "1", "--only", "challenges"]) == 1
    first, second = capsys.readouterr().out.splitlines()
    assert first.startswith("FAILED challenge: Hopeless") and "no medal" in first
    assert second.startswith("ok")
