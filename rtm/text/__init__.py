"""From documents to a corpus: tokens, breaks, stop words, stems, cuts and passages.

The public names are listed in `__init__.pyi` and load on first use, as the tokeniser needs numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
