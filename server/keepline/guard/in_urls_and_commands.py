"""Credentials known by what carries them: an address, a header, a cookie or a command line."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from keepline.guard.patterns import Finding
from keepline.guard.values import could_be_key, could_be_password, is_chosen_word, is_made_up, is_masked, is_random
from keepline.text.patterns import LazyPattern, lazy
from keepline.wording import Phrase


def find_carried(text: str) -> Iterator[Finding]:
    lowered = text.lower()
    for carrier in _CARRIERS:
        if any(sign in lowered for sign in carrier.signs):
            for match in carrier.pattern().finditer(text):
                if carrier.accepts(match["value"].rstrip(".,;)")):
                    yield Finding(carrier.kind, *match.span("value"))


class _Carrier(NamedTuple):
    kind: Phrase
    signs: tuple[str, ...]  # one of these must occur, which spares most notes the pattern
    pattern: LazyPattern
    accepts: Callable[[str], bool]


def _is_password(value: str) -> bool:
    return could_be_password(value) or is_chosen_word(value)


def _is_filled_in(value: str) -> bool:
    return not (is_masked(value) or is_made_up(value))


def _has_random_part(path: str) -> bool:
    return any(len(part) >= 16 and is_random(part) and not is_masked(part) for part in path.split("/"))


def _is_basic_login(value: str) -> bool:
    import binascii

    try:
        _, colon, password = binascii.a2b_base64(value + "==").decode().partition(":")
    except ValueError:
        return could_be_key(value)
    return _is_password(password) if colon else could_be_key(value)


_VALUE = r"""["']?(?P<value>[!#-&(-_a-~]{4,200})"""
_SAME_COMMAND = r"\b[^\n|;]{0,160}?\s"
_IN_COMMAND = Phrase("a password in a command", "命令行中的密码")
_IN_CONNECTION = Phrase("a password in a connection string", "连接串中的密码")
_WEBHOOK = Phrase("a webhook's secret address", "Webhook 的私密地址")
_IN_HEADER = Phrase("an authorization header", "认证请求头")

_CARRIERS = (
    _Carrier(
        Phrase("a password in a URL", "URL 中的密码"),
        ("://",),
        lazy(r"://[^\s:/]{0,80}:(?P<value>[^\s/]{3,200})@[\w\[$<{]"),
        _is_password,
    ),
    _Carrier(
        Phrase("a token in a URL", "URL 中的令牌"),
        ("://",),
        lazy(r"://(?P<value>[\w.~-]{16,200}):?@\w"),
        could_be_key,
    ),
    _Carrier(
        _IN_CONNECTION,
        ("@",),
        lazy(r"(?:thin:|sqlplus )\w{1,40}/(?P<value>\S{4,80})@"),
        _is_password,
    ),
    _Carrier(  # Go's drivers split at the last @, so the password may hold any sign
        _IN_CONNECTION,
        ("@tcp", "@unix(", "@cloudsql", "@(", "@/"),
        lazy(
            r"\b\w{1,40}:(?!//)(?P<value>[!#-&(-_a-~]{4,80})@(?:(?:tcp[46]?|unix|cloudsql[\w-]{0,9})?\([\w$%{\[/:]|//?\w)"
        ),
        _is_password,
    ),
    _Carrier(
        _IN_CONNECTION,
        ("pgpass", ":543"),
        lazy(r"(?<![\w.*/-])[\w.*-]{1,80}:(?:\d{4,5}|\*):[\w*-]{1,64}:[\w*-]{1,64}:(?P<value>[!-_a-~]{4,200})"),
        _is_password,
    ),
    _Carrier(
        _WEBHOOK, ("zapier",), lazy(r"hooks\.zapier\.com/hooks/catch/\d{4,12}/(?P<value>\w{6,12})"), _is_filled_in
    ),
    _Carrier(
        _WEBHOOK,
        ("hook", "ifttt", "/deploy/", "hc-ping", "ftqq", "api.day.app", "infura", "alchemy"),
        lazy(
            r"(?i)(?:://(?:hooks?\.|[\w.-]{1,60}\.webhook\.|hc-ping|sctapi\.ftqq|api\.day\.app)[\w.-]{0,60}"
            r"|://[\w.-]{1,60}(?:infura\.io|alchemy\.com)|://[\w./:-]{1,120}?/(?:incoming-?|build_)?(?:web)?hooks?"
            r"|://maker\.ifttt\.com/[\w/-]{1,80}?/key|://api\.vercel\.com/v1/integrations/deploy)"
            r"/(?P<value>[\w/@-]{16,300})"
        ),
        _has_random_part,
    ),
    _Carrier(
        Phrase("a key or signature in a URL", "URL 中的密钥或签名"),
        ("sig", "key=", "appid=", "code="),
        lazy(r"(?i)[?&](?:sig|sign|(?:x-(?:amz|goog|oss)-)?signature|key|appid|code)=(?P<value>[\w%+/=-]{20,200})"),
        could_be_key,
    ),
    _Carrier(_WEBHOOK, ("/deploy/",), lazy(r"/deploy/[\w-]{1,40}\?key=(?P<value>[\w-]{8,40})"), _is_password),
    _Carrier(_IN_HEADER, ("basic ",), lazy(r"\bBasic (?P<value>[A-Za-z0-9+/]{12,400})"), _is_basic_login),
    _Carrier(
        _IN_HEADER,
        ("authorization",),
        lazy(r"""(?i)authorization["']? ?[:=] ?["']?(?!basic)(?:[a-z-]{2,20} )?(?P<value>[\w+/=.~:|-]{12,400})"""),
        could_be_key,
    ),
    _Carrier(
        Phrase("a session cookie", "会话 Cookie"),
        ("sess", "sid=", "cookie", "remember"),
        lazy(
            r"(?i)(?:sess(?:ion|data)?(?:[_-]?id)?|(?<![a-z])sid|remember_?\w{0,20}|cookie: ?[\w.-]{1,40})"
            r"=(?P<value>[\w%+/=.:-]{16,400})"
        ),
        could_be_key,
    ),
    _Carrier(
        _IN_COMMAND,
        ("mysql", "mariadb", "7z", "rar "),
        lazy(rf"\b(?:mysql\w{{0,10}}|mariadb|7za?|(?:un)?rar){_SAME_COMMAND}-p{_VALUE}"),
        _is_password,
    ),
    _Carrier(
        _IN_COMMAND,
        (" -p ", " -a ", " -w "),
        lazy(
            rf"(?:\b(?:sshpass|login|mongo\w{{0,10}}|cqlsh|cypher-shell){_SAME_COMMAND}-p"
            rf"|\b(?:redis|valkey)-cli{_SAME_COMMAND}-a|\b(?:ldap\w{{3,8}}|add-\w{{7,8}}-password){_SAME_COMMAND}-w"
            rf"|\b(?:sqlcmd|bcp|(?:un)?zip|ipmitool|mosquitto_[ps]ub){_SAME_COMMAND}-P) {_VALUE}"
        ),
        _is_password,
    ),
    _Carrier(
        _IN_COMMAND,
        (" -u", " --user", " -a ", " --auth"),
        lazy(
            rf"""\b(?:curl|https?(?!:)|lftp|smbclient){_SAME_COMMAND}(?:-[uUa] ?|--(?:user|auth)[ =])["']?"""
            rf"[\w.@/-]{{0,80}}[:,%]{_VALUE}"
        ),
        _is_password,
    ),
    _Carrier(
        _IN_COMMAND,
        ("identified ", "htpasswd"),
        lazy(
            r"(?i)(?:identified (?:with \w{1,40} )?by(?= ['\"]| \w{1,60};)"
            rf"|htpasswd -\w{{0,3}}b\w{{0,3}} \S{{1,80}} \S{{1,40}}) {_VALUE}"
        ),
        _is_password,
    ),
    _Carrier(
        _IN_COMMAND,
        ("securestring", "rabbitmqctl", "mc alias", "/user:", "getconnection"),
        lazy(
            r"(?:ConvertTo-SecureString(?: -String)?|rabbitmqctl (?:add_user|change_password) \S{1,40}"
            r"|mc alias set(?: \S{1,120}){3}|/user:\S{1,60}|getConnection\((?:[^,\n]{1,160},){2}(?= \"))"
            rf" {_VALUE}"
        ),
        _is_password,
    ),
    _Carrier(
        _IN_COMMAND,
        ("chpasswd", "-stdin", "sudo -s"),
        lazy(
            r"""\becho (?:-n )?["']?(?:\w{1,32}:)?(?P<value>[^\s"'|]{4,200})["']? ?\|"""
            r"[^\n|]{0,120}?(?:chpasswd|-stdin|sudo -S)"
        ),
        _is_password,
    ),
)
