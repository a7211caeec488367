"""The rows that time builds. Each takes a side's name, and gives `None` for one that takes no part."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

BENCH = Path(__file__).resolve().parent
TARGET = BENCH / "target"
LLVM = Path(os.environ.get("LLVM", "/usr/lib/llvm-22"))
CXX = os.environ.get("CXX", "g++")
OPS = 200
DEPENDENCIES = {"dialekt": '{ path = "../../../../core" }', "pliron": '"=0.20.0"'}
# Cargo's default debug information, whatever the machine's configuration says.
ENVIRONMENT = {**os.environ, "CARGO_INCREMENTAL": "0", "CARGO_PROFILE_DEV_DEBUG": "true"}

Measure = Callable[[str], float | None]


def cargo(crate: Path, *arguments: str | Path) -> str:
    command = ("cargo", "--quiet", *arguments)
    return subprocess.run(
        command, cwd=crate, env=ENVIRONMENT, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def seconds(crate: Path, *arguments: str | Path) -> float:
    start = time.perf_counter()
    cargo(crate, *arguments)
    return time.perf_counter() - start


def expand(template: str) -> str:
    """The template, with each `{{...}}` once for each op, and its number for `@`."""
    return re.sub(
        r"\{\{(.*?)\}\}",
        lambda part: "".join(part[1].replace("@", str(number)) for number in range(OPS)),
        (BENCH / "ops" / template).read_text(),
        flags=re.DOTALL,
    )


@cache
def crate_of(side: str) -> Path:
    """An empty crate that depends on the side's library alone, with everything downloaded."""
    crate = TARGET / "ops" / side
    (crate / "src").mkdir(parents=True, exist_ok=True)
    (crate / "src" / "lib.rs").write_text("")
    (crate / "Cargo.toml").write_text(
        f'[package]\nname = "{side}-ops"\nedition = "2024"\n\n'
        f"[dependencies]\n{side} = {DEPENDENCIES[side]}\n\n[workspace]\n"
    )
    shutil.copy(BENCH / "Cargo.lock", crate)
    cargo(crate, "fetch")
    return crate


def first_build(side: str) -> float | None:
    if side not in DEPENDENCIES:
        return None
    crate = crate_of(side)
    shutil.rmtree(crate / "target", ignore_errors=True)
    return seconds(crate, "build", "--target-dir", "target", "--package", side)


def ods_build(*flags: str) -> float:
    """mlir-tblgen and the C++ compiler, on the same ops in ODS."""
    folder, include = TARGET / "ops" / "MLIR", LLVM / "include"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "ops.td").write_text(expand("MLIR.td.in"))
    parts = [f"{kind}-{part}" for kind in ("dialect", "typedef", "op") for part in ("decls", "defs")]
    commands: list[tuple[str | Path, ...]] = [
        (LLVM / "bin" / "mlir-tblgen", f"--gen-{part}", "-I", include, "ops.td", "-o", f"{part}.inc")
        for part in parts
    ]
    options = ("-std=c++20", "-fno-rtti", "-fno-exceptions", "-I.", "-isystem", include, *flags)
    commands.append((CXX, *options, "-c", BENCH / "ops" / "MLIR.cpp"))
    start = time.perf_counter()
    for command in commands:
        subprocess.run(command, cwd=folder, check=True)
    return time.perf_counter() - start


def ops_build(command: list[str], cxx_flags: list[str]) -> Measure:
    # A release build shares the libraries of the programs that run the other rows.
    arguments = (*command, "--target-dir", TARGET if "--release" in command else "target")

    def measure(side: str) -> float | None:
        if side not in DEPENDENCIES:
            return ods_build(*cxx_flags)
        crate = crate_of(side)
        (crate / "src" / "lib.rs").write_text("")
        cargo(crate, *arguments)
        (crate / "src" / "lib.rs").write_text(expand(f"{side}.rs.in"))
        return seconds(crate, *arguments)

    return measure
