"""Prints the float32 operations a second of NumPy's BLAS, on all cores."""

import numpy as np
from timing import race

SIDE = 2048

a, b, product = np.ones((3, SIDE, SIDE), np.float32)
print(2 * SIDE**3 / race(lambda: np.matmul(a, b, out=product))[0])
