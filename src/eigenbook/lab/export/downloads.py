"""Map each download of the page to its filename and content."""

from collections.abc import Callable

from eigenbook.lab.export import csv_files
from eigenbook.lab.export.report import export_report
from eigenbook.lab.export.scripts import export_script
from eigenbook.lab.session import LabSession


def create_download(session: LabSession, kind: str, styles: str, language: str) -> tuple[str, str]:
    """Return the filename and the text of the download `kind`, a button's `data-file`."""
    analysis, translate, k = session.analysis, session.translate, session.options.k
    count = min(max(k, max(session.options.components) + 1), analysis.rank)
    components = list(range(count))

    def export_new_rows() -> str:
        return csv_files.export_checked_rows(analysis, session.wait_for_limits(), k, components)

    def export_new_exclusions() -> str:
        return csv_files.export_exclusions(session.wait_for_limits().selection, translate)

    exporters: dict[str, Callable[[], str]] = {
        "scores": lambda: csv_files.export_scores(analysis, k, components),
        "loadings": lambda: csv_files.export_loadings(analysis, components),
        "row-quality": lambda: csv_files.export_row_quality(analysis, components),
        "column-quality": lambda: csv_files.export_column_quality(analysis, components),
        "categories": lambda: csv_files.export_category_means(analysis, components),
        "data": lambda: csv_files.export_data(analysis),
        "left-out": lambda: csv_files.export_exclusions(analysis.selection, translate),
        "new-rows": export_new_rows,
        "new-left-out": export_new_exclusions,
        "script": lambda: export_script(analysis, k, "numpy"),
        "sklearn": lambda: export_script(analysis, k, "sklearn"),
        "report": lambda: export_report(session, styles, language),
    }
    filenames = {
        "script": "pca-script.py",
        "sklearn": "pca-sklearn.py",
        "report": "pca-report.html",
    }
    return filenames.get(kind, f"pca-{kind}.csv"), exporters[kind]()
