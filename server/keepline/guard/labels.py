"""Credentials known only by a word nearby, such as "password", `api_key` or 密钥.

The closer the word binds to a value, the less the value has to look like a secret.
"""

import re
from collections.abc import Iterator

from keepline.guard.patterns import Finding, lazy, sentence_after, sentence_before, words
from keepline.guard.shapes import is_public
from keepline.guard.values import could_be_key, could_be_password, is_chosen_word, is_hex, is_random, resembles_password
from keepline.wording import Phrase

_PASSWORD = Phrase("a password", "密码")
_KEY = Phrase("a key or token", "密钥或令牌")
_KINDS = {"password": _PASSWORD, "login": _PASSWORD, "pin": Phrase("a PIN or recovery code", "PIN 或恢复码")}
_REACH = 90
# Words so common that only something with the look of a password counts beside them.
_LOOSE_LABELS = words(
    "root admin account connect connects connected ssh vpn username wifi wi-fi 连接 管理员 账号 帐号 账户"
)


def find_labelled(text: str) -> Iterator[Finding]:
    for label in _LABEL().finditer(text):
        if not _is_whole_word(text, label) or _HARMLESS_KIND().search(text[max(label.start() - 32, 0) : label.start()]):
            continue
        if span := _given_value(text, label) or _nearby_value(text, label):
            yield Finding(_KINDS.get(label.lastgroup or "", _KEY), *span)
    if "|" in text:
        yield from _find_in_tables(text)


def _is_whole_word(text: str, label: re.Match[str]) -> bool:
    """`apiKey` and `PGPASSWORD` count; "monkey" and "tokenizer" don't."""
    word, before, after = label[0], text[label.start() - 1 : label.start()], text[label.end() : label.end() + 1]
    if not word.isascii():
        return True
    if after.islower() or (after.isupper() and word.isupper()):
        return False
    if len(word) > 4:
        return True
    return not (before.isascii() and before.isalnum()) or (before.islower() and word.istitle() and len(word) > 2)


def _given_value(text: str, label: re.Match[str]) -> tuple[int, int] | None:
    """The value in `password: X`, "the password for staging is X" or 密码改成了X."""
    given = _GIVEN().match(text, label.end())
    if not given or (label[0].isascii() and given[0][0] in "@/."):  # user:password@host, secrets/db, token.json
        return None
    if (
        label.lastgroup == "password"
        and (given["sign"] or given["verb"])
        and (span := _spoken_phrase(text, label, given))
    ):
        return span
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
            found = _is_key(value) or (bound and not given["scope"] and resembles_password(value))
        case _ if label[0].lower() in _LOOSE_LABELS:
            found = False
        case _:
            found = bound and not given["scope"] and "=" not in value.rstrip("=") and _is_key(value)
    return (start, start + len(value)) if found else None


def _is_given_password(text: str, label: re.Match[str], given: re.Match[str], value: str) -> bool:
    quoted, bound = given["quoted"] is not None, bool(given["sign"] or given["verb"])
    if " " in value:
        return bound and value.count(" ") >= 2 and value.islower() and is_chosen_word(value)
    if label[0].lower() == "pass" and not given["sign"]:
        return resembles_password(value) and given[0][0] == " "  # mostly the verb
    if not (bound or quoted or not label[0].isascii() or _FLAG().search(sentence_before(text, label.start(), 16))):
        return resembles_password(value) or (value.isdigit() and could_be_password(value))
    if could_be_password(value):
        return True
    # A plain word is a password only where it can't be the rest of a sentence, or a variable.
    ends_clause = bool(_CLAUSE_END().match(text, given.end())) or given[0][-1] in ".,;"
    in_environment = label[0].isupper() and given[0].startswith("=") and given[0][1] != " "
    is_stated = (
        value.count("-") >= 2 or not label[0].isascii() or (given["verb"] and value.isalpha() and value.islower())
    )
    return bound and bool(quoted or in_environment or (ends_clause and is_stated)) and is_chosen_word(value)


def _spoken_phrase(text: str, label: re.Match[str], given: re.Match[str]) -> tuple[int, int] | None:
    """A passphrase of several words with no quotes around it, or an app password in groups of four letters."""
    phrase = _WORD_RUN().match(text, given.start("bare")) if given["bare"] else None
    if phrase is None:
        return None
    if _IN_FOURS().fullmatch(phrase[0]):
        return phrase.span() if is_random(phrase[0].replace(" ", "")) or is_chosen_word(phrase[0]) else None
    wordy = label[0].lower().endswith(("phrase", "mnemonic", "助记词"))
    return phrase.span() if wordy and (phrase[0].count(" ") >= 11 or is_chosen_word(phrase[0])) else None


def _is_key(value: str) -> bool:
    return " " not in value and could_be_key(value) and not is_public(value) and not _NAMESPACED().match(value)


def _nearby_value(text: str, label: re.Match[str]) -> tuple[int, int] | None:
    """A value elsewhere in the label's sentence, or right after it, that looks like a secret itself."""
    if _ABOUT_IT().match(text, label.end()):
        return None
    first = label.start() - len(sentence_before(text, label.start(), _REACH))
    last = label.end() + len(sentence_after(text, label.end(), _REACH))
    if continuation := _CONTINUATION().match(text, last):
        last = continuation.end()
    for candidate in _CANDIDATE().finditer(text, first, last + 200):
        start, value = candidate.start(), _trimmed(candidate[0])
        if start >= last:
            break
        if start < label.end() and candidate.end() > label.start():
            continue
        if _resembles_secret(label, value) and not _is_something_else(text, start, value):
            return start, start + len(value)
    return _login_pair(text, label.start(), last) if label.lastgroup in ("login", "password") else None


def _resembles_secret(label: re.Match[str], value: str) -> bool:
    if label.lastgroup in ("password", "login") and label[0].lower() != "pass" and resembles_password(value):
        return not is_public(value) and (label[0].lower() not in _LOOSE_LABELS or len(value) < 20)
    if label.lastgroup == "pin" or "/" in value[:1] or "=" in value.rstrip("=") or label[0].lower() in _LOOSE_LABELS:
        return False
    if is_hex(value):
        return len(value) >= 32 and _is_key(value) and (label.lastgroup != "login" or "-" not in value)
    return len(value) >= 16 and not _NAME_WITH_ID().search(value) and _is_key(value)


def _is_something_else(text: str, start: int, value: str) -> bool:
    before = sentence_before(text, start, 40)
    if _CALLED_AN_ID().search(before) or _CALLED_AN_ID_AFTER().match(text, start + len(value)):
        return True
    if not is_hex(value):
        return False
    is_commit = len(value) == 40 and _HISTORY().search(before + sentence_after(text, start, 80))
    return bool(is_commit) or not _INTRODUCED().search(before)


def _login_pair(text: str, start: int, end: int) -> tuple[int, int] | None:
    """The second half of `admin / X` or `admin:X`."""
    for pair in _PAIR().finditer(text, start, end):
        value = _trimmed(pair["value"])
        if resembles_password(value) or (pair["usual"] and could_be_password(value)):
            return pair.start("value"), pair.start("value") + len(value)
    return None


def _find_in_tables(text: str) -> Iterator[Finding]:
    """In a Markdown table, a column's header labels the cells below it."""
    columns: dict[int, bool] = {}  # whether the column holds passwords, as opposed to keys
    previous: list[re.Match[str]] = []
    for row in _TABLE_ROW().finditer(text):
        cells = list(_CELL().finditer(text, *row.span()))
        if _TABLE_RULE().fullmatch(row[0]):
            labels = {place: _LABEL().search(cell[0]) for place, cell in enumerate(previous)}
            columns = {place: label.lastgroup == "password" for place, label in labels.items() if label}
        for place, cell in enumerate(cells):
            if place in columns and " " not in (value := cell[0].strip("` ")[:200]):
                if columns[place] and could_be_password(value):
                    yield Finding(_PASSWORD, *cell.span())
                elif _is_key(value):
                    yield Finding(_KEY, *cell.span())
        previous = cells


def _trimmed(value: str) -> str:
    return value.rstrip(".,;:)]}>*").removesuffix("\\n")


_LABEL = lazy(
    r"""(?xi)(?=[2abcdklmoprstuvw连管密口秘私令凭账帐登恢助授鉴加解])(?:
      (?P<password>pass(?:words?|wd|phrase|code)|(?:store|key|require)pass|sshpass|pass|pwd?|psk
        |mnemonic|(?:seed|recovery)\ phrase|community\ string
        |密码|密碼|口令|授权码|助记词)
    | (?P<secret>secret(?:[ _-]?(?:access[ _-]?)?key(?:_base)?)?s?|tokens?|bearer|pat|sk|ak|(?:2fa|mfa|t?otp)\ (?:seed|code)|加签
        |(?:api|app|access|account|auth|private|signing|encryption|master|licen[sc]e|subscription)[ _-]?keys?
        |_?auth(?=["']?\ ?[:=])|client-key-data|密钥|密鑰|秘钥|密匙|私钥|令牌)
    | (?P<key>key)
    | (?P<pin>pin(?:\ code|\ ?码)?|(?:recovery|backup|unlock|access|door|alarm)\ codes?|恢复码)
    | (?P<login>log(?:ged|s)?[ -]?in(?:to)?|sign(?:ed|s)?[ -]?in|authenticat(?:es?|ed|ing)|credentials?|creds
        |(?:unlock|decrypt|open)(?:s|ed)?(?=\ with)|wi-?fi|auth|root|admin|account|connect(?:s|ed)?|ssh|vpn|username
        |连接|管理员|账号|帐号|账户|账密|登[录陆]|鉴权|凭据|凭证|解[压锁密])
    )"""
)
_GIVEN = lazy(
    r"""(?x)
    (?:_(?:PROD|DEV|TEST|STAGING|\d))?["'`*\]]{0,3}
    (?P<scope>\ (?:for|of|on|to)(?:\ [\w./@'-]{1,40}(?<!\.)){1,5}?(?=:\ |\ (?:is|was)\b)|\ ?[(（][^()（）\n]{1,30}[)）])?
    (?P<verb>
        (?:\ (?:is|was|are|remains|stays|becomes|has\ been|got|now|still|currently|just|(?:re)?set|changed|updated
          |rotated)\b){1,4}(?:\ to\b)? | \ to\b
      | \ ?(?:[已经现在目前统一默认都就还也被仍然]{0,4})(?:是|为|為|用|[改换设][成为置]为?|(?:重置|修改|更新)[成为])了?
    )?
    (?P<sign>[ \t]{0,8}(?:,?\s{1,24}["']?value["']?[:=]|:=|=>|->|→|[:=|](?![:=])|>|(?<=["']),|[-–—](?=\ )))?
    [ \t]{0,8}(?:\*\*\ ?)?
    (?:[bfr]?["'`“‘「『【](?P<quoted>[ !#-&(-_a-~]{3,200})["'`”’」』】]|(?P<bare>(?:(?!</|&\w+=|;\w[\w ]*=)[!#-&(-_a-~]){3,200}))
    """
)
_TABLE_ROW = lazy(r"(?m)^ {0,8}\|.*")
_TABLE_RULE = lazy(r"[ |:\r-]+")
_CELL = lazy(r"(?<=\|)[^|]+")
_INTRODUCED = lazy(
    r"(?i)(?:^|\b(?:is|was|with|using|uses?|as|to|now|here|tokens?|keys?|secret|sk)|[:=,(/→，（用是为成钥牌证]|\s[-–—]|\s--[a-z-]+)[\s`'\"“「*]*$"
)
_CANDIDATE = lazy(r"(?<![!#-&*+\-./0-9=?-Z^_a-z~])[!#-&*+\-./0-9=?-Z^_a-z~]{8,200}")
_PAIR = lazy(
    r"(?<![\w/.:-])(?:(?P<usual>admin|root)|[\w.@-]{2,40})`?(?: ?/ ?|:)`?(?P<value>[!#-&*+\-.0-9?-Z^_a-z~]{5,60})(?![\w/])"
)
_WORD_RUN = lazy(r"[a-z]{3,12}(?: [a-z]{3,12}){3,23}(?=[.,;。，\n]|$)")
_IN_FOURS = lazy(r"[a-z]{4}(?: [a-z]{4}){3}")
_CODE = lazy(r"\d{4,8}|(?=.*\d)[A-Za-z0-9]{4,6}(?:-[A-Za-z0-9]{4,6}){1,7}")
_FLAG = lazy(r"(?:^|\s)--?[\w-]*$")
_CLAUSE_END = lazy(r"[，。；、）]|[ \t]{0,8}(?:\n|$)")
_CONTINUATION = lazy(
    r"[.。]?\s{1,8}(?:```\w{0,12}\s{1,8})?`?[!-~]{8,200}(?=[ \t]{0,8}(?:\r?\n|$))"
    r"|(?:[.;] (?i:it|the (?:new )?(?:one|value))(?: is|'s)(?: now)?|[。；](?:新的|现在|值)[是为]):? ?[!-~]{8,200}"
)
_NAMESPACED = lazy(r"[a-z]{2,16}[:/]")
_NAME_WITH_ID = lazy(r"^(?:[a-z]{3,16}[-_/.]){2}|\.[a-z]{2,5}(?:/|$)|^[a-z]{3,16}-[0-9a-f]{7,12}\b")
_HARMLESS_KIND = lazy(
    r"(?i)(?:public|pub|publishable|site|host|cache|primary|foreign|partition|sort|row|object|s3|idempotency|dedup\w*"
    r"|project|issue|gpg|pgp|kms|page|next|starting|continuation|cancel\w*|缓存|幂等|分页)[ _-]?$"
    r"|(?:(?-i:Client|Lock|Request|Change)|--(?:client|lock|change)-|\$\{|:\d{12}:)$|\.svg\?[\w=&-]*$"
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
