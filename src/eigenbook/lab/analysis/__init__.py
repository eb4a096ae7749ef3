"""PCA of a data selection: what the first view needs at once, and the rest in short steps."""

from eigenbook.lab.analysis.model import Analysis, create_analysis
from eigenbook.lab.analysis.preparation import AnalysisOptions
from eigenbook.lab.analysis.rows import ProjectedRows, RowDistances
from eigenbook.limits import Limits

__all__ = [
    "Analysis",
    "AnalysisOptions",
    "Limits",
    "ProjectedRows",
    "RowDistances",
    "create_analysis",
]
