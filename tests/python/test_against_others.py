"""Each tool against another library's answer, on the same input."""

import pickle

import numpy as np
import pytest
import scipy.stats
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from scipy.special import logsumexp
from sklearn import metrics
from sklearn.cluster import DBSCAN
from sklearn.covariance import EmpiricalCovariance
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize
from sklearn.svm import OneClassSVM
from sklearn.utils.estimator_checks import parametrize_with_checks

import hrrp


@parametrize_with_checks(
    [hrrp.BoundaryDetector()],
    expected_failed_checks=lambda _: {
        "check_classifiers_classes": "It trains on a class -1, which here means unknown."
    },
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("seed", range(5))
def test_neighbors_and_clusters(seed):
    random = np.random.default_rng(seed)
    bank, queries = random.normal(size=(2, 700, 3 + 20 * seed)).astype(np.float32)
    distances, indices = pickle.loads(pickle.dumps(hrrp.NeighborIndex(bank))).search(queries, 4)
    expected = NearestNeighbors(algorithm="kd_tree").fit(bank).kneighbors(queries, 4)
    assert_allclose(distances, expected[0], rtol=1e-5)
    assert_array_equal(indices, expected[1])

    ours, theirs = hrrp.PIDBSCAN(0.2, 4).fit(bank[:, :2]), DBSCAN(0.2, min_samples=5).fit(bank[:, :2])
    assert_array_equal(ours.core_sample_indices_, theirs.core_sample_indices_)
    assert_array_equal(ours.labels_[ours.core_sample_indices_], theirs.labels_[ours.core_sample_indices_])
    assert_array_equal(ours.labels_ < 0, theirs.labels_ < 0)


def test_dbscan_learns_its_parameters_and_takes_many_equal_points():
    model = hrrp.PIDBSCAN().learn([[[3, 0], [0, 0], [1, 0]], [[0, 0], [1, 1], [2, 0], [3, 0]]])
    assert (model.eps, model.min_points) == (2, 2)
    assert not model.fit_predict(np.zeros((20_000, 2))).any()


def test_metrics():
    random = np.random.default_rng(0)
    known, unknown = random.integers(0, 9, 200), random.integers(3, 12, 150)
    assert hrrp.metrics.auroc(known, unknown) == pytest.approx(
        metrics.roc_auc_score(np.arange(350) >= 200, np.r_[known, unknown])
    )
    assert hrrp.metrics.oscr([0.1, 0.4, 0.5, 0.7], [0.5, 0.9], [1, 0, 1, 1]) == 0.5625
    assert hrrp.metrics.macro_f1(known[:150], unknown) == pytest.approx(
        metrics.f1_score(known[:150], unknown, average="macro")
    )


class Twins:
    """The scores in double precision, from scikit-learn and SciPy."""

    def __init__(self):
        random = np.random.default_rng(1)
        self.y = np.arange(300) % 3
        self.bank = (random.normal(size=(300, 8)) + 4 * np.eye(8)[self.y]).astype(np.float32).astype(float)
        self.queries = (1.5 * random.normal(size=(50, 8))).astype(np.float32).astype(float)
        self.head = LogisticRegression().fit(self.bank, self.y)
        self.logits = self.head.decision_function(self.queries)
        self.energy = logsumexp(self.logits, 1)

    def bdc(self):
        distances, rows = NearestNeighbors().fit(self.bank).kneighbors(self.queries, 5)
        a, b = np.abs((self.bank[rows] - self.queries[:, None]).sum(1)).sum(1), distances.sum(1)
        return np.log(np.cosh(a) * np.cosh(b) / np.cosh(a - b))

    def knn(self):
        return NearestNeighbors().fit(normalize(self.bank)).kneighbors(normalize(self.queries), 5)[0][:, -1]

    def ocsvm(self):
        return -OneClassSVM(nu=0.1).fit(self.bank).decision_function(self.queries)

    def mahalanobis(self):
        means = np.array([self.bank[self.y == c].mean(0) for c in range(3)])
        pooled = EmpiricalCovariance().fit(self.bank - means[self.y])
        return np.min([pooled.mahalanobis(self.queries - mean) for mean in means], 0)

    def relative_mahalanobis(self):
        return self.mahalanobis() - EmpiricalCovariance().fit(self.bank).mahalanobis(self.queries)

    def max_softmax(self):
        return -scipy.special.logit(self.head.predict_proba(self.queries).max(1))

    def vim(self):
        shift = np.linalg.pinv(self.head.coef_) @ self.head.intercept_
        minor = np.linalg.svd(self.bank + shift)[2][4:].T
        alpha = (
            self.head.decision_function(self.bank).max(1).mean()
            / np.linalg.norm((self.bank + shift) @ minor, axis=1).mean()
        )
        return alpha * np.linalg.norm((self.queries + shift) @ minor, axis=1) - self.energy

    def nnguide(self):
        guides = normalize(self.queries) @ normalize(self.bank).T * logsumexp(self.head.decision_function(self.bank), 1)
        return -self.energy * np.sort(guides)[:, -10:].mean(1)

    def evm(self):
        best = []
        for c in range(3):
            own = self.bank[self.y == c]
            margins = np.sort(cdist(own, self.bank[self.y != c]))[:, :50] / 2
            shapes, _, scales = np.array([scipy.stats.weibull_min.fit(row, floc=0) for row in margins]).T[..., None]
            covers, left, kept = np.exp(-((cdist(own, own) / scales) ** shapes)) >= 0.5, np.ones(100, bool), []
            while left.any():
                kept.append(99 - (covers & left).sum(1)[::-1].argmax())
                left &= ~covers[kept[-1]]
            logs = np.sort(-((cdist(own, self.queries) / scales) ** shapes)[kept], 0)[-4:]
            best.append(logsumexp(logs, 0) - np.log(len(logs)))
        return np.log1p(-np.max(best, 0))


@pytest.mark.parametrize(
    "scorer", ["bdc", "knn", "ocsvm", "mahalanobis", "relative-mahalanobis", "max-softmax", "vim", "nnguide", "evm"]
)
def test_scores(scorer):
    twins = Twins()
    detector = hrrp.ScoreDetector(scorer).fit(twins.bank, twins.y, twins.head.coef_, twins.head.intercept_)
    scores = pickle.loads(pickle.dumps(detector)).unknown_score(twins.queries)
    assert_allclose(scores, getattr(twins, scorer.replace("-", "_"))(), rtol=2e-3, atol=2e-3)
    assert len(detector.boundary_points_) == 15
