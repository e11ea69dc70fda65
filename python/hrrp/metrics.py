"""Metrics of open-set recognition. Every score is larger for "more unknown"."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from hrrp import _core
from hrrp._arrays import Array, encode


def auroc(known: ArrayLike, unknown: ArrayLike) -> float:
    """From the scores of the known and of the unknown profiles: the share of pairs in which the known is lower."""
    return _core.auroc(_scores(known), _scores(unknown))


def oscr(known: ArrayLike, unknown: ArrayLike, correct: ArrayLike) -> float:
    """As `auroc`, but a pair counts only if its known profile got the right class, as `correct` says of each."""
    scores, is_correct = _scores(known), np.asarray(correct, bool).ravel()
    if len(is_correct) != len(scores):
        raise ValueError(f"known has {len(scores)} scores, and correct has {len(is_correct)} values")
    return _core.oscr(scores[is_correct], len(scores), _scores(unknown))


def unknowns_accepted_at_95(known: ArrayLike, unknown: ArrayLike) -> float:
    """The share of unknowns accepted when 95% of knowns are."""
    return _core.unknowns_accepted_at_95(_scores(known), _scores(unknown))


def knowns_rejected_at_95(known: ArrayLike, unknown: ArrayLike) -> float:
    """The share of knowns rejected when 95% of unknowns are."""
    return _core.knowns_rejected_at_95(_scores(known), _scores(unknown))


def macro_f1(truth: ArrayLike, predicted: ArrayLike) -> float:
    """The mean F1 over the labels that occur. Give every unknown class of `truth` the label that rejections have."""
    distinct, codes = encode(np.concatenate([np.ravel(truth), np.ravel(predicted)]), "the labels")
    return _core.macro_f1(codes[: np.size(truth)], codes[np.size(truth) :], len(distinct))


def openness(known_classes: int, test_classes: int) -> float:
    """1 - sqrt(2 K / (K + test classes)), where the test classes include the K known ones."""
    return _core.openness(known_classes, test_classes)


def _scores(values: ArrayLike) -> Array:
    return np.asarray(values, np.float64).ravel()
