"""Questions put to a corpus or a topic model: DataFrames, and plotly figures from `plot_…`.

Topics count from 0. `names` replaces their automatic names, as a list or as `{topic: name}`, and
`topics` chooses some of them. The public names are listed in `__init__.pyi` and load on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
