from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import IsolationForest, RandomForestClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import pairwise_distances, roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

import hrrp


@pytest.fixture
def data(aircraft):
    arrays = np.load(aircraft / "train.npz")
    return {"X": arrays["X"], "y": arrays["y"], "group": np.arange(900) // 10 % 3}


def distance(X_train, y_train, X_test):
    return pairwise_distances(X_test, X_train).min(axis=1)


def test_own_methods_get_the_folds_that_ours_do(data):
    estimator = KNeighborsClassifier(5)
    methods = ["nearest-profile", ("knn", estimator), distance]
    results = pd.DataFrame(hrrp.compare(data, methods=methods, folds="group", seeds=2, output="out"))
    assert list(results.method) == ["nearest-profile"] * 6 + ["knn"] * 6 + ["distance"] * 6
    assert not hasattr(estimator, "classes_")
    assert results.groupby("seed").unknown_classes.nunique().tolist() == [1, 1]
    X, y = np.abs(data["X"]), data["y"]
    for line in results.query("method != 'nearest-profile'").itertuples():
        test, unknown = data["group"] == int(line.fold), y == line.unknown_classes
        train = ~test & ~unknown
        if line.method == "knn":
            expected = KNeighborsClassifier(5).fit(X[train], y[train]).score(X[test & ~unknown], y[test & ~unknown])
            assert line.closed_set_accuracy == pytest.approx(expected)
        else:
            assert line.auroc == pytest.approx(roc_auc_score(unknown[test], distance(X[train], None, X[test])))
            assert np.isnan(line.closed_set_accuracy)
    assert "methods=['nearest-profile', ('knn', KNeighborsClassifier(),), distance]" in Path(
        "out/report.html"
    ).read_text("utf-8")


def test_an_own_threshold_is_calibrated_and_no_test_label_is_given(data):
    def guess(train, test):
        assert "y" in train
        assert "y" not in test
        return np.random.default_rng(len(train.X)).random(len(test.X))

    results = pd.DataFrame(hrrp.compare(data, methods=guess, folds=3, reject_rate=0.2, output="out"))
    assert results.known_rejected.mean() == pytest.approx(0.2, abs=0.05)


def test_every_kind_of_estimator_gives_what_it_can_and_the_same_in_other_processes(data):
    methods = {
        "forest": RandomForestClassifier(10),
        "ridge": RidgeClassifier(),
        "outliers": IsolationForest(n_estimators=10),
        "ours": hrrp.Recognizer("trees"),
        "trees": "trees",
    }
    options = {"methods": methods, "seeds": 1, "sweep": {"snr": [0], "rows": [40]}}
    results = pd.DataFrame(hrrp.compare(data, output="here", **options)).set_index(["method", "sweep"])
    assert results.auroc.notna().all()
    assert len(results) == 15
    assert list(results.index[results.closed_set_accuracy.isna()].unique("method")) == ["outliers"]
    pd.testing.assert_series_equal(results.auroc["ours"], results.auroc["trees"])
    hrrp.compare(data, output="there", n_jobs=2, **options)
    # The ridge's rounding depends on the threads of its BLAS, and a worker has fewer.
    here, there = (pd.read_csv(f"{folder}/results.csv", index_col="method") for folder in ("here", "there"))
    pd.testing.assert_frame_equal(there.drop("ridge"), here.drop("ridge"), check_exact=True)
    pd.testing.assert_series_equal(there.auroc["ridge"], here.auroc["ridge"], atol=0.01)


def test_an_own_method_that_fails_is_told_and_never_reused(data):
    def compare(function):
        return hrrp.compare(data, methods=["nearest-profile", ("mine", function)], seeds=1, output="out")[1]

    for function, message in [
        (lambda X, y, test: 1 / 0, "ZeroDivisionError"),
        (lambda X, y, test: [0.5], "1 answers for"),
        (lambda X, y, test: np.full(len(test), np.nan), "not a number"),
        (lambda X, y, test: (None, ["boat"] * len(test)), "'boat'"),
    ]:
        with pytest.warns(UserWarning, match=f"mine failed: .*{message}"):
            assert message in compare(function)["error"]
    assert compare(distance)["auroc"] + compare(lambda *rows: -distance(*rows))["auroc"] == pytest.approx(1)


def test_ctrl_c_in_an_own_method_stops_the_comparison(data):
    def interrupted(X_train, y_train, X_test):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        hrrp.compare(data, methods=interrupted, output="out")
