#!/usr/bin/env python3
"""Checks that includes point one way, that the engine uses no files and no POSIX, and that only parallel/ names oneTBB.

The order of the folders is that of the table in docs/architecture.md. Folders of one row may not include each other.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "core/src"

TBB = re.compile(r"\btbb(::|/)")
FOLDER_INCLUDE = re.compile(r'#include "([^"/]*)/')
# Every C header, but for those of the engine's own libraries, and the C++ ways to files, signals and the environment.
SYSTEM = re.compile(
    r"#include <(?!fmt/|hwy/|tbb/|Random123/)(.*\.h|fstream|filesystem|iostream|cstdio|csignal)>"
    r"|std::(filesystem|[io]?fstream|cin|cout|cerr)\b|\b(fmt::print|f?printf|fopen|getenv)\("
)


def folder_rows() -> dict[str, int]:
    rows = re.findall(r"^\| ((?:`\w+/`,? )+)\|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    return {folder: number for number, row in enumerate(rows) for folder in re.findall(r"\w+", row)}


def faults_of(line: str, folder: str | None, rows: dict[str, int], engine: list[str]) -> Iterator[str]:
    if folder != "parallel" and TBB.search(line):
        yield "only parallel/ may name oneTBB"
    if folder in engine and SYSTEM.search(line):
        yield "the engine may not use files or POSIX"
    if folder in rows and (include := FOLDER_INCLUDE.match(line)) and (other := include[1]) != folder:
        if rows.get(other, len(rows)) >= rows[folder]:
            yield f"{folder}/ may not include {other}/"
        elif folder in engine and other not in engine:
            yield f"{other}/ is no part of the engine"


def faults() -> Iterator[str]:
    rows = folder_rows()
    engine = re.findall(r"set\(engine_folders ([^)]*)\)", (ROOT / "core/CMakeLists.txt").read_text())[0].split()
    for name in sorted({path.name for path in SOURCE.iterdir()} ^ rows.keys()):
        yield f"docs/architecture.md: its table and core/src disagree about {name}/"
    for path in sorted(path for top in ("core", "viz", "tests", "bench") for path in (ROOT / top).rglob("*.[ch]pp")):
        folder = path.relative_to(SOURCE).parts[0] if path.is_relative_to(SOURCE) else None
        for number, line in enumerate(path.read_text().splitlines(), 1):
            for fault in faults_of(line, folder, rows, engine):
                yield f"{path.relative_to(ROOT)}:{number}: {fault}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
