"""Missions whose pay depends on handling or time: fragile freight, passengers and medical."""

from collections.abc import Sequence

from game.common.math_utils import map_to_unit
from game.common.smoothing import smooth_toward
from game.common.units import TICK_S
from game.gameplay.career.job_mission import JobMission, PayLine
from game.sim.events import Event, Touchdown
from game.sim.snapshot import Snapshot

LOAD_FILTER_S = 0.5
NOTIFICATION_INTERVAL_S = 12.0

FRAGILE_G = (2.2, 4.5)  # Each range runs from the onset of damage to its maximum severity.
FRAGILE_SINK_MPS = (1.1, 3.5)
BREAKAGE_PER_S = 0.08

COMFORT_G = (0.7, 2.0)  # deviation from 1 g
COMFORT_BANK_DEG = (40.0, 70.0)
COMFORT_SINK_MPS = (1.3, 4.0)
COMFORT_DESCENT_MPS = (8.0, 20.0)
DISCOMFORT_PER_S = 0.05
TOUCHDOWN_DISCOMFORT = 0.6
MAX_TIP, MAX_REFUND = 0.25, 0.6

EARLY_FRACTION, EARLY_BONUS = 0.75, 0.4  # fractions of the time limit and of the fee
LATE_FRACTION = 1.3  # fraction of the time limit at which the pay reaches zero


class _SensitiveLoadMission(JobMission):
    """A mission whose load has a `condition`, which rough handling reduces from 1 toward 0."""

    def init_state(self) -> None:
        self.condition = self._filtered_g = 1.0
        self._last_notification_t = -NOTIFICATION_INTERVAL_S

    def filter_load_factor(self, snapshot: Snapshot) -> float:
        load_g = 1.0 if snapshot.wheels_down else snapshot.load_g
        self._filtered_g = smooth_toward(self._filtered_g, load_g, TICK_S, LOAD_FILTER_S)
        return self._filtered_g

    def reduce_condition(self, loss: float, headline: str, detail: str) -> None:
        if loss:
            self.condition = max(self.condition - loss, 0.0)
            if self.snapshot.t - self._last_notification_t > NOTIFICATION_INTERVAL_S:
                self._last_notification_t = self.snapshot.t
                self.notifications.append((headline, detail))


class FragileMission(_SensitiveLoadMission):
    def on_tick(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        severity = map_to_unit(1 + abs(self.filter_load_factor(snapshot) - 1), *FRAGILE_G)
        self.reduce_condition(
            severity * BREAKAGE_PER_S * TICK_S, "Something tinkles", "Pull more gently"
        )
        for event in events:
            if isinstance(event, Touchdown):
                loss = map_to_unit(event.sink_mps, *FRAGILE_SINK_MPS)
                self.reduce_condition(loss, "Crunch", "A firm arrival")

    def format_status(self, snapshot: Snapshot) -> str:
        return f"Land it whole: {self.condition:.0%}"

    def compute_adjustment(self) -> PayLine:
        broken_fraction = 1 - self.condition
        detail = f"{broken_fraction:.0%} broken" if broken_fraction >= 0.005 else "Not a crack"
        return "Breakage", detail, -round(self.fee * broken_fraction)


class PassengerMission(_SensitiveLoadMission):
    def on_tick(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        loss_per_tick = DISCOMFORT_PER_S * TICK_S
        load_severity = map_to_unit(abs(self.filter_load_factor(snapshot) - 1), *COMFORT_G)
        self.reduce_condition(
            load_severity * loss_per_tick, "“Oh, my stomach”", "Pull and push more gently"
        )
        bank_severity = map_to_unit(abs(snapshot.roll_deg), *COMFORT_BANK_DEG)
        self.reduce_condition(
            bank_severity * loss_per_tick, "“Should the ground be there?”", "Bank less steeply"
        )
        descent_severity = map_to_unit(-snapshot.v_up_mps, *COMFORT_DESCENT_MPS)
        self.reduce_condition(
            descent_severity * loss_per_tick, "“My ears!”", "Come down more slowly"
        )
        for event in events:
            if isinstance(event, Touchdown):
                loss = TOUCHDOWN_DISCOMFORT * map_to_unit(event.sink_mps, *COMFORT_SINK_MPS)
                self.reduce_condition(
                    loss, "“Did we land, or were we shot down?”", "A firm arrival"
                )

    def format_status(self, snapshot: Snapshot) -> str:
        return f"Keep them happy: {self.condition:.0%}"

    def compute_adjustment(self) -> PayLine:
        fraction = (MAX_TIP + MAX_REFUND) * self.condition - MAX_REFUND
        label = "Tip" if fraction >= 0 else "Refund"
        return label, f"{self.condition:.0%} happy", round(self.fee * fraction)


class MedicalMission(JobMission):
    def init_state(self) -> None:
        self._start_t: float | None = None
        self._time_limit_s = self.job.time_limit_s or self.sheet.route_estimate.duration_s

    @property
    def elapsed_s(self) -> float:
        return 0.0 if self._start_t is None else self.snapshot.t - self._start_t

    def on_tick(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        if self._start_t is None and snapshot.ground_speed_mps > 1:
            self._start_t = snapshot.t

    def format_status(self, snapshot: Snapshot) -> str:
        return f"Hurry: {self._format_time_margin('left')}"

    def compute_adjustment(self) -> PayLine:
        fraction = self.elapsed_s / self._time_limit_s
        bonus = EARLY_BONUS * map_to_unit(fraction, 1.0, EARLY_FRACTION)
        penalty = map_to_unit(fraction, 1.0, LATE_FRACTION)
        return "The clock", self._format_time_margin("early"), round(self.fee * (bonus - penalty))

    def _format_time_margin(self, on_time_suffix: str) -> str:
        remaining_s = self._time_limit_s - self.elapsed_s
        minutes, seconds = divmod(round(abs(remaining_s)), 60)
        return f"{minutes}:{seconds:02} {on_time_suffix if remaining_s >= 0 else 'late'}"
