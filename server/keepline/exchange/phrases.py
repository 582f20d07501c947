"""Markdown reduced to the plain phrases that titles and summaries are made of."""

import re

from keepline.exchange.blocks import Block
from keepline.memory.metadata.vocabulary import FINITE_VERBS, FUNCTION_WORDS, VERBS
from keepline.wording import clip, one_line

_READ = 600  # characters of a block that naming looks at
_BULLET = re.compile(r"^(?:\s*(?:>|[-*+•·▪●◦–](?=\s)|\d+[.)](?=\s)|\d+[、）]|\[[ xX]\](?=\s)|(?:#{1,6}|//)(?=\s)))+\s*")
_LINK = re.compile(r"!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])|\[\[([^\[\]]*)\]\]")
_CODE = re.compile(r"(`+)(.+?)\1")
_DECORATION = re.compile(
    r"\*\*|~~|(?<![\w*/])[*_](?=[^\W_])([^*_]+)(?<=\S)[*_](?![\w*/])"
    r"|</?(?:a|b|i|u|em|br|img|span|strong|summary|kbd)\b[^<>]*>"
    r"|\\([_*<>$])|<!--|-->|\{#[\w-]+\}"
    r"|[\u2500-\u259f\u2600-\u27bf\u2b00-\u2bff\u23e9-\u23ff\U0001f000-\U0001faff\ufe0f\u20e3\u200b-\u200d]"
)
_NUMBERING = re.compile(
    r"(?i)^(?:(?:step|phase|pattern|part|rule|section|chapter)\s*\d[\d.]*\s*[-:.–—]"
    r"|\d+(?:\.\d+)+\.?\s(?=\D)|\d+[.)](?!\d)"
    r"|\d+、|[一二三四五六七八九十]+[、.]|第.{1,2}[步章节部分]+[：:\s])\s*"
)
_BOLD_LABEL = re.compile(r"\*\*([^*]{2,70})\*\*\s*(?:[:：(（–—-]|\n|$)|\*\*([^*]{2,70}[:：.。])\*\*")
_PLAIN_LABEL = re.compile(r"(`[^`]{2,50}`|[^\s:：`,，.。][^:：`,，.。\n]{1,32}?)(?::\s|：| [–—-] |:$)")
_ASSIGNMENT = re.compile(r"(?:const )?([A-Za-z_]{6,50}) = [\[{`\"]+\n")  # rules written as a program's list
_SHOUT = re.compile(
    r"(?i)(?:important|critical|crucial(?:ly)?|note|nb|warning|caution|tip|remember|mandatory|required"
    r"|forbidden|do|don['’]t|never|always|must|good|bad|correct|wrong|e\.g\.|(?:for )?examples?|why|how to apply"
    r"|注意|重要|例如|示例|禁止|必须|正确|错误)\W*"
)
_CATCH_ALL = re.compile(
    r"(?i)(?:(?:my|our|the|general|project|repo(?:sitory)?|global|core|key|important|critical|basic|other|additional"
    r"|personal|user|team|house|golden|ground|hard|cursor|copilot|claude|code|agents?|ai|github|custom"
    r"|and|for|&)\b[ -]*)*"
    r"(?:rules?|guidelines?|instructions?|notes?|conventions?|preferences|memory|memories|reminders|misc(?:ellaneous)?"
    r"|gotchas|lessons(?: learned)?|general|important|other|\w+\.mdc?|claude|agents)"
    r"|(?:项目|通用|全局|基本|其他|重要|核心|个人)*(?:规则|规范|约定|须知|注意事项|备忘|记忆|偏好|其他)"
)
_DEPENDENT = re.compile(
    r"(?i)(?:(?:basic|quick|advanced|key|core|common|other|available|general|important) )?"
    r"(?:overview|introduction|intro|summary|purpose|description|background|context|basics|usage|examples?|notes?|details"
    r"|options|parameters|settings|steps|process|format|pattern|rules|tips|features|principles?|utilities|template"
    r"|best practices|how it works|goals?|scope|observations|relations|references?|why|solution|problem|do|don['’]t)"
    r"|概述|简介|介绍|说明|示例|用法|步骤|背景|目的|注意事项|适用范围|核心原则|格式|句式|参数"
)
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)[.!?](?:\s|$)|[。！？]")
_ASIDE = re.compile(r"\s+\([^()]*\)|\s*（[^（）]*）")
_CLAUSE_END = re.compile(r"[;:,] |[；：，]| [–—-] |—| (?=(?:which|when|so|because|using|with|and) )")
_DANGLING = re.compile(
    r"(?i)(?:\s+(?:a|an|the|of|to|in|on|at|by|for|from|with|and|or|as|is|are|that|like|via|[&+/]))+$"
)
_SIGNPOST = re.compile(
    r"(?i)th(?:is|ese) (?:file|document|guide|rules?|section|instructions|workflow)\b|here(?:['’]s| is| are) |below "
    r"|the following|(?:please )?follow these|本文|以下|如下"
)
_NAME = re.compile(r"[.@_-]*\w[\w./@+#-]*(?:\(\))?")
_HAN = re.compile(r"[\u3040-\u9fff]")


def plain(markdown: str) -> str:
    """One line, with no bullet, emphasis, link target or emoji."""
    text = _LINK.sub(lambda link: link[1] or link[2] or "", _BULLET.sub("", markdown[:_READ]))
    parts = _CODE.split(one_line(text))
    parts[1::3] = [""] * len(parts[1::3])
    parts[::3] = [_DECORATION.sub(lambda found: found[1] or found[2] or "", part) for part in parts[::3]]
    return one_line("".join(parts))


def heading_phrase(heading: str) -> str:
    text = _NUMBERING.sub("", plain(heading)).rstrip(" :：.。!！#=-").lstrip(" :：#=*")
    is_slug = "`" not in heading and re.fullmatch(r"[a-z]+(?:-[a-z]+){2,}", text)
    return words_of_name(text) if is_slug else text


def words_of_name(name: str) -> str:
    """`release_process`, `release-process` and `releaseProcess` are all "Release process"."""
    if " " not in name:
        name = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda capital: " " + capital[0].lower(), name)
    words = one_line(re.sub(r"[-_]+", " ", name))
    return words[:1].upper() + words[1:]


def label_of(block: Block) -> str:
    """The subject that a rule names before it starts, as in "**Logging**: use…"."""
    if block.shape not in ("item", "text"):
        return ""
    text = _BULLET.sub("", block.text[:_READ]).strip()
    if assigned := _ASSIGNMENT.match(text):
        return words_of_name(assigned[1])
    found = _BOLD_LABEL.match(text) or _PLAIN_LABEL.match(text)
    label = heading_phrase(found[found.lastindex or 1]) if found else ""
    label = label if label == balanced(label) else ""
    return "" if _SHOUT.fullmatch(label) or not re.search(r"\w", label) else label


def statement_of(block: Block) -> str:
    """A block's first sentence, less any "IMPORTANT:" before it."""
    text = plain(block.text)
    shout, colon, rest = text.replace("：", ": ", 1).partition(": ")
    if colon and _SHOUT.fullmatch(shout) and not re.match(r"(?i)forbidden|don|never|bad|wrong|禁止|错误", shout):
        text = rest.strip()
    return first_sentence(text)


def first_sentence(text: str) -> str:
    return balanced(_SENTENCE_END.split(text.lstrip('*"“ '), maxsplit=1)[0].strip(" :："))


def is_signpost(block: Block) -> bool:
    """Whether a block only speaks of the document, as in "This file provides guidance to…"."""
    return block.shape == "text" and len(block.text) < 200 and bool(_SIGNPOST.match(plain(block.text)))


def is_title_like(block: Block) -> bool:
    """Whether a line reads as a heading that lacks its `#`."""
    words = plain(block.text).split()
    if block.shape != "text" or not 0 < len(words) <= 5 or not words[-1][-1].isalnum() or is_chinese(block.text):
        return False
    set_apart = len(words) <= 3 and block.text.endswith("\n\n")
    return words[0].lower() not in ("use", "no", "never", "always") and (
        set_apart or all(not word.islower() for word in words if len(word) > 4)
    )


def topic_of(sentence: str) -> str:
    """The first few words in a row that name something: "next task" in "Determine the next task to work on"."""
    runs: list[list[str]] = [[]]
    for place, token in enumerate(_ASIDE.sub("", sentence).split()[:16]):
        word = token.strip("\"“”',;:!?")
        lower = word.lower()
        is_verb = lower in FINITE_VERBS or (lower in VERBS and (place == 0 or not runs[-1]))
        if is_verb or lower in FUNCTION_WORDS or lower.endswith("ly") or not _NAME.fullmatch(word):
            runs.append([])
        else:
            runs[-1].append(word)
            runs += [[]] * token.endswith((",", ";", ":"))
    named = [run[:3] for run in runs if run]
    telling = [run for run in named if len(run) > 1 or not (run[0].isalpha() and run[0][1:].islower())]
    return " ".join(next(iter(telling or named), []))


def balanced(text: str) -> str:
    """Cut off a bracket or a quotation that was left open."""
    for opening, closing in ("()", "（）", "[]", "{}", "“”"):
        if text.count(opening) > text.count(closing):
            text = text[: text.rindex(opening)].rstrip(" =,") or text.replace(opening, "")
    return "".join(text.rsplit('"', 1)) if text.count('"') % 2 else text


def is_catch_all(heading: str) -> bool:
    """Whether a heading, like "Project rules", says nothing of the subject."""
    return bool(_CATCH_ALL.fullmatch(heading_phrase(heading)))


def needs_parent(phrase: str) -> bool:
    """Whether a phrase, like "Overview", makes sense only under another heading."""
    return bool(_DEPENDENT.fullmatch(phrase))


def is_chinese(text: str) -> bool:
    return bool(_HAN.search(text))


def fitted(text: str, width: int) -> str:
    """Shorten as a person would: drop the asides, then the last clauses, and only then words."""
    if is_chinese(text):
        width = width * 2 // 3
    if len(text) > width:
        text = _ASIDE.sub("", text)
    if len(text) <= width:
        return text
    ends = [end.start() for end in _CLAUSE_END.finditer(text, width // 3, width + 8) if end.start() <= width]
    if ends:
        return balanced(_DANGLING.sub("", text[: ends[-1]]))
    words = text[:width].rpartition(" ")[0]
    return balanced(_DANGLING.sub("", words)) + "…" if len(words) > width // 2 else clip(text, width)
