"""Export a NumPy or scikit-learn script that reproduces the page's numbers."""

from typing import Literal

from eigenbook.lab.analysis import Analysis
from eigenbook.lab.export.csv_files import DATA_FILENAME, compute_filled_matrix, get_dialect

type ScriptLibrary = Literal["numpy", "sklearn"]
MAX_INLINE_CELL_COUNT = 20_000  # the script reads a larger matrix from DATA_FILENAME

_IMPORTS = {
    "numpy": "import numpy as np\n",
    "sklearn": "import numpy as np\nfrom sklearn.decomposition import PCA\n",
}
_DECOMPOSITIONS = {
    "numpy": """\
_, sigma, Vt = np.linalg.svd(Z, full_matrices=False)
eigenvalues = sigma**2 / (len(Z) - 1)
V = Vt[:k].T  # the loadings
""",
    "sklearn": """\
pca = PCA(svd_solver="full").fit(Z)
eigenvalues = pca.explained_variance_
V = pca.components_[:k].T  # the loadings
""",
}
_LOG_TRANSFORM = """\
# A column that holds zeros is shifted by half its smallest positive value.
offsets = {offsets}
X = np.log10(X + offsets)
"""
_SCALING = {
    "numpy": "Z /= X.std(axis=0, ddof=1)\n",
    "sklearn": "Z /= X.std(axis=0, ddof=1)  # StandardScaler would divide by n, not n - 1\n",
}
_RESULTS = """
# The largest entry of each column of V is made positive.
largest = np.argmax(np.abs(V) >= np.abs(V).max(axis=0) - 1e-9, axis=0)
V = V * np.sign(V[largest, np.arange(k)])
scores = Z @ V
T2 = np.sum(scores**2 / eigenvalues[:k], axis=1)
Q = np.sum((Z - scores @ V.T) ** 2, axis=1)

correlations = V * np.sqrt(eigenvalues[:k]) / Z.std(axis=0, ddof=1)[:, None]
column_cos2, column_contributions = correlations**2, V**2
row_cos2 = scores**2 / np.sum(Z**2, axis=1, keepdims=True).clip(min=1e-300)
row_contributions = scores**2 / np.sum(scores**2, axis=0)

print("eigenvalues =", eigenvalues)
print("share kept =", eigenvalues[:k].sum() / eigenvalues.sum())
print("reconstruction error =", Q.sum() / (len(Z) - 1))
print("loadings =", V, sep="\\n")
"""


def export_script(analysis: Analysis, k: int, library: ScriptLibrary) -> str:
    """Return the script. It holds no text from the user's file, only numbers."""
    parts = [
        _IMPORTS[library],
        f"\n# {analysis.n} rows and {analysis.d} columns, as the lab used them\n",
        _format_filling_comment(analysis),
        f"X = {_format_data_expression(analysis)}\nk = {k}\n\n",
    ]
    if (offsets := analysis.log_offsets) is not None:
        has_zeros = offsets.any()
        parts.append(
            _LOG_TRANSFORM.format(offsets=offsets.tolist()) if has_zeros else "X = np.log10(X)\n"
        )
    parts.append("Z = X - X.mean(axis=0)\n")
    if analysis.options.standardize:
        parts.append(_SCALING[library])
    return "".join([*parts, _DECOMPOSITIONS[library], _RESULTS])


def _format_filling_comment(analysis: Analysis) -> str:
    count, k = analysis.filled_cell_count, analysis.fill_component_count
    method = f"iterated PCA with {k} components" if k else "their column's mean"
    return f"# Missing cells: {count}, already filled by {method}\n" if count else ""


def _format_data_expression(analysis: Analysis) -> str:
    if analysis.Z.size <= MAX_INLINE_CELL_COUNT:
        rows = "".join(f"    {row},\n" for row in compute_filled_matrix(analysis).tolist())
        return f"np.array([\n{rows}])"
    delimiter, decimal_separator = get_dialect(analysis.selection.table)
    arguments = f'delimiter="{delimiter}", skiprows=1, encoding="utf-8-sig"'
    if decimal_separator == ",":
        arguments += ', converters=lambda cell: float(cell.replace(",", "."))'
    return f'np.loadtxt("{DATA_FILENAME}", {arguments})'
