"""Trains on three simulated aircraft types, and meets ten more."""

import numpy as np

import hrrp

data = hrrp.simulate.aircraft(train_rows=4500, test_rows=3000)
train, test = data["train"], data["test"]

model = hrrp.Recognizer(reject_rate=0.05).fit(train.X, train.y, groups=train.group)
decisions = model.decide(test.X)

known = np.isin(test.y, model.classes_)
print(f"AUROC {hrrp.metrics.auroc(decisions.score[known], decisions.score[~known]):.4f}")
print(f"{np.mean(decisions.label[known] == test.y[known]):.1%} of known profiles got their class")
print(f"{np.mean(decisions.label[~known] == 'unknown'):.1%} of the others were called unknown")
