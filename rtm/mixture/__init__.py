"""The Dirichlet mixture: a model of which words occur together, and of how words repeat."""

from rtm.mixture.model import DirichletMixture, MixtureSettings

__all__ = ["DirichletMixture", "MixtureSettings"]
