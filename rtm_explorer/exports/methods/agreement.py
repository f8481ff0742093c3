"""What the methods paragraph says of agreement between coders."""

from collections import Counter
from collections.abc import Iterator

from rtm._core.wording import plural
from rtm_explorer.pipeline.agreement import Comparison, coefficient, comparisons
from rtm_explorer.pipeline.coding import CodedText

REFERENCES = {
    "Cohen 1960": "Cohen, J. (1960). A coefficient of agreement for nominal scales. Educational "
    "and Psychological Measurement, 20, 37–46.",
    "Krippendorff 2004": "Krippendorff, K. (2004). Content Analysis: An Introduction to Its "
    "Methodology, second edition. Sage.",
}


def agreement_sentences(text: CodedText) -> Iterator[str]:
    compared = comparisons(text)
    if compared:
        yield (
            "Agreement between coders was measured for each code by Cohen's kappa (Cohen 1960) "
            "and Krippendorff's alpha (Krippendorff 2004), with a unit counted as having a code "
            "if any part of it had."
        )
    for comparison in compared:
        yield from _of_pair(comparison)


def _of_pair(comparison: Comparison) -> Iterator[str]:
    by_code, pooled = comparison.table.iloc[:-1], comparison.table.iloc[-1]
    kappas = by_code["kappa"].dropna()
    spread = ""
    if len(kappas) > 1:
        low, high = map(coefficient, (kappas.min(), kappas.max()))
        spread = f"; by code, kappa ran from {low} to {high}"
    yield (
        f"For {' and '.join(comparison.names)}, over {comparison.basis}, kappa was "
        f"{coefficient(pooled['kappa'])} and alpha {coefficient(pooled['alpha'])}"
        f"{f' for {len(by_code):,} codes pooled' * (len(by_code) > 1)}{spread}."
    )
    verdicts = Counter(each.verdict for each in comparison.differences)
    if verdicts["kept"] or verdicts["removed"]:
        yield (
            f"Of their {plural(verdicts.total(), 'disagreement')}, {verdicts['kept']:,} were then "
            f"settled by keeping the code and {verdicts['removed']:,} by removing it; the figures "
            "are from before that."
        ).replace(", 1 were", ", 1 was")
