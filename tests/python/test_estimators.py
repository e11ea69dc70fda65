import _thread
import pickle
import signal
import threading
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import hrrp


def quick(**options):
    return hrrp.Recognizer(**{"recipe": "boundary", "epochs": 15, **options})


def test_models_move_between_python_and_the_command_line(program, aircraft):
    train, test = hrrp.read(aircraft / "train.npz"), hrrp.read(aircraft / "test.npz")
    expected = [float(line["score"]) for line in program.predict(aircraft / "model.hrrp", aircraft / "test.npz")]
    loaded = hrrp.load(aircraft / "model.hrrp")
    assert loaded.unknown_score(test.X).tolist() == expected
    assert [loaded.unknown_score(profile)[0] for profile in test.X[:20]] == expected[:20]
    clone(loaded).fit(train.X, train.y, train.group).save("ours.hrrp")
    assert [float(line["score"]) for line in program.predict("ours.hrrp", aircraft / "test.npz")] == expected
    lines = program.predict("ours.hrrp", aircraft / "test.npz", "--dwell", 4)
    assert list(loaded.decide(test.X, dwell=4, groups=test.group).label) == [line["label"] for line in lines]


def test_clone_pipeline_search_and_pickle(rows):
    X, y, group = rows
    search = GridSearchCV(
        make_pipeline(FunctionTransformer(np.sqrt), quick()), {"recognizer__k": [3, 5]}, cv=GroupKFold(3)
    )
    search.fit(X, y, groups=group)
    assert search.best_score_ > 0.4
    assert_array_equal(pickle.loads(pickle.dumps(search)).predict(X), search.predict(X))
    with pytest.raises(NotFittedError):
        clone(search.best_estimator_[-1]).predict(X)


@pytest.mark.parametrize(
    ("classes", "unknown"),
    [
        (["a", "b", "c"], "unknown"),
        ([b"a", b"b", b"c"], b"unknown"),
        (np.uint8([9, 2, 5]), -1),
        ([1.0, 2.0, 3.0], -1.0),
    ],
)
def test_labels_come_back_in_their_type(rows, classes, unknown):
    y = np.asarray(classes)[np.unique(rows[1], return_inverse=True)[1]]
    model = quick().fit(rows[0], y)
    assert (model.decide(rows[0]).nearest == y).mean() > 0.8
    assert model.predict(np.ones(96)).tolist() == [unknown]


def test_any_type_order_and_stride_is_taken_and_float32_is_not_copied(rows):
    X = np.round(rows[0] * 100)
    model = quick().fit(X, rows[1])
    expected = model.unknown_score(X)
    for same in (
        X.astype(">i4"),
        np.asfortranarray(X, float),
        np.repeat(X, 2, 1)[:, ::2],
        X.tolist(),
        1j * X,
        X[:, None],
    ):
        assert_array_equal(model.unknown_score(same), expected)
    many = np.tile(X, (100, 1))
    many.flags.writeable = False
    tracemalloc.start()
    model.unknown_score(many)
    assert tracemalloc.get_traced_memory()[1] < many.nbytes / 10
    tracemalloc.stop()
    assert model.embed(np.r_[X[:1], 0 * X[:1]]).shape == (2, 128)
    assert list(model.predict(np.r_[X[:1], 0 * X[:1]]))[1] == "invalid"


def test_errors_have_the_command_lines_text(rows):
    X, y, _ = rows
    model = quick().fit(X, y)
    with pytest.raises(ValueError, match="profiles have 50 cells, and 96 were expected"):
        model.predict(X[:2, :50])
    with pytest.raises(ValueError, match="negative values"):
        model.predict(-X[:1])
    with pytest.raises(ValueError, match="X has 120 rows, y has 119"):
        quick().fit(X, y[1:])
    with pytest.raises(ValueError, match="set unknown_label"):
        quick().fit(X, np.where(y == y[0], -1, 1))
    with pytest.raises(OSError, match="absent"):
        hrrp.load("absent.hrrp")
    with pytest.warns(UserWarning, match="left out 1 row of all zeros"):
        quick().fit(np.r_[X, 0 * X[:1]], np.r_[y, y[:1]])


def test_training_releases_the_gil_shows_progress_and_stops_at_ctrl_c(rows, capsys):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with Ctrl-C ignored.
    threading.Timer(0.7, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        quick(epochs=1_000_000, progress=True).fit(*rows)
    assert "left" in capsys.readouterr().err


def test_several_targets_as_on_the_command_line(program, vehicles):
    train, test = hrrp.read(vehicles / "train.npz"), hrrp.read(vehicles / "overlap.npz")
    geometry = {name: float(train[name]) for name in ("cell_m", "range_m", "slope")}
    fitted = hrrp.MultiTargetRecognizer(epochs=3, **geometry).fit(np.stack([train["sum"], train["diff"]], 1), train.y)
    given = vehicles / "model.hrrp", vehicles / "overlap.npz"
    for model in (pickle.loads(pickle.dumps(fitted)), hrrp.load(given[0])):
        targets = model.predict(test)
        assert list(zip(targets.row, targets.label, targets.score, strict=True)) == [
            (int(line["row"]), line["label"], float(line["score"])) for line in program.predict(*given)
        ]
        assert model.score(test) == program.json("evaluate", *given)["rate"]


def test_the_simulators_are_the_command_lines(aircraft):
    ours = hrrp.simulate.aircraft(train_rows=900, test_rows=612, cells=96, bandwidth_hz=200e6)["test"]
    for name, expected in np.load(aircraft / "test.npz").items():
        assert_array_equal(ours[name], expected)
    assert hrrp.simulate.vehicles(train_rows=20, scenes=1, boats=True)["train"].cell_m == pytest.approx(1, abs=0.01)
