"""What a check measures, and the verdict on it. NaN always misses."""

from dataclasses import dataclass, field

from results import Array


@dataclass(frozen=True)
class Finding:
    """With a reference, `limit` bounds the relative error; without one, the value itself."""

    quantity: str
    value: float
    limit: float
    reference: float | None = None
    is_minimum: bool = False

    @property
    def error(self) -> float | None:
        return None if self.reference is None else self.value / self.reference - 1

    @property
    def is_met(self) -> bool:
        if self.error is not None:
            return abs(self.error) <= self.limit
        return self.value >= self.limit if self.is_minimum else self.value <= self.limit


def within(quantity: str, value: float, reference: float, tolerance: float) -> Finding:
    return Finding(quantity, float(value), tolerance, float(reference))


def at_most(quantity: str, value: float, limit: float) -> Finding:
    return Finding(quantity, float(value), limit)


def at_least(quantity: str, value: float, limit: float) -> Finding:
    return Finding(quantity, float(value), limit, is_minimum=True)


Curve = list[list[float]]  # abscissas, then ordinates


def curve(x: Array, y: Array) -> Curve:
    return [x.tolist(), y.tolist()]


@dataclass(frozen=True)
class Outcome:
    findings: list[Finding]
    curves: dict[str, Curve] = field(default_factory=dict)  # for the plots
