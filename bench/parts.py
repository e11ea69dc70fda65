"""Prints the table of docs/default-recipe.md: the default beside its baselines, and what each part of it gives."""

from __future__ import annotations

import io
import tempfile
import zipfile
from pathlib import Path

import numpy as np

import hrrp

SETS = {
    "other types": {},
    "lookalikes": {"lookalikes": True, "snr_db": (12, 30)},
    "450 rows": {"train_rows": 450, "snr_db": (12, 30)},
    "130 rows": {"train_rows": 130, "snr_db": (12, 30)},
}
VIEWS = ("nearest profiles", "nearest feature", "made-up output", "comparer")
WEIGHTS = "detector/weights.npy"


def reweighted(model: hrrp.Recognizer, factors: np.ndarray) -> hrrp.Recognizer:
    """The same model, with the weights of its four pieces of evidence multiplied."""
    with tempfile.TemporaryDirectory() as folder:
        whole, changed = Path(folder, "whole"), Path(folder, "changed")
        model.save(whole)
        weights = io.BytesIO()
        with zipfile.ZipFile(whole) as source, zipfile.ZipFile(changed, "w") as target:
            np.save(weights, factors * np.load(io.BytesIO(source.read(WEIGHTS))))
            for name in source.namelist():
                target.writestr(name, weights.getvalue() if name == WEIGHTS else source.read(name))
        return hrrp.load(changed)


def measure(train: hrrp.Data, test: hrrp.Data) -> dict[str, str]:
    known = np.isin(test.y, train.y)

    def figures(model: hrrp.Recognizer, with_rates: bool = True, dwell: int = 1) -> str:
        found = model.decide(test.X, dwell=dwell, groups=test.group)
        rejected = found.label == "unknown"
        rates = f" ({rejected[known].mean():.0%}, {rejected[~known].mean():.0%})" if with_rates else ""
        return f"{100 * hrrp.metrics.auroc(found.score[known], found.score[~known]):.2f}{rates}"

    given = train.X, train.y, train.group
    default = hrrp.Recognizer().fit(*given)
    results = {
        "Published (`--recipe boundary`)": figures(hrrp.Recognizer("boundary").fit(*given)),
        "Nearest profile (`--score nearest-profile`)": figures(
            hrrp.Recognizer(scorer="nearest-profile", epochs=10).fit(*given)
        ),
        "**Default**": figures(default),
        "Default, `--dwell 8`": figures(default, dwell=8),
    }
    for view, factors in zip(VIEWS, np.eye(4), strict=True):
        alone, without = (figures(reweighted(default, kept), False) for kept in (factors, 1 - factors))
        results[f"The {view}: alone / left out"] = f"{alone} / {without}" if alone != "50.00" else "not used"
    return results


if __name__ == "__main__":
    columns = [measure(**hrrp.simulate.aircraft(**options)) for options in SETS.values()]
    print(f"| | {' | '.join(SETS)} |\n| --- |{' ---: |' * len(SETS)}")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(column[name] for column in columns)} |")
