"""How much one reading takes in. Sizes are checked before anything is unpacked."""

from dataclasses import dataclass

from rtm.errors import InputError

MAX_BYTES = 500_000_000
"""The size of all files together, both as given and unpacked. Word and Excel files are zips too."""
MAX_FILES = 300_000
MAX_NESTING = 3
"""The depth of archives within archives."""
MAX_ROWS = 2_000_000
"""The rows of one table, and the documents in all."""
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000
MAX_LINES = 20_000_000
"""The lines of a table's file, where one row may take many."""


@dataclass
class Allowance:
    """What is left of the limits."""

    n_bytes: int
    n_files: int

    @classmethod
    def full(cls) -> "Allowance":
        return cls(MAX_BYTES, MAX_FILES)

    def spend(self, n_bytes: int, n_files: int = 0) -> None:
        """Take both amounts, or neither."""
        if n_bytes > self.n_bytes:
            raise InputError(
                f"Too large: the limit is {MAX_BYTES / 1e6:,g} MB in all, once unpacked."
            )
        if n_files > self.n_files:
            raise InputError(f"Too many files: the limit is {MAX_FILES:,} in all.")
        self.n_bytes -= n_bytes
        self.n_files -= n_files


def check_rows(n_rows: int) -> None:
    if n_rows > MAX_ROWS:
        raise InputError(f"Too many rows or documents: the limit is {MAX_ROWS:,}.")


def check_before_parsing(text: str, separators: str) -> None:
    """Counting is quick, and bounds the objects that parsing would build."""
    if len(text) > MAX_LINES and text.count("\n") > MAX_LINES:
        raise InputError(f"Too many lines: the limit is {MAX_LINES:,} in one table.")
    if len(text) > MAX_CELLS:
        check_cells(sum(map(text.count, separators)))


def check_table(n_rows: int, n_columns: int) -> None:
    check_rows(n_rows)
    if n_columns > MAX_COLUMNS:
        raise InputError(f"Too many columns: the limit is {MAX_COLUMNS:,}.")
    check_cells(n_rows * n_columns)


def check_cells(n_cells: int) -> None:
    if n_cells > MAX_CELLS:
        raise InputError(f"Too many cells: the limit is {MAX_CELLS:,} in one table.")
