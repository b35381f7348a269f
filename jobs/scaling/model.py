"""A model of a step on many GPUs, fitted to runs on one. docs/guide/scaling.md gives its assumptions."""

from __future__ import annotations

import argparse
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .study import BadInput
from .table import aligned

MEANINGS = {
    "mlups": "one GPU's speed on a large box",
    "step_us": "a step's fixed cost",
    "exchange_us": "an exchange's fixed cost: the launches for shell and packing, and the host's wait",
    "message_us": "what each message adds to that",
    "face_ns": "shell, packing and unpacking, for each cell sent along y or z",
    "x_face_ns": "the same along x",
    "staging_us": "the latency of the way through host memory, down and up",
    "staging_gbs": "the bandwidth of that way",
    "network_us": "for each message",
    "network_gbs": "for each GPU, each way",
    "cell_bytes": "in a halo",
}

# From the osu_bw tables for Alps in the CSCS documentation; docs/guide/scaling.md cites them.
ASSUMED = {"network_us": 11.0, "network_gbs": 24.0}
SHELL = [14, 14, 8]
MOMENTS = 10

# A staged run that is no slower than this, beside device buffers, has hidden its staging.
NOISE = 0.03

Costs = dict[str, float]


def option_of(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True)
class Block:
    """One rank's box."""

    size: Sequence[int]
    is_cut: Sequence[bool]  # along each axis, with a neighbour on both sides
    is_staged: bool = False

    @property
    def cells(self) -> int:
        return math.prod(self.size)

    @property
    def messages(self) -> int:
        return math.prod(3 if is_cut else 1 for is_cut in self.is_cut) - 1

    def sent_along(self, axis: int) -> int:
        return 2 * self.cells // self.size[axis] if self.is_cut[axis] else 0

    def terms_of_exchange(self) -> dict[str, float]:
        """Seconds, for a unit of each cost."""
        return {
            "exchange_us": 1e-6 * any(self.is_cut),
            "message_us": 1e-6 * self.messages,
            "face_ns": 1e-9 * (self.sent_along(1) + self.sent_along(2)),
            "x_face_ns": 1e-9 * self.sent_along(0),
        }


@dataclass(frozen=True)
class Model:
    costs: Costs
    shell: Sequence[int]

    @property
    def knows_staging(self) -> bool:
        return {"staging_us", "staging_gbs"} <= self.costs.keys()

    def plain_seconds(self, block: Block) -> float:
        return 1e-6 * (self.costs["step_us"] + block.cells / self.costs["mlups"])

    def busy_seconds(self, block: Block) -> float:
        exchange = sum(self.costs[name] * term for name, term in block.terms_of_exchange().items())
        return self.plain_seconds(block) + exchange

    def interior_seconds(self, block: Block) -> float:
        sides = zip(block.size, block.is_cut, self.shell)
        cells = math.prod(max(length - 2 * depth * is_cut, 0) for length, is_cut, depth in sides)
        return 1e-6 * cells / self.costs["mlups"]

    def gigabytes(self, block: Block) -> float:
        with_halo = math.prod(length + 2 * is_cut for length, is_cut in zip(block.size, block.is_cut))
        return 1e-9 * self.costs["cell_bytes"] * (with_halo - block.cells)

    def step_seconds(self, block: Block, has_network: bool = True) -> float:
        """Messages cost only what the interior does not hide."""
        travel, messages = 0.0, block.messages
        if messages and has_network:
            travel += (
                1e-6 * self.costs["network_us"] * messages + self.gigabytes(block) / self.costs["network_gbs"]
            )
        if messages and block.is_staged:
            travel += 1e-6 * self.costs["staging_us"] + self.gigabytes(block) / self.costs["staging_gbs"]
        return self.busy_seconds(block) + max(travel - self.interior_seconds(block), 0)


@dataclass(frozen=True)
class Run:
    block: Block
    seconds: float  # a step
    precision: int


def read_run(path: Path) -> Run:
    try:
        figures = json.loads(path.read_bytes())
        is_cut = [axis in (figures.get("loopback") or "") for axis in "xyz"]
        block = Block([int(figures["grid"][axis]) for axis in range(3)], is_cut, figures["halo"] == "host")
        run = Run(block, 1e-6 * block.cells / figures["mlups"], int(figures["precision"]))
        if figures["ranks"] != 1 or not 0 < run.seconds < math.inf:
            raise ValueError("it is not a timing of one rank")
    except (OSError, ValueError, LookupError, TypeError, AttributeError, ZeroDivisionError) as error:
        raise BadInput(f"{path} is not from squall bench --json on one rank: {error}") from error
    return run


def least_squares(samples: list[tuple[Run, dict[str, float], float]], known: Costs) -> Costs:
    """The costs, none below 0, for which each sample's terms best add up to its seconds. Errors count
    relative to the run's step. It gives none if the samples are too few."""
    names = [name for name in (samples[0][1] if samples else {}) if name not in known]
    columns = {name: [terms[name] / run.seconds for run, terms, _ in samples] for name in names}
    distinct = {tuple(terms.values()) for _, terms, _ in samples}
    if len(distinct) < len(names) or not all(map(any, columns.values())):
        return {}
    errors = [
        (seconds - sum(known.get(name, 0) * term for name, term in terms.items())) / run.seconds
        for run, terms, seconds in samples
    ]
    fitted = dict.fromkeys(names, 0.0)
    for _ in range(5000):  # coordinate descent
        for name, column in columns.items():
            best = sum(error * term for error, term in zip(errors, column)) / sum(term**2 for term in column)
            change = max(best, -fitted[name])
            fitted[name] += change
            errors = [error - change * term for error, term in zip(errors, column)]
    return fitted


def fit_line(samples: list[tuple[Run, float, float]], latency: str, rate: str, known: Costs) -> Costs:
    """Seconds as a latency in microseconds, and an amount over a rate."""
    given = {name: 1 / cost if name == rate else cost for name, cost in known.items()}
    terms = [(run, {latency: 1e-6, rate: amount}, seconds) for run, amount, seconds in samples]
    fitted = least_squares(terms, given)
    return {name: 1 / cost if name == rate else cost for name, cost in fitted.items() if cost or name != rate}


def require(costs: Costs, names: Sequence[str], runs: str) -> None:
    if missing := [option_of(name) for name in names if name not in costs]:
        raise BadInput(f"give {' and '.join(missing)}, or {runs}")


def fit(model: Model, runs: list[Run]) -> None:
    """Adds the costs that the model lacks. Staging is left out if no run shows it."""
    costs = model.costs
    if len({run.precision for run in runs}) > 1:
        raise BadInput("the runs must all have one precision")
    plain = [run for run in runs if not any(run.block.is_cut)]
    samples = [(run, 1e-6 * run.block.cells, run.seconds) for run in plain]
    costs.update(fit_line(samples, "step_us", "mlups", costs))
    require(costs, ["mlups", "step_us"], "runs without --loopback at two sizes or more")
    costs.setdefault("cell_bytes", MOMENTS * (runs[0].precision if runs else 32) / 8)

    looped = [run for run in runs if any(run.block.is_cut)]
    direct = [
        (run, run.block.terms_of_exchange(), run.seconds - model.plain_seconds(run.block))
        for run in looped
        if not run.block.is_staged
    ]
    costs.update(least_squares(direct, costs))
    needed = ["exchange_us", "message_us", "face_ns", "x_face_ns"]
    require(costs, needed, "runs with --halo device, and --loopback z and xyz, at two sizes or more")

    delays = [(run, run.seconds - model.busy_seconds(run.block)) for run in looped if run.block.is_staged]
    samples = [
        (run, model.gigabytes(run.block), delay + model.interior_seconds(run.block))
        for run, delay in delays
        if delay > NOISE * run.seconds
    ]
    costs.update(fit_line(samples, "staging_us", "staging_gbs", costs))


def split_of(size: Sequence[int], ranks: int) -> tuple[int, int, int]:
    """As split_choose() in src/comm/split.c cuts a periodic box."""
    divisors = {
        part for low in range(1, math.isqrt(ranks) + 1) if ranks % low == 0 for part in (low, ranks // low)
    }
    splits = sorted((x, y, ranks // x // y) for x in divisors for y in divisors if ranks % (x * y) == 0)
    splits = [split for split in splits if all(parts <= length for parts, length in zip(split, size))]
    if not splits:
        raise BadInput(f"a box of {' x '.join(map(str, size))} cells cannot keep {ranks} ranks busy")

    def cost(split: Sequence[int]) -> int:
        cuts = zip(split, size, (3, 1, 1))
        return sum(weight * parts * math.prod(size) // length for parts, length, weight in cuts if parts > 1)

    return min(splits, key=cost)


def prediction(model: Model, kind: str, size: Sequence[int], counts: list[int]) -> str:
    paths = ["device", "host"] if model.knows_staging else ["device"]
    lines = [["GPUs", "Split", *(word for path in paths for word in (f"MLUPS, --halo {path}", "Efficiency"))]]
    for ranks in counts:
        split = split_of(size, ranks)
        box = size if kind == "Weak" else [math.ceil(length / parts) for length, parts in zip(size, split)]
        cells = math.prod(size) * (ranks if kind == "Weak" else 1)
        lines.append([str(ranks), "x".join(map(str, split))])
        for path in paths:
            mlups = (
                1e-6 * cells / model.step_seconds(Block(box, [parts > 1 for parts in split], path == "host"))
            )
            lines[-1] += [f"{mlups:,.0f}", f"{mlups / ranks / model.costs['mlups']:.0%}"]
    share = "on each GPU" if kind == "Weak" else "in all"
    return f"{kind} scaling, modelled: {' x '.join(map(str, size))} cells {share}\n{aligned(lines)}"


def comparison(model: Model, runs: list[Run]) -> str:
    lines = [["Size", "Loopback", "Halo", "Measured MLUPS", "Modelled", "Error"]]
    for run in runs:
        block, axes = run.block, "".join(axis for axis, is_cut in zip("xyz", run.block.is_cut) if is_cut)
        if axes and block.is_staged and not model.knows_staging:
            continue
        seconds = model.step_seconds(block, has_network=False)
        halo = "-" if not axes else "host" if block.is_staged else "device"
        speeds = [f"{1e-6 * block.cells / step:,.0f}" for step in (run.seconds, seconds)]
        lines.append(
            ["x".join(map(str, block.size)), axes or "-", halo, *speeds, f"{run.seconds / seconds - 1:+.1%}"]
        )
    return f"The fit to the runs on one GPU\n{aligned(lines)}"


def report(options: argparse.Namespace) -> str:
    given = {name: getattr(options, name) for name in MEANINGS if getattr(options, name) is not None}
    runs = [read_run(path) for path in options.runs]
    model = Model({**ASSUMED, **given}, options.shell)
    fit(model, runs)
    origins = dict.fromkeys(model.costs, "from the runs" if runs else "assumed")
    origins |= dict.fromkeys(ASSUMED, "assumed") | dict.fromkeys(given, "given")
    values = {name: f"{cost:,.5g}" for name, cost in model.costs.items()}
    inputs = [[option_of(name), values.get(name, "-"), origins.get(name, "unknown")] for name in MEANINGS]
    parts = [f"A MODEL, not a measurement. Its inputs:\n{aligned(inputs)}"]
    parts += [comparison(model, runs)] if runs else []
    parts += [prediction(model, "Weak", options.weak, options.ranks)]
    parts += [prediction(model, "Strong", options.strong, options.ranks)]
    return "\n\n".join(parts)
