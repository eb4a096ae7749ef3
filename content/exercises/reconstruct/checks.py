from collections.abc import Mapping
from typing import Any

import numpy as np

from eigenbook.cells import Mistake, array, close, function, table
from eigenbook.pca import center


def check(student: Mapping[str, Any]) -> None:
    reconstruct = function(student, "reconstruct")
    for n, d, k in [(8, 3, 2), (5, 2, 1), (4, 9, 3), (6, 4, 4)]:
        Xc = center(table(n, d))
        V_k = np.linalg.qr(table(d, k, seed=1)).Q
        rebuilt = Xc @ V_k @ V_k.T
        actual = array(reconstruct(Xc, V_k), "reconstruct(Xc, V_k)")
        if k < d and actual.shape == (n, k):
            raise Mistake("scores", k=k, d=d)
        if close(array(actual, "reconstruct(Xc, V_k)", shape=(n, d)), rebuilt):
            continue
        if close(actual, Xc - rebuilt):
            raise Mistake("residuals")
        if close(actual, Xc):
            raise Mistake("unchanged", k=k, d=d)
        raise Mistake("wrong", k=k, d=d)
