"""Made the pickles beside this file, with hrrp 0.1.0. They stand for users' pickles, so they are never made again."""

import pickle
from pathlib import Path

import numpy as np

import hrrp

assert hrrp.__version__ == "0.1.0"
FOLDER = Path(__file__).parent

aircraft = hrrp.simulate.aircraft(train_rows=120, test_rows=39, cells=32, bandwidth_hz=50e6)
train, profiles = aircraft["train"], aircraft["test"].X
vehicles = hrrp.simulate.vehicles(train_rows=400, scenes=1)
scenes = {name: vehicles["overlap"][name][-4:] for name in ("sum", "diff")}
scenes |= {name: vehicles["overlap"][name] for name in ("cell_m", "range_m", "slope")}

recognizer = hrrp.Recognizer("boundary", epochs=30, k=3, unknown_label="other").fit(train.X, train.y, train.group)
multi_target = hrrp.MultiTargetRecognizer("elliptical").fit(vehicles["train"])
detector = hrrp.BoundaryDetector(k=4).fit(train.X, np.unique(train.y, return_inverse=True)[1])
for name, estimator in [("recognizer", recognizer), ("multi_target", multi_target), ("detector", detector)]:
    (FOLDER / f"{name}.pickle").write_bytes(pickle.dumps(estimator))

targets = multi_target.predict(scenes)
np.savez_compressed(
    FOLDER / "expected.npz",
    profiles=profiles,
    **scenes,
    recognizer_label=recognizer.predict(profiles),
    recognizer_score=recognizer.unknown_score(profiles),
    detector_label=detector.predict(profiles),
    detector_score=detector.unknown_score(profiles),
    target_label=targets.label,
    target_range_m=targets.range_m,
)
