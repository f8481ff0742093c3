from .matching import Matching as Matching
from .matching import TopicWords as TopicWords
from .matching import match_topics as match_topics
from .quality import coherence as coherence
from .quality import diversity as diversity
from .quality import npmi as npmi
