"""Every constant that was fitted to data, as `python -m benchmarks segment_fit` wrote it."""

import json
from pathlib import Path
from typing import Any

PATH = Path(__file__).with_name("fitted.json")
FITTED: dict[str, Any] = json.loads(PATH.read_text("utf-8"))
