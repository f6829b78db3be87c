"""Map each job type to its mission class, and run a job headless."""

from collections.abc import Callable

from game.gameplay.career.airdrop_missions import AirdropMission, JumpMission
from game.gameplay.career.career_config import JobType
from game.gameplay.career.cargo_missions import FragileMission, MedicalMission, PassengerMission
from game.gameplay.career.job_mission import JobMission
from game.gameplay.career.load_sheet import LoadSheet
from game.gameplay.career.search_mission import SearchMission
from game.gameplay.flight_config import FlightConfig, run_mission
from game.gameplay.mission_types import MissionResult, Pilot

_MISSION_CLASSES: dict[JobType, type[JobMission]] = {
    "freight": JobMission,
    "fragile": FragileMission,
    "passengers": PassengerMission,
    "medical": MedicalMission,
    "airdrop": AirdropMission,
    "jumpers": JumpMission,
    "search": SearchMission,
}


def create_job_mission(sheet: LoadSheet) -> JobMission:
    return _MISSION_CLASSES[sheet.job.kind.job_type](sheet)


def create_job_config(sheet: LoadSheet) -> FlightConfig:
    context = sheet.context
    return FlightConfig(
        context.region,
        context.aircraft,
        lambda _: create_job_mission(sheet),
        context.environment,
        fuel_kg=sheet.fuel_kg,
        loads=sheet.stowage.list_loads(),
        model=context.model,
        retry="none",
    )


def fly_job(
    mission: JobMission, pilot_factory: Callable[[JobMission], Pilot] = JobMission.create_autopilot
) -> tuple[MissionResult, float]:
    return run_mission(create_job_config(mission.sheet), mission, pilot_factory(mission))
