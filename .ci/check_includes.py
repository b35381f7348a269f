#!/usr/bin/env python3
"""Holds the source to the folders of docs/architecture.md: each includes only itself and those above."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MOST_FILES = 42


def find_faults(folders: list[str]) -> Iterator[str]:
    files = [
        path.relative_to(ROOT) for top in ("kernels", "src") for path in sorted((ROOT / top).rglob("*.[ch]"))
    ]
    for folder, count in Counter(str(path.parent) for path in files).items():
        if folder not in folders:
            yield f"{folder} is not in the table"
        if count > MOST_FILES:
            yield f"{folder} has {count} files, and may have {MOST_FILES}"
    for path in files:
        above = folders[: folders.index(str(path.parent)) + 1] if str(path.parent) in folders else folders
        for name in re.findall(
            r'^#include "(.*/.*)"', (ROOT / path).read_text(encoding="utf-8"), re.MULTILINE
        ):
            if str(Path("" if name.startswith("kernels/") else "src", name).parent) not in above:
                yield f"{path} includes {name}, which is below it"


def main() -> int:
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    faults = list(find_faults(re.findall(r"^\| `((?:kernels|src)[\w/]*)/` \|", page, re.MULTILINE)))
    print(*faults, sep="\n", end="\n" * bool(faults), file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
