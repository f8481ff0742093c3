"""English function words. No word that could name a theme belongs here."""

_DETERMINERS = """
a an the this that these those each every either neither some any no all both few fewer many much
more most less least several such other others another own same enough
"""
_PRONOUNS = """
i me my myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves one ones oneself who whom
whose which what whoever whomever whatever whichever anyone anybody anything someone somebody
something everyone everybody everything nobody nothing none thou thee thy thine ye
"""
_PREPOSITIONS = """
about above across after against along alongside amid among amongst around as at before behind
below beneath beside besides between beyond by despite down during except for from in inside into
near of off on onto out outside over per since than through throughout till to toward towards under
underneath unlike until unto up upon versus via with within without
"""
_CONJUNCTIONS = """
and or but nor so yet if unless because although though while whilst whereas whether when whenever
where wherever why how however therefore thus hence moreover furthermore nevertheless nonetheless
otherwise accordingly consequently meanwhile lest whereby wherein whereof hereby herein hereof
hereto herewith hereafter heretofore thereby therein thereof thereto thereon thereafter thereupon
therefrom therewith therefor
"""
_AUXILIARIES = """
be am is are was were been being have has had having do does did doing done can cannot could may
might must shall should will would ought hath doth hast shalt
"""
_ADVERBS = """
not also too very just only even still already again ever never always often sometimes now then
here there once quite rather almost indeed instead perhaps maybe else elsewhere anywhere somewhere
everywhere nowhere somewhat somehow anyway really
"""
_CONTRACTIONS = """
i'm i've i'll i'd we're we've we'll we'd you're you've you'll you'd he's he'll he'd she's she'll
she'd it's it'll it'd they're they've they'll they'd that's that'll there's there'll here's what's
who's who've who'll who'd where's when's why's how's let's isn't aren't wasn't weren't haven't
hasn't hadn't don't doesn't didn't can't couldn't mustn't shan't shouldn't won't wouldn't mightn't
needn't ain't could've should've would've might've must've
"""
_NUMERALS = """
two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand
"""
# What is left of a contraction or possessive that was typed with a space before its apostrophe.
_CLITICS = "s t d ll m re ve n't"
_FILLERS = "oh ah uh um er erm hmm mm mhm yes yeah ok okay etc e.g i.e mr mrs ms"

STOP_WORDS = frozenset(
    word
    for group in (
        _DETERMINERS,
        _PRONOUNS,
        _PREPOSITIONS,
        _CONJUNCTIONS,
        _AUXILIARIES,
        _ADVERBS,
        _CONTRACTIONS,
        _NUMERALS,
        _CLITICS,
        _FILLERS,
    )
    for word in group.split()
)
