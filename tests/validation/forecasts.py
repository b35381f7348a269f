"""Plans a case and then runs it, and prints the errors that docs/reference/planning.md sums up.

usage: forecasts.py LABEL 'COMMAND' CASE [OPTION...]     COMMAND is squall, with any launcher before it
"""

import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path


def beside(planned: float, measured: float, digits: int = 1) -> str:
    return f"{measured:,.{digits}f} | {planned / measured - 1:+.0%}"


def main(label: str, command: str, *arguments: str) -> None:
    squall = shlex.split(command)
    plan = json.loads(subprocess.check_output([*squall, "plan", *arguments, "--json"]))
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*squall, "run", *arguments, "--out", folder], check=True, stdout=subprocess.DEVNULL)
        summary = json.loads(Path(folder, "summary.json").read_bytes())
        disk = sum(path.stat().st_size for path in Path(folder).iterdir())
    memory = summary["peak_host_bytes" if summary["backend"] == "cpu" else "device_bytes"]
    planned, seconds = plan["seconds"], summary["seconds"]
    cells = [
        label,
        f"{1e-6 * summary['cells']:.3g}",
        plan["timed_on"],
        beside(1e-6 * plan["bytes_per_rank"], 1e-6 * memory, 0),
        beside(1e-6 * plan["disk_bytes"], 1e-6 * disk, 0),
        beside(planned["solve"], seconds["solve"]),
        beside(planned["total"], sum(seconds[part] for part in ("setup", "coarse_grids", "solve", "output"))),
    ]
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
