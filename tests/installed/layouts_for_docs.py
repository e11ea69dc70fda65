"""Writes the files that the commands of docs/data.md name, into the current folder."""

from pathlib import Path

import numpy as np
import scipy.io
import skrf

import hrrp

data = hrrp.simulate.aircraft(train_rows=90, test_rows=30, cells=128)["train"]
X, y = data.X, data.y
codes = np.unique(y, return_inverse=True)[1]

scipy.io.savemat("trial.mat", {"set": {"hrrp": X.T, "types": y.astype(object)}, "reference": X[:20]})
scipy.io.savemat("by_variable.mat", {f"type{code}": X[codes == code] for code in range(3)})
for flight in np.unique(data.group):
    name, rows = y[data.group == flight][0], X[data.group == flight]
    for path in (
        f"by_folder/{name}/{flight}.mat",
        f"by_name/{name}_hrrp_{flight}.mat",
        f"by_pattern/run{flight}.{name}.mat",
    ):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        scipy.io.savemat(path, {"hrrp": rows})
np.savetxt("table.csv", np.c_[X, codes], delimiter=",")
np.savetxt("one_hot.csv", np.c_[np.eye(3)[codes], X], delimiter=",")
np.save("plain.npy", X)
np.savetxt("classes.txt", y, "%s")
np.savez("log_video.npz", X=np.round(80 * np.log10(X)).astype(np.int16), y=y)
np.save("columns.npy", X.T)
np.save("turntable.npy", X.reshape(3, 30, 128).transpose(2, 1, 0))
np.savez("polarised.npz", X=np.c_[X, X], y=y)
np.savez("decibels.npz", X=20 * np.log10(X), y=y)
np.savez("dechirped.npz", X=np.fft.irfft(X, 512), y=y)
Path("sweeps").mkdir()
for row in range(0, 90, 10):
    s = np.tile(np.fft.fft(X[row])[:, None, None], (1, 2, 2))
    skrf.Network(frequency=skrf.Frequency(8, 9, 128, "GHz"), s=s).write_touchstone(f"sweeps/{y[row]}_{row}")
