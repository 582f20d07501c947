"""A password or key in a language other than English or Chinese: "Das Passwort ist X", "Пароль: X", パスワードはX.

We don't know these languages' ordinary words, so a value must hold a digit or a sign, be scrambled, or be quoted.
"""

import re
from collections.abc import Iterator

from keepline.guard.labels import Label
from keepline.guard.patterns import Finding, sentence_after, trimmed
from keepline.guard.values import could_be_key, could_be_password, is_chosen_word, is_hex, resembles_password
from keepline.text.patterns import lazy

_REACH = 120


def find_in_other_languages(text: str) -> Iterator[Finding]:
    lowered = text.lower()
    for word in _WORD().finditer(text) if any(stem in lowered for stem in _STEMS) else ():
        label = Label("password" if word["password"] else "key", word[0], *word.span())
        if (given := _GIVEN().match(text, label.end)) and _is_given(given, label):
            yield label.finding(given.start("value"), trimmed(given["value"]))
        if label.sense == "key":
            continue
        clause = sentence_after(text, label.end, _REACH)
        for lead in _LEAD().finditer(text, label.end, label.end + len(clause) + 1):
            if _is_password(value := trimmed(lead["value"]), word[0]) and resembles_password(value):
                yield label.finding(lead.start("value"), value)


def _is_given(given: re.Match[str], label: Label) -> bool:
    value = trimmed(given["value"])
    if label.sense == "key":  # the same words name the key of a cache or a table, which may be a digest
        return value.isascii() and could_be_key(value) and not is_hex(value)
    if not given["tie"]:
        return _is_password(value, label.word) and resembles_password(value)
    # Latin letters that end a sentence in another script stand out as if they were quoted.
    stands_out = label.word[0] > "\u024f" and value.islower() and bool(_END().match(given.string, given.end()))
    return _is_password(value, label.word, quoted=bool(given["quote"]) or (stands_out and len(value) >= 10))


def _is_password(value: str, word: str, *, quoted: bool = False) -> bool:
    if _COMPOUND().fullmatch(value) or not (value.isascii() or any(map(str.isdigit, value))):
        return False
    if word.lower() == "clave":  # also a key of any other sort
        return resembles_password(value)
    is_word = value.isalpha() and value[1:].islower()
    return (not is_word and could_be_password(value)) or (quoted and is_chosen_word(value))


_PASSWORDS = (
    *("passwort", "kennwort", "wachtwoord", "lösenord", "lösenordet", "mot de passe", "mdp", "clave", "senha"),
    *("contraseña", "contrasen\u0303a", "contrasena", "palavra-passe", "hasło", "haslo", "heslo", "şifre", "şifresi"),
    *("parola", "mật khẩu", "kata sandi", "пароль", "пароля", "паролем"),
    *("パスワード", "ﾊﾟｽﾜｰﾄﾞ", "パスコード", "暗証番号", "비밀번호", "패스워드", "암호"),
)
_KEYS = (
    "schlüssel",
    "clé api",
    "clé d'api",
    "clé secrète",
    "jeton",
    "chave",
    "токен",
    "ключ",
    "キー",
    "トークン",
    "토큰",
)
_STEMS = _PASSWORDS + _KEYS
_WORD = lazy(rf"(?:(?P<password>{'|'.join(_PASSWORDS)})|{'|'.join(_KEYS)})(?![a-z_])", re.IGNORECASE)
_END = lazy(r"[ ]?(?:です|입니다|[。\n]|$)")
_COMPOUND = lazy(r"(?:\d+|[A-Z\d]+)(?:-[^\W\dA-Z]{4,})+", 0)  # 12-stellig, 2FA-geschützt
_IS = r"(?:\ (?:ist|lautet|war|es|era|est|é|è|is|är|to|je|là|adalah|это)(?=[\s:])|\ ?[はが는은가이을를])"
_THEN = r"(?:\ (?:jetzt|nun|ahora|agora|maintenant|désormais|теперь|сейчас))?"
_VALUE = r"""[\s、]{0,8}(?:\*\*\ ?)?(?P<quote>["'`“„«「『]\ ?)?(?P<value>[!#-&(-_a-~\u00c0-\u052f]{5,200})"""
_TIE = rf"(?:(?P<tie>{_IS}{_THEN}\ ?:?|\ ?(?:[:=]|[-–—]\ ))|\ )"  # Russian needs no word for "is"
_GIVEN = lazy(rf"(?:\*\*)?{_THEN}{_TIE}{_VALUE}", re.VERBOSE | re.IGNORECASE)
# Further on in the sentence, as in "Das Passwort für die Datenbank lautet X".
_LEAD = lazy(rf"(?:{_IS}|[:=—–]|\ (?:auf|zu|a|en|para|на)(?=\ )){_THEN}{_VALUE}", re.VERBOSE | re.IGNORECASE)
