#!/usr/bin/env python3
"""Weak and strong scaling studies of Squall. It needs Python 3.9; docs/guide/scaling.md is its manual."""

from __future__ import annotations

import argparse
import math
import os
import shlex
import shutil
import sys
from pathlib import Path
from typing import Callable, NoReturn, TypeVar

from scaling import launch, model, plot, table
from scaling.study import BadInput, Study

Number = TypeVar("Number", int, float)

FINISHED, POINT_FAILED, BAD_INPUT, FILE_FAULT, INTERRUPTED = 0, 1, 2, 4, 130
MPIRUN, SRUN = "mpirun -x OMP_NUM_THREADS", "srun --mpi=pmix --kill-on-bad-exit=1"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(message)


def number(kind: Callable[[str], Number], may_be_zero: bool = False) -> Callable[[str], Number]:
    def parse(text: str) -> Number:
        try:
            value = kind(text)
        except ValueError:
            pass
        else:
            if 0 < value <= 2**31 or (may_be_zero and value == 0):
                return value
        wanted = f"{'whole ' if kind is int else ''}number {'from' if may_be_zero else 'above'} 0"
        raise argparse.ArgumentTypeError(f"{text!r} is not a {wanted}, up to 2^31")

    return parse


def numbers(kind: Callable[[str], Number], count: int | None = None) -> Callable[[str], list[Number]]:
    def parse(text: str) -> list[Number]:
        values = [number(kind)(word) for word in text.split(",")]
        if count not in (None, len(values)):
            raise argparse.ArgumentTypeError(f"{text!r} is not {count} numbers with commas between")
        return values

    return parse


def words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{text!r}: {str(error).lower()}") from error


def add_study_options(parser: Parser, kind: str) -> None:
    parser.epilog = "Whatever follows -- goes to squall, as in: -- --backend cuda --halo host"
    option = parser.add_argument
    option("case", nargs="?", type=Path, help="a case to run; by default, the periodic box of squall bench")
    option("--ranks", required=True, type=numbers(int), metavar="1,2,4", help="rising; the first is the base")
    size = "on each rank" if kind == "weak" else "in all"
    option("--size", type=numbers(int, 3), metavar="NX,NY,NZ", help=f"the box's cells {size}")
    option("--steps", type=number(int), metavar="N", help="of the case, or in each timed repeat of the box")
    if kind == "weak":
        option("--cell", type=numbers(float), metavar="M", help="a case's first grid.cell, or each point's")
        option("--dimensions", type=int, choices=(2, 3), default=3, help="of the case; by default 3")
        option("--copies", action="store_true", help="also run as many independent one-rank copies")
    else:
        parser.set_defaults(cell=None, copies=False)
    option("--out", type=Path, default=Path(f"{kind}.out"), metavar="DIR", help=f"by default {kind}.out")
    option("--squall", default=os.environ.get("SQUALL", "squall"), metavar="PATH", help="the program")
    option("--threads", type=number(int), default=1, metavar="N", help="of each rank; by default 1")
    option("--timeout", type=number(int), default=3600, metavar="S", help="for each point; by default 3600")
    option("--launcher", type=words, metavar="COMMAND", help=f"by default '{MPIRUN}', or '{SRUN}'")
    option("--slurm", action="store_true", help="submit each point as a job, and wait for all")
    option("--ranks-per-node", type=number(int), metavar="N", help="with --slurm")
    option("--sbatch", type=words, default=[], metavar="OPTIONS", help="as in --sbatch='-A ours -p gpu'")


def add_model_options(parser: Parser) -> None:
    option = parser.add_argument
    option("runs", nargs="*", type=Path, metavar="RUN.json", help="from squall bench --json on one GPU")
    option("--ranks", type=numbers(int), default=[8, 16, 32, 64, 128, 256, 512], metavar="8,16")
    option("--weak", type=numbers(int, 3), default=[512] * 3, metavar="NX,NY,NZ", help="cells on each GPU")
    option("--strong", type=numbers(int, 3), default=[1536] * 3, metavar="NX,NY,NZ", help="cells in all")
    option("--shell", type=numbers(int, 3), default=model.SHELL, metavar="X,Y,Z", help="its depth in cells")
    for name, meaning in model.MEANINGS.items():
        is_rate = name.endswith(("mlups", "gbs"))
        option(model.option_of(name), type=number(float, may_be_zero=not is_rate), metavar="X", help=meaning)


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = Parser(description=__doc__)
    modes = parser.add_subparsers(dest="mode", required=True)
    add_study_options(modes.add_parser("weak", help="the grid grows with the ranks"), "weak")
    add_study_options(modes.add_parser("strong", help="the grid stays the same"), "strong")
    modes.add_parser("collect", help="make a study's table and plot again").add_argument("out", type=Path)
    add_model_options(modes.add_parser("model", help="predict many GPUs from the costs measured on one"))
    end = arguments.index("--") if "--" in arguments else len(arguments)
    options = parser.parse_args(arguments[:end])
    options.for_squall = arguments[end + 1 :]
    if options.for_squall and options.mode not in ("weak", "strong"):
        raise BadInput(f"{options.mode} does not run squall, so nothing may follow --")
    return options


def check_study(options: argparse.Namespace) -> None:
    if options.ranks != sorted(set(options.ranks)):
        raise BadInput("--ranks must rise, as in 1,2,4")
    if options.case and not options.case.is_file():
        raise BadInput(f"there is no case file {options.case}")
    if options.case and options.size:
        raise BadInput("--size is for the periodic box; a case has its own grid")
    if options.mode == "weak" and bool(options.case) != bool(options.cell):
        raise BadInput("a weak study takes a case and --cell together, so that the case's grid can grow")
    if options.cell and len(options.cell) not in (1, len(options.ranks)):
        raise BadInput(f"--cell needs one size, or one for each of the {len(options.ranks)} points")
    if options.copies and options.case and options.ranks[0] != 1:
        raise BadInput("--copies of a case need its one-rank grid, so --ranks must start at 1")
    if not options.slurm and (options.sbatch or options.ranks_per_node):
        raise BadInput("--sbatch and --ranks-per-node need --slurm")
    if options.slurm and "\\" in str(options.out.absolute()):
        raise BadInput(f"Slurm cannot write logs under {options.out.absolute()}, which has a backslash")
    if options.out.exists() and (not options.out.is_dir() or any(options.out.iterdir())):
        raise BadInput(f"{options.out} is in use; remove it, or give another --out")


def find_program(name: str, remedy: str) -> str:
    path = shutil.which(name)
    if not path:
        raise BadInput(f"cannot find the program {name}; {remedy}")
    return os.path.abspath(path)


def choose_site(options: argparse.Namespace) -> launch.Site:
    launcher = options.launcher or shlex.split(SRUN if options.slurm else MPIRUN)
    find_program(launcher[0], "name another with --launcher")
    if options.slurm:
        find_program("sbatch", "--slurm needs a cluster's login node")
    return launch.Site(
        squall=find_program(options.squall, "name it with --squall"),
        launcher=launcher,
        threads=options.threads,
        timeout=options.timeout,
        sbatch=options.sbatch if options.slurm else None,
        ranks_per_node=options.ranks_per_node,
    )


def plan_study(options: argparse.Namespace) -> Study:
    cells = options.cell or []
    if len(cells) == 1:
        growths = (ranks / options.ranks[0] for ranks in options.ranks)
        cells = [cells[0] / math.pow(growth, 1 / options.dimensions) for growth in growths]
    return Study(
        kind=options.mode,
        ranks=options.ranks,
        case=str(options.case.absolute()) if options.case else None,
        size=options.size,
        steps=options.steps,
        cells=cells,
        has_copies=options.copies,
        for_squall=options.for_squall,
    )


def collect(folder: Path) -> int:
    study = Study.load(folder)
    rows = table.read_rows(study, folder)
    table.write_csv(rows, folder / "scaling.csv")
    (folder / "scaling.svg").write_text(plot.draw(study, rows), encoding="utf-8")
    print(f"{table.title(study, rows)}\n{table.as_text(rows)}")
    print(table.legible(f"The table and plot are scaling.csv and scaling.svg in {folder}"))
    return POINT_FAILED if any(row.failure for row in rows) else FINISHED


def conduct(options: argparse.Namespace) -> int:
    check_study(options)
    study, site = plan_study(options), choose_site(options)
    options.out.mkdir(parents=True, exist_ok=True)
    study.save(options.out)
    try:
        launch.run_points(study, site, options.out.absolute())
    except KeyboardInterrupt:
        collect(options.out)
        if options.slurm:
            print(
                table.legible(f"The jobs go on. Later, run: scale.py collect {shlex.quote(str(options.out))}")
            )
        return INTERRUPTED
    return collect(options.out)


def main(arguments: list[str]) -> int:
    try:
        options = parse(arguments)
        if options.mode == "model":
            print(model.report(options))
            return FINISHED
        return collect(options.out) if options.mode == "collect" else conduct(options)
    except (BadInput, OSError) as error:
        print(table.legible(f"scale.py: {error}"), file=sys.stderr)
        return BAD_INPUT if isinstance(error, BadInput) else FILE_FAULT


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
