"""Runs the built command."""

import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def flatcl(root):
    """Runs the command, which `cargo build` or `cargo test` has built, and checks its status."""
    target = Path(os.environ.get("CARGO_TARGET_DIR", root / "target"))
    binary = os.environ.get("FLATCL_BINARY", target / "debug" / "flatcl")

    def run(*arguments, status=0):
        command = [binary, *map(str, arguments)]
        done = subprocess.run(command, check=False, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def convert(flatcl, tmp_path):
    def run(table, extension, *more):
        source, target = tmp_path / "in.parquet", tmp_path / f"out.{extension}"
        table.to_parquet(source)
        flatcl("apply", source, *more, "-o", target)
        return target

    return run
