"""Draws the recorded times for one file: a panel for each benchmark, since their methods differ.

usage: chart.py DIRECTORY OUTPUT.svg
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

FILE = "paimon-wide-zstd"
SHAPES = ("one", "0.01%", "1%", "10%", "50%", "90%", "mixed")
COLOURS = {
    "rowsift": "#d55e00",
    "crate": "#0072b2",
    "floor": "#cccccc",
    "pyarrow": "#009e73",
    "DuckDB": "#e6c229",
    "Polars": "#56b4e9",
}
LABELS = {"crate": "parquet crate", "floor": "only reading and decompressing"}


def times(record: Path) -> dict[str, float]:
    lines = (line.split("\t") for line in record.read_text().splitlines())
    return {name: float(milliseconds) for name, milliseconds in lines}


def draw(axes: Axes, records: Path, title: str) -> None:
    cases = [times(records / f"{shape}.tsv") for shape in SHAPES]
    names = list(cases[0])
    width = 0.85 / len(names)
    for place, name in enumerate(names):
        shift = (place - (len(names) - 1) / 2) * width
        centres = [number + shift for number in range(len(cases))]
        heights = [case[name] for case in cases]
        bars = axes.bar(centres, heights, width, color=COLOURS[name], label=LABELS.get(name, name))
        axes.bar_label(bars, [f"{ms:.{int(ms < 10)}f}" for ms in heights], fontsize=8)
    axes.set_xticks(range(len(SHAPES)), ["one row", *SHAPES[1:]])
    axes.set_ylabel("milliseconds, lower is better")
    axes.set_title(title, loc="left")
    axes.margins(y=0.2)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper left", ncols=len(names), frameon=False)


def main(directory: Path, output: Path) -> None:
    # Text stays text, and the same figures give the same bytes.
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "rowsift", "font.size": 9})
    figure, (upper, lower) = plt.subplots(2, figsize=(10, 6.5), layout="constrained")
    draw(upper, directory / "results" / FILE, "Each batch released as it comes")
    draw(lower, directory / "results" / "engines" / FILE, "All rows kept in memory, from Python")
    lower.set_xlabel("rows selected")
    figure.suptitle("1.2 million rows, ten columns, zstd, one thread; each reader in its best way")
    figure.savefig(output, metadata={"Date": None})


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
