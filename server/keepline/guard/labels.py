"""Credentials known only by a word nearby, such as "password", `api_key` or 密钥.

The closer the word binds to a value, the less the value has to look like a secret.
"""

import re
from collections.abc import Iterator

from keepline.guard.patterns import Finding, lazy, sentence_after, sentence_before
from keepline.guard.shapes import is_public
from keepline.guard.values import could_be_key, could_be_password, is_chosen_word, is_hex, resembles_password
from keepline.wording import Phrase

_PASSWORD = Phrase("a password", "密码")
_KEY = Phrase("a key or token", "密钥或令牌")
_KINDS = {"password": _PASSWORD, "login": _PASSWORD, "pin": Phrase("a PIN or recovery code", "PIN 或恢复码")}
_REACH = 90


def find_labelled(text: str) -> Iterator[Finding]:
    for label in _LABEL().finditer(text):
        if _is_whole_word(text, label) and (span := _given_value(text, label) or _nearby_value(text, label)):
            yield Finding(_KINDS.get(label.lastgroup or "", _KEY), *span)


def _is_whole_word(text: str, label: re.Match[str]) -> bool:
    """`apiKey` and `PGPASSWORD` count; "monkey" and "tokenizer" don't."""
    word, before, after = label[0], text[label.start() - 1 : label.start()], text[label.end() : label.end() + 1]
    if not word.isascii():
        return True
    if after.islower() or (after.isupper() and word.isupper()):
        return False
    return len(word) > 4 or not (before.isascii() and before.isalpha()) or (before.islower() and word[0].isupper())


def _given_value(text: str, label: re.Match[str]) -> tuple[int, int] | None:
    """The value in `password: X`, "the password for staging is X" or 密码改成了X."""
    given = _GIVEN().match(text, label.end())
    if not given:
        return None
    quoted = given["quoted"] is not None
    value = given["quoted"] if quoted else _trimmed(given["bare"])
    start = given.start("quoted" if quoted else "bare")
    bound = bool(given["sign"] or given["verb"])
    match label.lastgroup:
        case "password":
            found = _is_given_password(text, label, given, value)
        case "pin":
            found = bool(_CODE().fullmatch(value)) and (bound or label[0].isupper() or not label[0].isascii())
        case "secret":
            found = _is_key(text, label, value) or (bound and not given["scope"] and resembles_password(value))
        case "key":
            found = bound and not given["scope"] and _is_key(text, label, value)
        case _:
            found = False
    return (start, start + len(value)) if found else None


def _is_given_password(text: str, label: re.Match[str], given: re.Match[str], value: str) -> bool:
    quoted, bound = given["quoted"] is not None, bool(given["sign"] or given["verb"])
    if " " in value:
        return bound and value.count(" ") >= 2 and value.islower() and is_chosen_word(value)
    if label[0] == "pass" and not given["sign"]:
        return resembles_password(value)  # mostly the verb
    if not (bound or quoted or not label[0].isascii() or _FLAG().search(sentence_before(text, label.start(), 16))):
        return resembles_password(value) or (value.isdigit() and could_be_password(value))
    if could_be_password(value):
        return True
    # A plain word is a password only where it can't be the rest of a sentence, or a variable.
    ends_clause = bool(_CLAUSE_END().match(text, given.end())) or given[0][-1] in ".,;"
    in_environment = label[0].isupper() and given[0].startswith("=") and given[0][1] != " "
    is_phrase = value.count("-") >= 2
    stands_out = quoted or in_environment or (ends_clause and (is_phrase or not label[0].isascii()))
    return bound and stands_out and is_chosen_word(value)


def _is_key(text: str, label: re.Match[str], value: str) -> bool:
    if _HARMLESS_KIND().search(text[max(label.start() - 20, 0) : label.start()]):
        return False
    return " " not in value and could_be_key(value) and not is_public(value) and not _NAMESPACED().match(value)


def _nearby_value(text: str, label: re.Match[str]) -> tuple[int, int] | None:
    """A value elsewhere in the label's sentence, or alone on the lines after it, that looks like a secret itself."""
    if _ABOUT_IT().match(text, label.end()):
        return None
    first = label.start() - len(sentence_before(text, label.start(), _REACH))
    last = label.end() + len(sentence_after(text, label.end(), _REACH))
    if below := _LINE_BELOW().match(text, last):
        last = below.end()
    for candidate in _CANDIDATE().finditer(text, first, last + 200):
        start, value = candidate.start(), _trimmed(candidate[0])
        if start >= last:
            break
        if start < label.end() and candidate.end() > label.start():
            continue
        if _resembles_secret(text, label, value) and not _is_something_else(text, start, value):
            return start, start + len(value)
    return _login_pair(text, label.end(), last) if label.lastgroup in ("login", "password") else None


def _resembles_secret(text: str, label: re.Match[str], value: str) -> bool:
    if label.lastgroup in ("password", "login") and label[0] != "pass" and resembles_password(value):
        return not is_public(value)
    if label.lastgroup == "pin" or "/" in value[:1] or "=" in value.rstrip("="):
        return False
    if is_hex(value):
        return len(value) >= 32 and _is_key(text, label, value) and (label.lastgroup != "login" or "-" not in value)
    return len(value) >= 16 and not _NAME_WITH_ID().search(value) and _is_key(text, label, value)


def _is_something_else(text: str, start: int, value: str) -> bool:
    before = sentence_before(text, start, 40)
    if _CALLED_AN_ID().search(before) or _CALLED_AN_ID_AFTER().match(text, start + len(value)):
        return True
    return is_hex(value) and len(value) == 40 and bool(_HISTORY().search(before + sentence_after(text, start, 80)))


def _login_pair(text: str, start: int, end: int) -> tuple[int, int] | None:
    """The second half of `admin / X` or `admin:X`."""
    for pair in _PAIR().finditer(text, start, end):
        value = _trimmed(pair["value"])
        if resembles_password(value) or (pair["usual"] and could_be_password(value)):
            return pair.start("value"), pair.start("value") + len(value)
    return None


def _trimmed(value: str) -> str:
    return value.rstrip(".,;:)]}>*").removesuffix("\\n")


_LABEL = lazy(
    r"""(?xi)(?=[abcklmoprst密口秘私令凭账帐登验恢助授鉴])(?:
      (?P<password>pass(?:words?|wd|phrase|code)|(?:store|key|require)pass|sshpass|pass|pwd?|psk|mnemonic|seed\ phrase
        |密码|密碼|口令|授权码|助记词)
    | (?P<secret>secret(?:[ _-]?(?:access[ _-]?)?key(?:_base)?)?s?|tokens?|credentials?|creds|bearer|pat|sk|ak
        |(?:api|app|access|account|auth|private|signing|encryption|master|licen[sc]e|subscription)[ _-]?keys?
        |_?auth(?=["']?\ ?[:=])|client-key-data|密钥|密鑰|秘钥|密匙|私钥|令牌|凭据|凭证)
    | (?P<key>key)
    | (?P<pin>pin(?:\ code|\ ?码)?|(?:recovery|backup|unlock|access)\ codes?|恢复码)
    | (?P<login>log(?:ged|s)?[ -]?in(?:to)?|sign(?:ed|s)?[ -]?in|authenticat(?:es?|ed|ing)|账号|帐号|账户|账密|登[录陆]|鉴权)
    )"""
)
_GIVEN = lazy(
    r"""(?x)
    (?:_(?:PROD|DEV|TEST|STAGING|\d))?["'`*\]]{0,3}
    (?P<scope>\ (?:for|of|on|to)(?:\ [\w./@'-]{1,40}){1,5}?(?=:\ |\ (?:is|was)\b)|\ ?[(（][^()（）\n]{1,30}[)）])?
    (?P<verb>
        (?:\ (?:is|was|are|remains|stays|becomes|has\ been|got|now|still|currently|just|(?:re)?set|changed|updated
          |rotated)\b){1,4}(?:\ to\b)? | \ to\b
      | \ ?(?:[已经现在目前统一默认都就还也被仍然]{0,4})(?:是|为|為|用|[改换设][成为置]为?|(?:重置|修改|更新)[成为])了?
    )?
    (?P<sign>[ \t]{0,8}(?::=|=>|->|→|[:=|](?![:=])|>|(?<=["']),|[-–—](?=\ )))?
    [ \t]{0,8}(?:\*\*\ ?)?
    (?:[bfr]?["'`“‘「『【](?P<quoted>[ !#-&(-_a-~]{3,200})["'`”’」』】]|(?P<bare>(?:(?!</|&\w+=|;\w[\w ]*=)[!#-&(-_a-~]){3,200}))
    """
)
_CANDIDATE = lazy(r"(?<![!#-&*+\-./0-9=?-Z^_a-z~])[!#-&*+\-./0-9=?-Z^_a-z~]{8,200}")
_PAIR = lazy(
    r"(?<![\w/.:-])(?:(?P<usual>admin|root)|[\w.@-]{2,40})`?(?: ?/ ?|:)`?(?P<value>[!#-&*+\-.0-9?-Z^_a-z~]{5,60})(?![\w/])"
)
_CODE = lazy(r"\d{4,8}|(?=.*\d)[A-Za-z0-9]{4,6}(?:-[A-Za-z0-9]{4,6}){1,7}")
_FLAG = lazy(r"(?:^|\s)--?[\w-]*$")
_CLAUSE_END = lazy(r"[，。；、）]|[ \t]{0,8}(?:\n|$)")
_LINE_BELOW = lazy(r"\s{1,8}(?:```\w{0,12}\s{1,8})?`?[!-~]{8,200}(?=[ \t]{0,8}(?:\r?\n|$))")
_NAMESPACED = lazy(r"[a-z]{2,16}[:/]")
_NAME_WITH_ID = lazy(r"^(?:[a-z]{3,16}[-_/.]){2}|\.[a-z]{2,5}(?:/|$)|^[a-z]{3,16}-[0-9a-f]{7,12}\b")
_HARMLESS_KIND = lazy(
    r"(?i)(?:public|pub|publishable|site|host|cache|primary|foreign|partition|sort|row|object|s3|idempotency|dedup\w*"
    r"|routing|project|issue|gpg|pgp|kms|page|next|continuation|cancel\w*|缓存|幂等|分页)[ _-]?$"
)
# `token_id`, `PASSWORD_FILE`, "key fingerprint": about a credential, and not the credential.
_ABOUT_IT = lazy(r"(?i)[ _-]?(?:id|name|file|path|arn|ref|hash|digest|fingerprint|version)s?(?![a-z])|的?(?:指纹|哈希)")
_CALLED_AN_ID = lazy(
    r"(?:(?i:(?<![a-z])(?:[ug]?u?ids?|identifier|hash|digest|checksum|sha-?\d*|md5|integrity|fingerprint|thumbprint|etag"
    r"|commit|revision|rev|request|trace|tenant|subscription|public key|build|image|tag|branch|version|bucket|pod|run"
    r"|serial|ticket|class|user(?:name)?|host|cluster|item|named|called|profile|role|ssid)(?![a-z]))|[a-z]I[dD]\b"
    r"|哈希|摘要|指纹|公钥|编号|单号|提交|版本|分支|校验[和值]|用户名|租户|请求)(?:\W{1,3}(?:is|was|of))?[\W_]{0,6}$"
)
_CALLED_AN_ID_AFTER = lazy(r"(?i)\W{0,2}(?:(?:is|as) the )?(?:commit|branch|class|id|这[个次]提交|提交|分支)(?![a-z])")
_HISTORY = lazy(
    r"(?i)\b(?:commit|fix|merge|revert|regress|introduc|land|bisect|cherry|broke|since|main\b)|提交|修复|引入|回滚"
)
