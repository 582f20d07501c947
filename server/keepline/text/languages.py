"""European languages besides English: which one a text is in, its filler words, and its stems.

Libraries know the fillers and the stems. The few clues here tell whether a text is worth loading them for.
"""

from functools import cache, lru_cache

from keepline.text import stopwords
from keepline.text.patterns import words

RUSSIAN = "russian"  # its script gives it away, so it needs no clues

# For each: fillers that neither English nor code has; fillers that they may have, so that it takes two; and spellings.
_CLUES = {
    "german": (
        "aber alle als auch auf aus bei beim bitte das dass dem der durch ein eine einem einen einer gibt haben heute"
        " ich ihr immer ist kann kannst kein keine mal mein meine mich mir muss nach nicht nie noch nur oder sich sie"
        " schon sind soll und uns unser unsere vom vor wann warum welche welchen welcher wem wen wenn werden wie wir"
        " wird wofür womit worden worum wozu wurde wurden zu zum zur",
        "bin den des die du es hat im man mit um von war wer wo",
        "ä ö ü ß ungen keit erung llung hnung ndung rtung ltung",
    ),
    "french": (
        "avant avec cette chaque dans déjà elle je jamais les leur mais notre nous peux pourquoi quand que quel quelle"
        " qui sont toujours tous une votre vous",
        "au aux ce de des du en est et il la le ma mon ne nos ou par pas pour sans se sur tu un c' d' j' l' n' qu'",
        "à â ç è é ê î ô ù û œ eaux",
    ),
    "spanish": (
        "antes cada como cual cuando desde donde esta este esto hola nuestro nunca pero por puedes que quiero siempre"
        " sobre tiene una",
        "al con de del el en es hay la las lo los mi para se sin su un y",
        "á í ñ ó ú ¿ ¡ acion ciones",
    ),
    "portuguese": (
        "antes ao cada como isso nao nosso nossa nunca onde pela pelo pode por qual quando que quero sempre"
        " seu sobre sua uma voce é",
        "com da das de dos e em eu na nas nos o os ou para se sem tem um",
        "á â ã ç ê í ó ô õ ú acao acoes",
    ),
    "italian": (
        "alla anche che degli dei della delle nel nella ogni perché questo questa sempre sono sul sulla una è",
        "al con da del di e gli il la le lo non si un",
        "à ì ò ù azion",
    ),
    "dutch": (
        "aan altijd bij deze een geen het hoe ik maar moet naar niet nooit onze ook voor waar wij worden wordt zijn",
        "dat de die en je met op te van wat",
        "lijk heid",
    ),
}
# English fillers that the others spell the same, and that therefore say nothing.
_ALSO_ELSEWHERE = words("a also am an as come do had has he her i in is me no of on over per so was we will")
# The library's lists have these too, but a note may well be about them.
_NO_FILLERS = words(
    "weg nom nommé point état valeur personne personnes pièce sujet force droite nouveau nouveaux voie parole"
    " cuenta estado estados valor tiempo trabajo modo fin largo empleo uso lugar parte ejemplo nuevo nueva nuevos"
    " nuevas nome tipo tempo caminho horas trabalho fim inicio iniciar novo pessoas ligado desligado corrente direita"
    " имя время времени день год года году лет люди человек жизнь начала процентов занят занята занято заняты"
)
# Conjunctions, pronouns, modal verbs and adverbs that they lack.
_MORE_FILLERS = {
    "german": """
        allerdings außerdem bereits bevor dabei dafür dagegen danach darf davon dennoch deswegen dürfen ebenfalls
        ebenso entweder hätte hätten irgendwann irgendwie irgendwo jedoch jemand konnte leider manchmal mehrere
        meistens müsste natürlich niemand obwohl seit sobald sogar solange sowohl trotz trotzdem überhaupt viele wäre
        wären weder wegen ziemlich
    """,
    "french": """
        afin ainsi allons assez beaucoup celle celui cependant chacun combien devons doivent enfin ensuite laquelle
        lequel lorsque néanmoins parfois peuvent plutôt pourrais pourrait pourtant pouvons presque puisque quelque
        quelques quoique rien sinon souvent surtout toute toutefois voulons
    """,
    "spanish": "alguien allí cualquiera debemos debería demasiado quizá quizás",
    "portuguese": """
        ainda além algo alguém algum alguma aliás apenas assim bastante contudo devemos deveria embora entretanto nada
        ninguém outros podem podemos poderia pois porém portanto quase talvez todavia vários
    """,
    "russian": """
        видимо вместо вообще вроде иначе кто-то либо любой наверное некоторые нигде никто ничто откуда поэтому притом
        причем причём сюда что-то
    """,
}


def detect(text: str) -> tuple[str, ...]:
    """The likeliest languages in Latin script, since close ones often tie. None for English, or with no clue."""
    lower = text.lower()
    by_word, by_spelling = _clues(text.isascii())
    present = by_word.keys() & lower.replace("’", "'").replace("'", "' ").split()
    found = [by_word[word] for word in present - acronyms_in(text)] if present else []
    found += map(by_spelling.__getitem__, filter(lower.__contains__, by_spelling))
    if not found:
        return ()
    scores: dict[str, float] = {}
    for clue in found:
        for language, weight in clue.items():
            scores[language] = scores.get(language, 0.0) + weight
    best = max(scores.values())
    if best < 1 or best <= len(_english_in(lower)):
        return ()
    return tuple(language for language, score in scores.items() if score == best)


def among(names: frozenset[str]) -> tuple[str, ...]:
    return tuple(language for language in _CLUES if language in names)


def is_english(text: str) -> bool:
    """Whether it has a filler that only English has."""
    return bool(_english_in(text.lower()))


@cache
def fillers(language: str) -> frozenset[str]:
    """In lower case, with their accents."""
    from stop_words import get_stop_words

    sure, shared, _ = _CLUES.get(language, ("", "", ""))
    return frozenset(get_stop_words(language)) - _NO_FILLERS | words(
        f"{sure} {shared} {_MORE_FILLERS.get(language, '')}"
    )


@lru_cache(maxsize=4096)
def stem(word: str, language: str) -> str:
    """Of a word in lower case, with its accents."""
    import snowballstemmer

    if language == "portuguese" and word.endswith(("ões", "ns")):  # Snowball parts these from their singulars
        word = word[:-3] + "ão" if word.endswith("ões") else word[:-2] + "m"
    stemmer = snowballstemmer.stemmer(language)  # it holds state, so no two threads may share one
    stemmed = str(stemmer.stemWord(word))
    # It takes the end of коммит for a verb's, but not that of коммита. A second pass brings the two together.
    return str(stemmer.stemWord(stemmed)) if language == RUSSIAN and len(stemmed) > 4 else stemmed


def acronyms_in(text: str) -> set[str]:
    """In lower case, the words that stand in capitals among others that don't, as `DER` and `MIT` do."""
    return set() if text.isupper() else {word.lower() for word in filter(str.isupper, text.split()) if len(word) > 1}


def is_cyrillic(word: str) -> bool:
    return "\u0400" <= word[:1] <= "\u04ff"


def with_russian(spoken: tuple[str, ...], text: str) -> tuple[str, ...]:
    """In UTF-8 most Cyrillic letters start with D0, and nothing else does."""
    return spoken if text.isascii() or b"\xd0" not in text.encode(errors="replace") else (*spoken, RUSSIAN)


def _english_in(lower: str) -> frozenset[str]:
    return stopwords.ENGLISH.intersection(lower.split()) - _ALSO_ELSEWHERE


@cache
def _clues(ascii_only: bool) -> tuple[dict[str, dict[str, float]], dict[str, dict[str, float]]]:
    """What each word and each spelling counts for, by language."""
    by_word: dict[str, dict[str, float]] = {}
    by_spelling: dict[str, dict[str, float]] = {}
    for language, (sure, shared, spellings) in _CLUES.items():
        for table, clues, weight in ((by_word, sure, 1.0), (by_word, shared, 0.5), (by_spelling, spellings, 1.0)):
            for clue in clues.split():
                if clue.isascii() or not ascii_only:
                    table.setdefault(clue, {})[language] = weight
    return by_word, by_spelling
