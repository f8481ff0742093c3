"""What people say to keep talking. The lists are model-written.

A word that can also name a subject is listed only inside its phrase ("kind of"), or as a reply,
which is filler only where its clause says nothing else: "Right." but not "the right to vote".
"""

from typing import NamedTuple


class Filler(NamedTuple):
    """Each is a list between commas."""

    anywhere: str
    replies: str = ""


FILLER = {
    "en": Filler(
        """gonna, wanna, gotta, kinda, sorta, dunno, lemme, gimme, y'know, y'all, cos, cuz, 'em,
        yep, yup, yea, nope, nah, huh, hm, mmm, hmmm, umm, uhm, uhh, ahh, eh, ha, aha, ooh, oops,
        wow, gosh, hey, hi, hello, bye, goodbye, alright, 'kay, thank, thanks, please, sorry,
        get, gets, got, gotten, getting, go, goes, going, gone, went, think, know, knew, guess,
        suppose, reckon, say, says, said, saying, want, wanted, like, let, actually, basically,
        obviously, literally, honestly, probably, definitely, absolutely, exactly, certainly,
        totally, essentially, anyways, stuff, thing, things, lot, lots, guys,
        i mean, you mean, i thought, i see, you see, let's see, kind of, kinds of, sort of,
        sorts of, a bit, little bit, a little, a couple, as well, very well, well i, well we,
        well you, well it, well that, well if, well yeah, yeah well, oh well, okay well, all right,
        right now, of course, in fact, in terms of, pretty much, pretty good, for sure, not sure,
        i'm sure, make sure, excuse me, good morning, good afternoon, good evening,
        well there, well this, well they, well what, well maybe, well no, well yes, well uh,
        well um, cause i, cause we, cause you, cause it's, cause they, th, wh, w, y,
        inaudible, unintelligible, indistinct, crosstalk, laughs, chuckles, sighs, coughs""",
        """well, right, sure, good, great, fine, cool, nice, true, correct, perfect, lovely,
        brilliant, excellent, interesting, look, see, listen, wait, mean, laughter, pause""",
    ),
    "de": Filler(
        """äh, ähm, öh, hm, hmm, mhm, naja, nee, ne, nö, jo, tja, okay, ok, halt, quasi, sozusagen,
        irgendwie, eigentlich, einfach, bisschen, danke, bitte, hallo, tschüss, glaube ich,
        ich glaube, ich denke, weißt du, sag ich mal, vielen dank, unverständlich, lacht""",
        "genau, gut, klar, richtig, stimmt, super, prima",
    ),
    "es": Filler(
        """eh, ehm, em, mm, mmm, ah, ajá, pues, o sea, digamos, sabes, la verdad, en plan,
        creo que, gracias, por favor, hola, adiós, básicamente, cosa, cosas, okay, ok,
        inaudible""",
        "bueno, vale, claro, venga, mira, oye, exacto, verdad, hombre, risas",
    ),
    "fr": Filler(
        """euh, heu, hum, ben, bah, hein, ouais, oui, ok, voilà, du coup, en fait, tu vois,
        vous voyez, tu sais, je pense, je crois, je veux dire, d'accord, merci, bonjour, truc,
        trucs, chose, choses, vraiment, effectivement, justement, inaudible""",
        "bon, genre, exactement, super, rires",
    ),
    "it": Filler(
        """eh, ehm, mm, mah, beh, boh, cioè, insomma, praticamente, diciamo, vabbè, va bene, ok,
        okay, grazie, ciao, buongiorno, per favore, penso che, credo che, cose, roba""",
        "tipo, esatto, certo, guarda, senti, prego",
    ),
    "ja": Filler(
        """えー, えーと, えっと, ええと, ええ, あのー, あのう, そのー, うーん, うん, はい, まあ,
        なんか, やっぱり, やっぱ, ちょっと, なるほど, ありがとう, ありがとうございます, すみません,
        思う, 思います, 思って, みたいな, 感じで"""
    ),
    "nl": Filler(
        """eh, ehm, uh, uhm, hm, hè, nou, ja, oké, ok, zeg maar, weet je, ik denk, denk ik,
        ik bedoel, dank je, dank u, bedankt, hallo, echt, even, dingen, onverstaanbaar""",
        "goed, precies, klopt, prima, kijk",
    ),
    "pt": Filler(
        """eh, ah, hum, ahn, aham, né, tá, pá, aí, daí, ok, tipo assim, quer dizer, acho que,
        eu acho, obrigado, obrigada, por favor, olá, coisa, coisas, basicamente, inaudível""",
        "bom, tipo, sabe, certo, claro, olha, exato, entendeu, pronto, risos",
    ),
    "ru": Filler(
        """э, ээ, эм, мм, ага, угу, ой, типа, как бы, в общем, в принципе, на самом деле,
        так сказать, я думаю, мне кажется, наверное, спасибо, пожалуйста, здравствуйте,
        неразборчиво""",
        "короче, значит, ладно, хорошо, знаете, знаешь, понимаете, слушай, смотрите, точно",
    ),
    "zh": Filler(
        """嗯, 呃, 额, 哦, 对对, 就是说, 怎么说, 我觉得, 我覺得, 你知道, 其实, 其實, 反正, 基本上,
        谢谢, 謝謝, 你好, 好的"""
    ),
}
