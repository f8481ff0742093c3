"""scikit-learn's conventions for models, with no need for scikit-learn."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from rtm._core import memo, notebook
from rtm._core.arrays import Floats
from rtm.errors import InputError, NotFittedError
from rtm.progress import Progress, silent
from rtm.settings import Settings


class Estimator(ABC):
    """A model that `clone`, `Pipeline` and `GridSearchCV` can work with.

    Unlike scikit-learn's own, it refuses a bad parameter at once, and not only in `fit`.
    """

    @abstractmethod
    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Every argument of the constructor, defaults included."""

    def set_params(self, **params: Any) -> Self:
        """Change parameters. That discards any fit, which they would no longer describe."""
        before = self.get_params()
        if unknown := params.keys() - before.keys():
            raise InputError(f"There is no setting named {min(unknown)}.")
        changed = type(self)(**(before | params))
        if changed.get_params() != before:
            self._forget_fit()
            vars(self).update(vars(changed))
        return self

    def __sklearn_clone__(self) -> Self:
        return type(self)(**self.get_params())

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this."""
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags() if hasattr(self, "transform") else None,
            input_tags=InputTags(two_d_array=False, string=True),
        )

    def _forget_fit(self) -> None:
        """Drop what was learned or cached, but not what scikit-learn keeps on a model it runs."""
        memo.forget(self)
        for name in list(vars(self)):
            if name.endswith("_") or hasattr(type(self), name):
                delattr(self, name)


class TextModel(Estimator):
    """An estimator that learns from text, and gives each document a share of each of its parts.

    Its parameters are the fields of its `settings`. What `fit` learns has a name that ends in "_".
    """

    settings: Settings
    n_iter_: int

    @abstractmethod
    def fit(self, X: Any, y: Any = None, *, progress: Progress = silent) -> Self:
        """`y` is ignored: a pipeline passes it to every step."""

    @abstractmethod
    def transform(self, X: Any) -> Floats:
        """A row of shares for each document."""

    @abstractmethod
    def score(self, X: Any, y: Any = None) -> float:
        """The log probability of new text, per word. Higher is better."""

    def fit_transform(self, X: Any, y: Any = None, **options: Any) -> Floats:
        """`fit(X).transform(X)`, with the text prepared only once."""
        data = self._prepared(X)
        return self.fit(data, y, **options).transform(data)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return dict(self.settings)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Names for the columns of `transform`, such as "lda0"."""
        prefix = type(self).__name__.lower()
        return np.array([f"{prefix}{column}" for column in range(self._n_columns())], object)

    @property
    def is_fitted(self) -> bool:
        return "n_iter_" in vars(self)

    def require_fitted(self) -> None:
        if not self.is_fitted:
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")

    def __sklearn_is_fitted__(self) -> bool:
        return self.is_fitted

    def __repr__(self) -> str:
        chosen = self.settings.model_dump(exclude_defaults=True)
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in chosen.items())})"

    def _repr_html_(self) -> str:
        if self.is_fitted:
            return self._fitted_html()
        rows = list(self.get_params().items())
        return notebook.table(f"{self!r}, not fitted", ("Setting", "Value"), rows)

    @abstractmethod
    def _prepared(self, X: Any) -> Any:
        """What `fit` trains on, from anything that it takes."""

    @abstractmethod
    def _n_columns(self) -> int: ...

    @abstractmethod
    def _fitted_html(self) -> str: ...

    if not TYPE_CHECKING:  # A type checker would otherwise accept any attribute.

        def __getattr__(self, name: str) -> Any:
            """Settings read as attributes, and whatever needs a fit says so."""
            if name in (settings := dict(vars(self).get("settings", ()))):
                return settings[name]
            if name in self.__dataclass_fields__ or hasattr(type(self), name):
                self.require_fitted()
            return object.__getattribute__(self, name)

        def __setattr__(self, name: str, value: Any) -> None:
            if name in dict(vars(self).get("settings", ())):
                self.set_params(**{name: value})
            else:
                object.__setattr__(self, name, value)
