"""Topic models: LDA, and the Repair Topic Model on a grammar's parse trees."""

from rtm.topics.lda import LDA
from rtm.topics.model import TopicModel
from rtm.topics.phrases import Phrase
from rtm.topics.repair_model import RTM
from rtm.topics.settings import LDASettings, RTMSettings
from rtm.topics.summary import TopicSummary

__all__ = ["LDA", "RTM", "LDASettings", "Phrase", "RTMSettings", "TopicModel", "TopicSummary"]
