"""The simulator's settings: what the address may hold, and the source that each describes."""

from dataclasses import dataclass, replace
from enum import StrEnum

from fakecoin.detect import learned_filter
from fakecoin.simulate import (
    PRESETS,
    Correlated,
    Drift,
    DriftingFaker,
    IdealCoin,
    Source,
    TossedCoin,
)
from fakecoin.simulate.bounds import MAX_LAGS, why_impossible
from fakecoin.simulate.source import SAME_SIDE_RATE
from fakecoin.ui.linked import Choice, Control, Number


class SourceKind(StrEnum):
    IDEAL = "Ideal coin"
    TOSSED = "Tossed coin"
    FIXED = "Fixed habits"
    TRIVIAL = "Trivial faker"
    SIGN_CHANGE = "Random sign change"
    TOGETHER = "Joint sign change"
    PERSON = "Typical person"


SIGN_CHANGING = {SourceKind.SIGN_CHANGE, SourceKind.TOGETHER}
DRIFTING = {SourceKind.TRIVIAL, *SIGN_CHANGING}
WITH_HABITS = {SourceKind.FIXED, *DRIFTING}

KIND = Choice("source", SourceKind.FIXED, list(SourceKind))
SAME_SIDE = Number("same_side", SAME_SIDE_RATE, 0.3, 0.7, 0.005)
P = Number("p", 0.5, 0.01, 0.99, 0.01)
LAGS = Number("lags", 1, 1, MAX_LAGS, 1)
COVARIANCES = [
    Number(f"b{lag}", -0.3 if lag == 1 else 0.0, -1.0, 1.0, 0.01) for lag in range(1, MAX_LAGS + 1)
]
EPSILON = Number("drift", Drift.epsilon, 0.0, 0.1, 0.005)
DELTA = Number("sign_change", 0.02, 0.0, 0.1, 0.002)
FLIPS = Choice("length", 200, (50, 100, 200, 500))
SEED = Number("seed", 1, 0, 999_999_999, 1)
SOURCE_CONTROLS: list[Control] = [KIND, SAME_SIDE, P, LAGS, *COVARIANCES, EPSILON, DELTA]
CONTROLS: list[Control] = [*SOURCE_CONTROLS, FLIPS, SEED]


@dataclass(frozen=True)
class Settings:
    kind: SourceKind
    same_side: float = SAME_SIDE.default
    p: float = P.default
    covariances: tuple[float, ...] = (0.0,)
    epsilon: float = EPSILON.default
    delta: float = DELTA.default

    @property
    def moments(self) -> tuple[float, ...]:
        return self.p, *self.covariances

    @property
    def fault(self) -> str | None:
        """Why no source can have these settings, if none can."""
        return why_impossible(self.p, self.covariances)

    @property
    def is_fake(self) -> bool:
        is_fair = self == Settings(SourceKind.FIXED, covariances=(0.0,) * len(self.covariances))
        return self.kind not in {SourceKind.IDEAL, SourceKind.TOSSED} and not is_fair

    def source(self) -> Source:
        match self.kind:
            case SourceKind.IDEAL:
                return IdealCoin()
            case SourceKind.TOSSED:
                return TossedCoin(self.same_side)
            case SourceKind.PERSON:
                return learned_filter()
            case SourceKind.FIXED:
                return Correlated(self.p, self.covariances)
        delta = self.delta if self.kind in SIGN_CHANGING else 0.0
        drift = Drift(self.epsilon, delta, together=self.kind == SourceKind.TOGETHER)
        return DriftingFaker(self.p, self.covariances, drift)

    def tidied(self) -> "Settings":
        """With defaults in the fields that the kind does not use, so equal sources are equal."""
        plain = Settings(self.kind)
        if self.kind not in WITH_HABITS:
            return (
                replace(plain, same_side=self.same_side)
                if self.kind == SourceKind.TOSSED
                else plain
            )
        return replace(
            self,
            same_side=plain.same_side,
            epsilon=self.epsilon if self.kind in DRIFTING else plain.epsilon,
            delta=self.delta if self.kind in SIGN_CHANGING else plain.delta,
        )

    def control_values(self) -> dict[str, object]:
        """The value of each control that this kind uses, by its key."""
        values: dict[str, object] = {KIND.key: self.kind}
        if self.kind == SourceKind.TOSSED:
            values[SAME_SIDE.key] = self.same_side
        if self.kind in WITH_HABITS:
            values |= {P.key: self.p, LAGS.key: len(self.covariances)}
            values |= zip((control.key for control in COVARIANCES), self.covariances, strict=False)
        if self.kind in DRIFTING:
            values[EPSILON.key] = self.epsilon
        if self.kind in SIGN_CHANGING:
            values[DELTA.key] = self.delta
        return values


def _settings_of(source: Source) -> Settings:
    match source:
        case TossedCoin(same_side):
            return Settings(SourceKind.TOSSED, same_side)
        case Correlated(p, covariances):
            return Settings(SourceKind.FIXED, p=p, covariances=tuple(covariances))
        case DriftingFaker(p, covariances, Drift(epsilon, delta, together)):
            kind = (
                SourceKind.TOGETHER
                if together
                else SourceKind.SIGN_CHANGE
                if delta
                else SourceKind.TRIVIAL
            )
            return Settings(kind, SAME_SIDE.default, p, tuple(covariances), epsilon, delta).tidied()
    return Settings(SourceKind.IDEAL)


NAMED = {preset.title: _settings_of(preset.source) for preset in PRESETS.values()} | {
    SourceKind.PERSON.value: Settings(SourceKind.PERSON)
}
"""The presets, by title."""

_DESCRIPTIONS = {preset.title: preset.description for preset in PRESETS.values()}
_KIND_DESCRIPTIONS = {
    SourceKind.TOSSED: "A fair coin tossed by hand, each time from the side where it last landed.",
    SourceKind.FIXED: (
        "A faker whose chance of heads, and whose pull from earlier flips, never change."
    ),
    SourceKind.TRIVIAL: "A faker whose habits wander a little at each flip.",
    SourceKind.SIGN_CHANGE: "A faker whose habits wander, and now and then turn around one by one.",
    SourceKind.TOGETHER: (
        "A faker whose habits wander, and now and then several turn around at once."
    ),
    SourceKind.PERSON: "Each sequence is a new simulated person, drawn from the learned filter.",
}


def preset_title(settings: Settings) -> str | None:
    return next((title for title, named in NAMED.items() if named == settings), None)


def describe(settings: Settings) -> str:
    """One plain sentence about the source."""
    return _DESCRIPTIONS.get(preset_title(settings) or "") or _KIND_DESCRIPTIONS[settings.kind]
