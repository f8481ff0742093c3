"""Re-Pair (Larsson and Moffat 2000; section 2 of the RTM paper) and the grammar that it builds."""

from rtm.grammar.learn import GrammarSettings, default_min_count, repair
from rtm.grammar.model import Grammar

__all__ = ["Grammar", "GrammarSettings", "default_min_count", "repair"]
