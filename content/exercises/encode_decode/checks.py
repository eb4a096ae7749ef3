from collections.abc import Mapping
from typing import Any

from eigenbook.cells import Mistake, array, close, function, table
from eigenbook.pca import center, pca


def check(student: Mapping[str, Any]) -> None:
    encode, decode = function(student, "encode"), function(student, "decode")
    for n, d, k in [(7, 4, 2), (3, 5, 1), (6, 3, 3)]:
        model = pca(table(30, d, seed=d))
        mean, V = model.mean, model.axes
        X = table(n, d, seed=10 + n)  # new samples, whose mean differs from `mean`
        T, rebuilt = model.scores(X, k), model.rebuild(X, k)

        scores = array(encode(X, mean, V, k), "encode(X, mean, V, k)", shape=(n, k))
        mistakes = {
            "not-centered": X @ V[:, :k],
            "own-mean": center(X) @ V[:, :k],
            "rows": (X - mean) @ V[:k].T,
        }
        if not close(scores, T):
            raise Mistake(next((key for key in mistakes if close(scores, mistakes[key])), "scores"))

        decoded = array(decode(T, mean, V), "decode(T, mean, V)", shape=(n, d))
        mistakes = {"no-mean": rebuilt - mean, "rows": mean + T @ V[:k]}
        if not close(decoded, rebuilt):
            raise Mistake(
                next((key for key in mistakes if close(decoded, mistakes[key])), "rebuilt")
            )
