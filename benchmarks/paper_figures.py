"""Draws PRDualRank's Figures 11 to 13 from the measurements of paper.py."""

from pathlib import Path

import numpy as np
from plots import panels

_COMPARED = ("dual-combine", "dual-ext", "dual-sch", "q&s", "counts")


def draw_figures(measured: dict[str, dict], studied: str, folder: Path) -> None:
    with panels(folder / "prdualrank-11.png", 3, 3) as axes:
        for axis, (name, systems) in zip(axes, measured.items(), strict=True):
            for number, system in enumerate(_COMPARED):
                if system in systems:
                    right = np.cumsum(systems[system]["marks"])
                    precision = right / np.arange(1, len(right) + 1)
                    recall = right / systems[system]["gold"]
                    axis.plot(recall, precision, f"C{number}", label=system, linewidth=1)
            axis.set(title=name, xlabel="recall", ylabel="precision", xlim=(0, 1), ylim=(0, 1.02))
    if "top" not in (own := measured[studied]):
        return
    with panels(folder / "prdualrank-12.png", 1, 2) as (precision, recall):
        for by, points in own["top"].items():
            k, right, wrong = np.array(points).T
            precision.plot(k, right / np.maximum(right + wrong, 1), "o-", label=f"top K by {by}")
            recall.plot(k, right / own["dual-combine"]["gold"], "o-")
        precision.set(xlabel="K", ylabel="precision of the tuples")
        recall.set(xlabel="K", ylabel="recall of the tuples")
    with panels(folder / "prdualrank-13.png", 1, 3) as axes:
        for axis, (name, points) in zip(axes, own["sweeps"].items(), strict=True):
            k, right, wrong = np.array(points).T
            axis.plot(k, right, "o-", label="correct")
            axis.plot(k, wrong, "s-", label="incorrect")
            axis.set(xlabel=name, ylabel="tuples", yscale="log")
