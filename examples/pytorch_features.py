"""Gives your own PyTorch classifier a way to say "unknown"."""

import numpy as np
import torch
from torch import nn

import hrrp

torch.manual_seed(0)
data = hrrp.simulate.aircraft(train_rows=3000, test_rows=2000, gate_slip_m=0.5)
train, test = data["train"], data["test"]
X, X_test = (nn.functional.normalize(torch.from_numpy(part.X)) for part in (train, test))
y = torch.from_numpy(np.unique(train.y, return_inverse=True)[1])

body = nn.Sequential(nn.Linear(256, 128), nn.ReLU(), nn.Linear(128, 64), nn.ReLU())
head = nn.Linear(64, 3)
optimizer = torch.optim.Adam([*body.parameters(), *head.parameters()])
for _ in range(10):
    for batch in torch.randperm(len(X)).split(64):
        optimizer.zero_grad()
        nn.functional.cross_entropy(head(body(X[batch])), y[batch]).backward()
        optimizer.step()

features, test_features = body(X).detach(), body(X_test).detach()
detectors = {
    "boundary": hrrp.BoundaryDetector(k=5, phi=0.05).fit(features, train.y),
    "energy": hrrp.ScoreDetector("energy").fit(features, train.y, head.weight.detach(), head.bias.detach()),
}
known = np.isin(test.y, train.y)
for name, detector in detectors.items():
    scores = detector.unknown_score(test_features)
    print(f"{name}: AUROC {hrrp.metrics.auroc(scores[known], scores[~known]):.3f}")
