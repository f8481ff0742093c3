"""`streamlit run app.py`, from a checkout or from an installed package."""

import sys
from collections.abc import Sequence
from pathlib import Path

from streamlit.web.cli import main as streamlit

import rtm_explorer


def launch(flags: Sequence[str]) -> None:
    package = Path(rtm_explorer.__file__).parent
    folder = package / "site" if (package / "site").exists() else package.parent
    # Streamlit imports the script as `app`, which must not be some file in the user's folder.
    sys.path.insert(0, str(folder))
    streamlit(["run", str(folder / "app.py"), *flags], prog_name="streamlit")
