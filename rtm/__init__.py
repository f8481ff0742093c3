"""Reading text, Re-Pair, and the topic models built on its grammar.

The public names are listed in `__init__.pyi` and load on first use, so a command pays only for
the parts that it runs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
