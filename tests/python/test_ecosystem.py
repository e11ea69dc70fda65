"""The module beside pandas, scikit-learn's meta-estimators and joblib."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
import sklearn
from numpy.testing import assert_array_equal
from sklearn.ensemble import BaggingClassifier, VotingClassifier
from sklearn.model_selection import GroupKFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import hrrp
from hrrp._listener import Listener


def quick(**options):
    return hrrp.Recognizer("boundary", epochs=15, **options)


def test_column_names_are_checked_as_scikit_learn_does(rows):
    frame = pd.DataFrame(rows[0]).add_prefix("cell")
    model = quick().fit(frame, rows[1])
    assert list(model.feature_names_in_) == list(frame)
    for method in (model.predict, model.decide, model.embed, model.calibrate):
        with pytest.raises(ValueError, match="same order"):
            method(frame[sorted(frame)])
    with pytest.warns(UserWarning, match="feature names"):
        assert_array_equal(model.predict(rows[0]), model.predict(frame))
    assert not hasattr(model.fit(rows[0], rows[1]), "feature_names_in_")


@pytest.mark.parametrize(
    "with_gaps",
    [
        lambda y: pd.Series(y, dtype="string").mask(np.arange(120) < 3),
        lambda y: pd.Series(y, dtype="category").mask(np.arange(120) < 3),
        lambda y: pd.Series(np.unique(y, return_inverse=True)[1], dtype="Int64").mask(np.arange(120) < 3),
        lambda y: [None, pd.NA, pd.NaT, *y[3:]],
        lambda y: [np.nan] * 3 + y[3:].tolist(),
    ],
)
def test_a_missing_label_is_no_class_and_is_not_scored(rows, with_gaps):
    y = with_gaps(rows[1])
    with pytest.warns(UserWarning, match="3 rows.*label"):
        model = quick().fit(rows[0], y)
    assert list(model.classes_) == sorted(set(list(y)[3:]))
    assert model.score(rows[0], y) == np.mean(model.predict(rows[0][3:]) == np.array(list(y)[3:]))


def test_a_missing_value_makes_its_row_invalid(aircraft, rows):
    frame = pd.DataFrame(rows[0][:2]).astype("Float64")
    frame.iloc[1, 5] = pd.NA
    model = hrrp.load(aircraft / "model.hrrp")
    assert list(model.predict(frame)) == [model.predict(rows[0][0])[0], "invalid"]


def test_a_dwell_is_routed_through_a_pipeline_and_to_a_score(rows):
    X, y, group = rows
    with sklearn.config_context(enable_metadata_routing=True):
        model = quick().set_fit_request(groups=True).set_predict_request(dwell=True, groups=True)
        pipeline = make_pipeline(FunctionTransformer(), model).fit(X, y, groups=group)
        mixed = np.random.default_rng(0).permutation(X)
        assert_array_equal(pipeline.predict(mixed, dwell=5, groups=group), model.predict(mixed, dwell=5, groups=group))
        assert (pipeline.predict(mixed, dwell=5, groups=group) != model.predict(mixed)).any()

        assert len(cross_validate(model, X, y, cv=GroupKFold(2), params={"groups": group})["test_score"]) == 2
        model.set_score_request(dwell=True, groups=True)
        folds = cross_validate(
            model,
            X,
            y,
            cv=GroupKFold(2),
            params={"groups": group, "dwell": 5},
            return_estimator=True,
            return_indices=True,
        )
    test = folds["indices"]["test"][0]
    labels = folds["estimator"][0].predict(X[test], dwell=5, groups=group[test])
    assert folds["test_score"][0] == np.mean(labels == y[test])


def test_a_rejection_is_no_vote_for_the_last_class(rows):
    centres = 10 * np.eye(3)
    X, y = np.repeat(centres, 40, 0) + np.random.default_rng(0).normal(size=(120, 3)), np.repeat([0, 1, 2], 40)
    far = 10 * centres
    assert hrrp.BoundaryDetector().fit(X, y).predict(far).tolist() == [-1, -1, -1]
    for member in (hrrp.BoundaryDetector(), make_pipeline(FunctionTransformer(), hrrp.BoundaryDetector())):
        bagging = BaggingClassifier(member, 3, bootstrap=False, max_samples=0.8, random_state=0).fit(X, y)
        with pytest.warns(UserWarning, match="nearest class"):
            assert bagging.predict(far).tolist() == [0, 1, 2]

    voting = VotingClassifier([("only", quick(reject_rate=0.3))]).fit(rows[0], rows[1])
    decisions = voting.estimators_[0].decide(rows[0])
    assert (decisions.label == -1).any()
    with pytest.warns(UserWarning, match="nearest class"):
        assert_array_equal(voting.predict(rows[0]), voting.classes_[decisions.nearest])


def test_joblibs_workers_keep_to_their_share_of_the_cores():
    with joblib.parallel_config("loky", inner_max_num_threads=1):
        listeners = joblib.Parallel(2)(joblib.delayed(Listener)(threads) for threads in (None, 3))
    assert [listener.threads for listener in listeners] == [1, 3]


def test_threads_may_save_to_one_path(rows):
    model = quick().fit(rows[0], rows[1])
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(model.save, ["model.hrrp"] * 40))
    assert_array_equal(hrrp.load("model.hrrp").predict(rows[0]), model.predict(rows[0]))
    assert [path.name for path in Path().iterdir()] == ["model.hrrp"]
