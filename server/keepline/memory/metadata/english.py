"""Rewords an English sentence as a headline or a summary. An order becomes a noun phrase."""

import re

from keepline.guard.patterns import lazy, words
from keepline.memory.metadata.vocabulary import AMBIGUOUS_TOOLS, FINITE_VERBS, FUNCTION_WORDS, TOOLS, VERBS


def title_of(sentence: str, width: int) -> str:
    """In the manner of a headline: "The staging db is on port 5433" becomes "Staging db on port 5433"."""
    phrase = _as_noun_phrase(sentence) or _WE_USE().sub("", sentence)
    phrase = _COPULA().sub(r"\g<subject> ", _ARTICLE().sub("", _USE_OF().sub("", phrase)))
    return _capitalised(_shortened(phrase, width), sentence)


def summary_of(sentence: str, width: int) -> str:
    phrase = _as_noun_phrase(sentence) or _LEADING_ARTICLE().sub("", sentence)
    return _capitalised(_shortened(_LATER_ORDER().sub(_reworded_clause, phrase), width), sentence)


def _as_noun_phrase(sentence: str) -> str | None:
    """None if the sentence gives no order."""
    if (opening := _CONDITION().match(sentence)) and (order := _as_noun_phrase(sentence[opening.end() :])):
        return f"{order} {opening['condition'][0].lower()}{opening['condition'][1:]}"
    if liking := _LIKING().match(sentence):
        return f"Preference for {sentence[liking.end() :]}"
    manner = _MANNER().match(sentence)
    clause = sentence[manner.end() :] if manner else sentence
    verb, _, rest = clause.partition(" ")
    verb = verb.lower()
    if not rest:
        return None
    if manner and manner["negative"]:
        is_verb = verb in VERBS or not (manner["negative"].lower() == "avoid" or verb.endswith("ing"))
        if verb in ("use", "using"):
            return f"No {_LEADING_ARTICLE().sub('', rest).removeprefix('a ')}"
        return f"No {_gerund(verb)} {rest}" if is_verb else f"No {_LEADING_ARTICLE().sub('', clause)}"
    if verb.removeprefix("re-") not in VERBS or (not manner and _starts_with_subject(verb, rest)):
        return clause if manner else None
    if verb in ("prefer", "use"):
        return f"{'Preference for' if verb == 'prefer' else 'Use of'} {rest}"
    return f"{_gerund(verb).capitalize()} {_SECOND_VERB().sub(_second_gerund, rest)}"


def _starts_with_subject(first: str, rest: str) -> bool:
    """Whether the first word was a noun after all, as in "Build fails on ARM" or "Test data lives in S3"."""
    following = rest.lower().split()
    for place, word in enumerate(following[:4]):
        if word in FINITE_VERBS or word.endswith(":"):
            return True
        if (
            first in _ALSO_NOUNS
            and place
            and following[place - 1].endswith("s")
            and (word in VERBS or word[-2:] == "ed")
        ):
            return True  # "Commit messages follow…", "Type hints required…"
        if word in FUNCTION_WORDS or word.endswith(","):
            return word == "of" and place < 2
    return (
        first in _ALSO_NOUNS and len(following) <= 2 and not _ADVERB().fullmatch(following[-1])
    )  # "Release checklist"


def _gerund(verb: str) -> str:
    if verb in _DOUBLING:
        return f"{verb}{verb[-1]}ing"
    return f"{verb[:-1]}ing" if verb.endswith("e") and not verb.endswith("ee") and len(verb) > 2 else f"{verb}ing"


def _second_gerund(match: re.Match[str]) -> str:
    return f"{match['joint']}{_gerund(match['verb'])} " if match["verb"] in VERBS else match[0]


def _reworded_clause(match: re.Match[str]) -> str:
    phrase = _as_noun_phrase(match["clause"])
    return f"{match['joint']}{phrase[0].lower()}{phrase[1:]}" if phrase and " " in match["clause"] else match[0]


def _shortened(phrase: str, width: int) -> str:
    """Whole if it nearly fits. Else cut where a clause ends, or failing that after a word that carries meaning."""
    limit = width * 3 // 2
    if len(phrase) <= width * 5 // 4:
        return phrase
    for boundary in (_CLAUSE_END, _PHRASE_END):
        ends = [match.start() for match in boundary().finditer(phrase) if width // 2 <= match.start() <= limit]
        if ends and (boundary is _CLAUSE_END or len(phrase) > limit):
            return phrase[: ends[-1]]
    if len(phrase) <= limit:
        return phrase
    kept = phrase[: limit + 1].split(" ")[:-1] or [phrase[:limit]]
    while len(kept) > 1 and (kept[-1].lower() in FUNCTION_WORDS or kept[-1].endswith("ally")):
        kept.pop()
    return " ".join(kept).rstrip(",;:")


def _capitalised(phrase: str, sentence: str) -> str:
    """Tools and identifiers keep their spelling."""
    first = phrase.partition(" ")[0].rstrip(",:")
    is_name = first in TOOLS and (first not in AMBIGUOUS_TOOLS or sentence.startswith(first))
    return phrase if is_name or not (first.isalpha() and first.islower()) else phrase[0].upper() + phrase[1:]


_ALSO_NOUNS = words(
    """access backup build change commit deploy download export import load lock log merge record release report return
    review sync tag test type update upgrade upload view"""
)
_ADVERB = lazy(r"often|first|last|\w+ly")
_DOUBLING = words(
    "commit drop format get let log omit pin put refer reset run set ship skip split stop submit tag wrap"
)
_MANNER = lazy(
    r"(?i)(?:(?:you|we) (?:must|should|need to|have to|shall)(?: always)? |(?:make|be) sure (?:to |that |you )?"
    r"|ensure (?:that )?|(?:you |we )?always |please |only (?=use|run)|just (?=use|run)|let's |try to |first,? "
    r"|(?:you |we )?(?P<negative>never|don['’]?t|do not(?! track)|(?:must|should) not|shouldn't|mustn't|avoid"
    r"|(?<=must )not|(?<=should )not|stop(?= \w+ing)) (?:ever )?)+"
)
_CONDITION = lazy(r"(?i)(?P<condition>(?:when|whenever|before|after|if|for|in|on|to|while|next time) [^,]{2,80}), ")
_SECOND_VERB = lazy(
    r"(?P<joint>(?:,? and then| and|,? then|, and) )(?P<verb>[a-z]+) (?=the |it |a |them |[a-z]+ [a-z-])"
)
_LATER_ORDER = lazy(r"(?P<joint>[;:] | [-–—] |, so |, (?=(?:do not|don't|please|always|never) \w+ ))(?P<clause>[^;]+)")
_LIKING = lazy(r"(?i)(?:i|we|(?:the )?(?:user|team)) (?:prefers?|likes?) (?!to |it )")
_WE_USE = lazy(r"(?i)^(?:we|i) (?:use|are using|have) ")
_USE_OF = lazy(r"^Use of (?=\S+ )")
_LEADING_ARTICLE = lazy(r"(?i)^(?:the|our) (?=\S)")
_ARTICLE = lazy(r"(?:^(?:The|An?|Our|our)|(?<!\S)the) (?=\S)")
_COPULA = lazy(
    r"^(?P<subject>(?:(?!\b(?:[Ii]t|that|which|when|if|and|until|unless|because)\b)[^,;:]){2,80}?)"
    r" (?:is|are|lives?) (?=(?:on|in|at|under|behind|[a-z]{3,}ed|kept|built) )"
)
_CLAUSE_END = lazy(r"[,;] | [-–—] | \(| (?:because|so|but|which|since|otherwise|unless) ")
_PHRASE_END = lazy(r": | (?:and|or|when|if|before|after|with|without|for|from|in|on|to|that|by|at|via|until|instead) ")
