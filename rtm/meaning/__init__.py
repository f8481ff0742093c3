"""Sentence encoders: texts in, vectors out, so that texts of like meaning lie close together.

Everywhere, `meaning` is True for the model that suits the text's language, a model's name on the
Hugging Face hub, or a folder. ONNX Runtime and the hub's client load only when they are needed.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
