from collections.abc import Mapping
from typing import Any

import numpy as np

from eigenbook.cells import Mistake, array, close, function, parts, table
from eigenbook.monitoring import q, t2
from eigenbook.pca import center, pca


def check(student: Mapping[str, Any]) -> None:
    student_function = function(student, "t2_and_q")
    for n, d, k, row_count in [(20, 4, 2, 7), (9, 3, 1, 5), (30, 6, 4, 1)]:
        training, new = table(n, d, seed=n), table(row_count, d, seed=d)
        fit = pca(training)
        raw_t2, raw_q = parts(student_function(training, new, k), "T2", "Q")
        T2, Q = array(raw_t2, "T2", shape=(row_count,)), array(raw_q, "Q", shape=(row_count,))
        if not close(T2, t2(fit, new, k)):
            mistakes = {
                "own-mean": t2(fit, center(new) + fit.mean, k),
                "t2-root": np.sqrt(t2(fit, new, k)),
                "all-components": t2(fit, new, d),
                "unscaled": np.sum(fit.scores(new, k) ** 2, axis=1),
            }
            raise Mistake(next((key for key in mistakes if close(T2, mistakes[key])), "t2"))
        if not close(Q, q(fit, new, k)):
            raise Mistake("q-root" if close(Q**2, q(fit, new, k)) else "q")
