"""A command's results on standard output."""

import json
from argparse import Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False))


def print_table(
    name: str, table: "pd.DataFrame", flags: Namespace, brief: Sequence[str] = ()
) -> None:
    """All columns as JSON. To be read, only the `brief` ones, if any are named."""
    if flags.json:
        print_json({name: table.astype(object).where(table.notna(), None).to_dict("records")})
        return
    shown = table[[column for column in brief or table if column in table]].round(4)
    print(*shown.columns, sep="\t")
    for row in shown.itertuples(index=False):
        print(*row, sep="\t")
