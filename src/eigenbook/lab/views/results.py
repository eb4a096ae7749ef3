"""Render the readouts and warnings that accompany the plots."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from eigenbook import choosing
from eigenbook.lab.analysis import Analysis, RowDistances
from eigenbook.lab.formatting import format_percent
from eigenbook.lab.source_file import CheckedRows
from eigenbook.lab.table.diagnostics import LocalizableMessage
from eigenbook.lab.translator import LabTranslator
from eigenbook.lab.views.markup import (
    Html,
    join_html,
    render_definitions,
    render_readout,
    render_secondary_text,
    render_tag,
)
from eigenbook.sim.formatting import UNDEFINED, format_significant

type LessonLinks = Mapping[str, Sequence[str]]  # the URL and the chapter title, by lesson key


def render_warnings(
    warnings: Mapping[str, LocalizableMessage], lessons: LessonLinks, translate: LabTranslator
) -> Html:
    """Render each of `warnings`, with a link if its key is in `lessons`."""

    def render_warning(lesson: str, message: LocalizableMessage) -> Html:
        url, title = lessons.get(lesson, ("", ""))
        link = render_tag("a", translate("warning.see", chapter=title), href=url) if url else ""
        text = translate.format_message(message)
        return render_tag("p", text, " ", link, class_="lab-warning", data_warning=lesson)

    return join_html(render_warning(lesson, message) for lesson, message in warnings.items())


def render_rules(analysis: Analysis, translate: LabTranslator) -> Html:
    """Render every rule for k: its result, or whether it is pending or was skipped."""
    k_by_rule = analysis.rules
    status = translate("rule.pending" if analysis.has_pending_work else "rule.skipped")

    def render_value(rule: str) -> Html:
        if rule in k_by_rule:
            return render_readout(f"k_{rule}", k_by_rule[rule], str(k_by_rule[rule]))
        return render_secondary_text(status)

    rules = choosing.Choices._fields
    return render_definitions((translate(f"rule.{rule}"), render_value(rule)) for rule in rules)


def render_spectrum(analysis: Analysis, k: int, translate: LabTranslator) -> Html:
    variances, rank = analysis.variances, analysis.rank
    leading = [format_significant(value, 4) for value in variances[: min(rank, 4)]]
    retained_share = float(analysis.shares[:k].sum())
    error = float(analysis.compute_residual_variance(k))
    rms_error = math.sqrt(error * (analysis.n - 1) / analysis.Z.size)
    readouts = {
        "eigenvalues": (variances.tolist(), ", ".join(leading + ["…"] * (rank > 4))),
        "kept": (retained_share, format_percent(retained_share)),
        "error": (error, format_significant(error, 4)),
        "cell_error": (rms_error, format_significant(rms_error, 3)),
    }
    return _render_readouts(readouts, translate)


def describe_limits(
    analysis: Analysis, checked: CheckedRows, k: int, translate: LabTranslator
) -> str:
    """State which rows the limits hold for, their method and their level."""
    if checked.file_role == "main":
        return translate("limits.training")
    limits = analysis.get_new_row_limits(k)
    assert limits, "checked rows have limits"
    return translate(f"limits.new_{limits.t2_method}")


def render_limits(distances: RowDistances, translate: LabTranslator) -> Html:
    t2_limit, q_limit = distances.t2_limit, distances.q_limit
    alarm_count, n = int(np.count_nonzero(distances.limit_ratios > 1)), len(distances.t2)
    alarm_share = format_percent(alarm_count / n)
    readouts = {
        "t2_limit": (t2_limit, format_significant(t2_limit, 4)),
        "q_limit": (q_limit, format_significant(q_limit, 4) if q_limit else UNDEFINED),
        "alarms": (alarm_count, translate("readout.of", past=alarm_count, n=n, share=alarm_share)),
    }
    return _render_readouts(readouts, translate)


def _render_readouts(readouts: Mapping[str, tuple[object, str]], translate: LabTranslator) -> Html:
    return render_definitions(
        (translate(f"readout.{name}"), render_readout(name, value, text))
        for name, (value, text) in readouts.items()
    )
