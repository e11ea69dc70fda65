"""Prints the table of docs/default-recipe.md: the default beside its baselines, and without each part of its score."""

from __future__ import annotations

import json
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import hrrp

SETS: dict[str, dict[str, Any]] = {
    "other types": {},
    "lookalikes": {"lookalikes": True, "snr_db": (12, 30)},
    "450 rows": {"train_rows": 450, "snr_db": (12, 30)},
    "130 rows": {"train_rows": 130, "snr_db": (12, 30)},
}
MANIFEST = "manifest.json"


def without_each_part(model: hrrp.Recognizer) -> Iterator[tuple[str, hrrp.Recognizer]]:
    """The same model with one term of its unknown score at a weight of 0. Nothing is trained again."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.hrrp")
        model.save(path)
        with zipfile.ZipFile(path) as source:
            members = {name: source.read(name) for name in source.namelist()}
        for key, term in json.loads(members[MANIFEST])["recognizer"].items():
            if not isinstance(term, dict) or not term.get("novelty_weight"):
                continue
            manifest = json.loads(members[MANIFEST])
            manifest["recognizer"][key]["novelty_weight"] = 0.0
            with zipfile.ZipFile(path, "w") as target:
                for name, content in (members | {MANIFEST: json.dumps(manifest).encode()}).items():
                    target.writestr(name, content)
            changed = hrrp.load(path)
            assert isinstance(changed, hrrp.Recognizer)
            yield term.get("name", key), changed


def measure(train: hrrp.Data, test: hrrp.Data) -> dict[str, str]:
    known = np.isin(test.y, train.y)

    def figures(model: hrrp.Recognizer, with_rates: bool = True, dwell: int = 1) -> str:
        found = model.decide(test.X, dwell=dwell, groups=test.group)
        rejected = found.label == "unknown"
        rates = f" ({rejected[known].mean():.0%}, {rejected[~known].mean():.0%})" if with_rates else ""
        return f"{100 * hrrp.metrics.auroc(found.score[known], found.score[~known]):.2f}{rates}"

    given = train.X, train.y, train.group
    default = hrrp.Recognizer().fit(*given)
    return {
        "Published (`--recipe boundary`)": figures(hrrp.Recognizer("boundary").fit(*given)),
        "Nearest profile (`--score nearest-profile`)": figures(
            hrrp.Recognizer(scorer="nearest-profile", epochs=10).fit(*given)
        ),
        "**Default**": figures(default),
        "Default, `--dwell 8`": figures(default, dwell=8),
    } | {f"Default without `{name}`": figures(model, False) for name, model in without_each_part(default)}


def main() -> None:
    columns = [measure(**hrrp.simulate.aircraft(**options)) for options in SETS.values()]
    print(f"| | {' | '.join(SETS)} |\n| --- |{' ---: |' * len(SETS)}")
    for name in dict.fromkeys(name for column in columns for name in column):
        print(f"| {name} | {' | '.join(column.get(name, 'not used') for column in columns)} |")


if __name__ == "__main__":
    main()
