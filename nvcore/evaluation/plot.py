"""The precision-recall plot: a curve for each SVM, and a point where each method answers."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_curve

from nvcore.evaluation.experiments import Report


def save_plot(report: Report, path: Path) -> None:
    """Write the image in the format that the name ends with."""
    figure = Figure(figsize=(9, 5), layout="constrained")
    axes = figure.subplots()
    for number, outcome in enumerate(report.comparisons):
        colour, method, measures = f"C{number}", outcome.method, outcome.measures
        if method.ranks:
            precision, recall, _ = precision_recall_curve(report.labels, outcome.scores)
            axes.plot(recall, precision, color=colour, linewidth=1.2, drawstyle="steps-post")
        label = f"{method.name}: {method.description} ({measures.f_measure:.2f})"
        axes.plot(
            measures.recall, measures.precision, "o" if method.ranks else "D", color=colour, label=label, zorder=3
        )
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1.02), ylim=(0, 1.02))
    axes.set_title(f"{len(report.labels):,} pairs, {len(report.fold_sizes)}-fold cross-validation")
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", title="Method (F-measure)", frameon=False, fontsize="small")
    with rc_context({"svg.hashsalt": "nvstream", "svg.fonttype": "none"}):
        figure.savefig(path, dpi=120)
