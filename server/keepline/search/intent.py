"""What a question asks for besides its subject: a kind of note, a stage of deployment, or a stretch of time."""

import re
from datetime import date, timedelta
from functools import cache

from keepline import clock

_KIND_CUES = {
    "procedure": ("how do ", "how to ", "how can ", "how should ", "steps", "怎么", "如何", "步骤", "流程"),
    "pointer": ("where ", "where's ", "在哪", "哪里", "位置"),
    "pitfall": ("why ", "fail", "error", "broke", "crash", "为什么", "为啥", "报错", "失败", "坑"),
    "credential_hint": ("credential", "password", "token", "secret", "凭据", "密码", "密钥", "账号"),
    "convention": ("convention", "rule", "should ", "allowed", "规范", "约定"),
    "preference": ("prefer", "do we use", "偏好", "喜欢"),
}
_STAGE_CUES = {
    "production": r"(?<![a-z-])prod(?:uction)?(?![a-z])|(?<!非)生产(?![者力])|(?<![水在曲主])线上",
    "staging": r"(?<![a-z-])staging(?! area)|预发|测试环境",
}
_PERIOD_CUES = ("day", "week", "month", "hour", "morning", "night", "recent", "lately", *"天日周月期近晚时")
# Days from today to the first day, and to the day after the last.
_DAYS = {
    "today": (0, 1), "this morning": (0, 1), "今天": (0, 1), "今日": (0, 1),
    "yesterday": (-1, 0), "last night": (-1, 0), "昨天": (-1, 0), "昨日": (-1, 0), "昨晚": (-1, 0),
    "day before yesterday": (-2, -1), "前天": (-2, -1),
    "recently": (-7, 1), "lately": (-7, 1), "最近": (-7, 1), "这几天": (-7, 1),
}  # fmt: skip
_UNIT_DAYS = {"hour": 1 / 24, "小时": 1 / 24, "day": 1, "天": 1, "week": 7, "周": 7, "星期": 7, "month": 30, "月": 30}
_NUMBERS = {
    word: number
    for number, words in enumerate(
        (
            "a one 一",
            "two 二 两",
            "three few 三 几",
            "four 四",
            "five 五",
            "six 六",
            "seven 七",
            "eight 八",
            "nine 九",
            "ten 十",
        ),
        1,
    )
    for word in words.split()
}


def wanted_kinds(folded: str) -> frozenset[str]:
    return frozenset(kind for kind, cues in _KIND_CUES.items() for cue in cues if cue in folded)


def stages_in(folded: str) -> frozenset[str]:
    return frozenset(stage for stage, cue in _STAGE_CUES.items() if re.search(cue, folded))


def split_period(text: str) -> tuple[str, tuple[float, float] | None]:
    """The text without its words about time, and the start and end that they mean."""
    lower = text.lower()
    found = any(cue in lower for cue in _PERIOD_CUES) and _period_pattern().search(text)
    if not found:
        return text, None
    return f"{text[: found.start()]} {text[found.end() :]}", _period(found)


def without_activity(text: str) -> str:
    """Without the words that only ask what went on, as in "what did we discuss"."""
    return _activity_pattern().sub(" ", text)


def _period(found: re.Match[str]) -> tuple[float, float]:
    said = {name: value.casefold() for name, value in found.groupdict().items() if value}
    today = clock.today()
    if "day" in said:
        first, after = _DAYS[said["day"]]
        return _midnight(today, first), _midnight(today, after)
    if "which" in said:
        return _calendar_period(today, _UNIT_DAYS[said["calendar"]], previous=said["which"] in ("last", "上"))
    count = said.get("past") or said.get("ago") or "1"
    unit = _UNIT_DAYS[said.get("past_unit") or said["ago_unit"]]
    days = (_NUMBERS.get(count) or int(count)) * unit
    if "ago" not in said:
        return clock.now() - days * clock.DAY, _midnight(today, 1)
    moment = clock.now() - days * clock.DAY
    return moment - unit * clock.DAY * 0.75, moment + unit * clock.DAY * 0.75


def _calendar_period(today: date, days: float, *, previous: bool) -> tuple[float, float]:
    start = today - timedelta(today.weekday()) if days == 7 else today.replace(day=1)
    if not previous:
        return clock.start_of(start), _midnight(today, 1)
    earlier = start - timedelta(7) if days == 7 else (start - timedelta(1)).replace(day=1)
    return clock.start_of(earlier), clock.start_of(start)


def _midnight(today: date, offset: int) -> float:
    return clock.start_of(today + timedelta(offset))


@cache
def _activity_pattern() -> re.Pattern[str]:
    english = (
        r"(?:sav|chang|stor|updat)(?:e|ed|ing)|(?:add|cover|discuss|learn|record|work)(?:ed|ing)?"
        r"|learnt|wrote|write|written|notes?|changes|memory|memories"
    )
    chinese = r"(?:记录?|保?存|修?改|讨论|聊|说|学到?|干|做)[了过]|讨论|笔记|记录|改动|内容"
    return re.compile(rf"(?<![\w./-])(?:{english})(?![\w/-]|\.\w)|{chinese}", re.IGNORECASE | re.ASCII)


@cache
def _period_pattern() -> re.Pattern[str]:
    number, unit = "|".join(("[0-9]{1,3}", *_NUMBERS)), "|".join(_UNIT_DAYS)
    boundary = "(?:(?<![a-z_])|(?![a-z_]))"  # unlike \b, it holds between Chinese characters
    return re.compile(
        rf"""{boundary}(?:
            (?P<which>last|this|上|本|这)\ ?个?(?P<calendar>week|month|周|星期|月)
          | (?:last|past|过去|最近|近)\ ?(?P<past>{number})?\ ?个?(?P<past_unit>{unit})s?
          | (?P<ago>{number})\ ?个?(?P<ago_unit>{unit})s?(?:\ ago|前)
          | (?P<day>{"|".join(map(re.escape, _DAYS))})
        ){boundary}""",
        re.IGNORECASE | re.VERBOSE | re.ASCII,
    )
