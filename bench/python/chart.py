"""Draws the recorded times for one file.

usage: chart.py DIRECTORY OUTPUT.svg
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt

FILE = "paimon-wide-zstd"
SHAPES = ("one", "0.01%", "1%", "10%", "50%", "90%", "mixed")
COLOURS = {
    "rowsift": "#d55e00",
    "crate": "#0072b2",
    "Polars": "#56b4e9",
    "pyarrow": "#009e73",
    "DuckDB": "#999999",
}


def times(results: Path, shape: str) -> dict[str, float]:
    """rowsift is in both records. Its time beside the crate is the one that is kept."""
    records = (results / folder / f"{shape}.tsv" for folder in (f"engines/{FILE}", FILE))
    lines = (line.split("\t") for record in records for line in record.read_text().splitlines())
    return {name: float(milliseconds) for name, milliseconds in lines}


def main(directory: Path, output: Path) -> None:
    # Text stays text, and the same figures give the same bytes.
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "rowsift", "font.size": 9})
    cases = [times(directory / "results", shape) for shape in SHAPES]
    figure, axes = plt.subplots(figsize=(10, 4), layout="constrained")
    width = 0.85 / len(COLOURS)
    for place, (name, colour) in enumerate(COLOURS.items()):
        centres = [number + (place - 2) * width for number in range(len(cases))]
        heights = [case[name] for case in cases]
        label = "parquet crate" if name == "crate" else name
        bars = axes.bar(centres, heights, width, color=colour, label=label)
        axes.bar_label(bars, [f"{ms:.{int(ms < 10)}f}" for ms in heights], fontsize=7)
    starts = [number - 2.5 * width for number in range(len(cases))]
    ends = [start + 5 * width for start in starts]
    floors = [case["floor"] for case in cases]
    axes.hlines(floors, starts, ends, "black", "dotted", label="floor: read and decompress")
    axes.set_xticks(range(len(SHAPES)), ["one row", *SHAPES[1:]])
    axes.set(xlabel="rows selected", ylabel="milliseconds, lower is better")
    axes.set_title("1.2 million rows, ten columns, zstd, one thread; each reader in its best way")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=len(COLOURS) + 1, frameon=False)
    figure.savefig(output, metadata={"Date": None})


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
