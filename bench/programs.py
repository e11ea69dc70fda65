"""Runs the command line and the benchmarks of native.cc."""

from __future__ import annotations

import json
import subprocess


def command(*arguments: object) -> float:
    """Its peak memory in megabytes."""
    done = subprocess.run(
        ["time", "-f", "%M", "hrrp", *map(str, arguments)], capture_output=True, text=True, check=True
    )
    return int(done.stderr.split()[-1]) / 1e3


def native(pattern: str) -> dict[str, dict[str, float]]:
    output = subprocess.check_output(["hrrp_bench", "--benchmark_format=json", f"--benchmark_filter={pattern}"])
    return {result["name"].split("/")[0]: result for result in json.loads(output)["benchmarks"]}
