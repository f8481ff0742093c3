"""The one benchmark command."""

import argparse
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Options, Ratio, duration, print_table
from rtm.errors import InputError

RATIO_MODULES = ("repair", "topic_speed", "mixture", "segment_speed", "one_button")
"""Each has `ratios(options)`, which yields rows of the speed table."""

REPORTS = {
    "paper": "the RTM paper's table 1 and figures 4 and 5",
    "coherence": "NPMI beside tomotopy",
    "topic_stability": "topics found again, perplexity and NPMI: one run beside pooled runs",
    "short_texts": "short texts' topics beside people's labels, and beside BERTopic",
    "topic_keywords": "guided topics beside people's labels",
    "meaning_search": "search by meaning beside BM25, on questions about meetings",
    "intervals": "how often each kind of interval holds the truth, by simulation",
    "effects": "the time that effects take, and their range over runs beside other seeds",
    "suggestions": "codes suggested from five examples, beside people's labels",
    "stop_lists": "every standard stop list beside word frequencies of its language",
    "mean_shift": "the slides' perplexity table",
    "segment_accuracy": "Pk, WindowDiff and F1 beside NLTK and ruptures",
    "segment_fit": "refit the segmenter and the filter, and measure them out of sample",
    "subjects": "HM-DM and HM-LDA beside each text alone, and beside MSM-DM",
    "scale": "every step in every shape, in Python and on the command line",
    "largest": "the default analysis of 50M words beside 5M: time and memory",
    "clicks": "click to paint, beside an empty page",
    "pages": "start-up, and the pages at every size",
    "reading": "each file format at every size",
    "workbench": "the server's side of each click, and each export, in every shape",
    "coding": "coding and gathering among 50,000 codings on two million words",
    "classroom": "thirty visitors at once",
}
"""Modules with `report(options)`, and what each prints."""


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description="With no name, prints every speed ratio.",
        epilog="reports:\n" + "\n".join(f"  {name:18}{text}" for name, text in REPORTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", help=f"a report, or of: {', '.join(RATIO_MODULES)}")
    parser.add_argument("--data", type=Path, help="a folder of corpora and segmentation sets")
    parser.add_argument("--irepair", type=Path, help="Navarro's irepair, compiled")
    parser.add_argument("--output", type=Path, help="a folder for figures")
    parser.add_argument("--quick", action="store_true", help="small inputs, to check that it runs")
    flags = parser.parse_args()
    if unknown := set(flags.names) - {*RATIO_MODULES, *REPORTS}:
        parser.error(f"there is no benchmark named {min(unknown)}")
    options = Options(flags.data, flags.irepair, flags.output, flags.quick)
    modules = [import_module(f"benchmarks.{name}") for name in flags.names or RATIO_MODULES]
    if timed_modules := [module for module in modules if hasattr(module, "ratios")]:
        header = ("Job", "Data", "Peer", "Ours", "Peer's", "Times faster", "Target", "Note")
        rows = (_row(ratio) for module in timed_modules for ratio in module.ratios(options))
        print_table("Speed", header, rows)
    for module in modules:
        if hasattr(module, "report"):
            module.report(options)


def _row(ratio: Ratio) -> tuple[str, ...]:
    factor = ratio.theirs / ratio.ours
    target = "" if ratio.target is None else f"{ratio.target:g}"
    if ratio.target is not None and factor < ratio.target:
        target += " (missed)"
    times = (duration(ratio.ours), duration(ratio.theirs))
    shown = f"{factor:,.0f}" if factor >= 100 else f"{factor:.3g}"
    return (ratio.job, ratio.data, ratio.peer, *times, shown, target, ratio.note)


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
