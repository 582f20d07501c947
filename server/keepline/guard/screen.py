"""The one gate for text on its way to the disk or to a language model."""

from typing import NamedTuple

from keepline.guard.credentials import find_credential
from keepline.guard.personal import MARKERS, find_personal_data
from keepline.wording import Phrase, Refusal

_FIELDS_IN_CHINESE = {
    "title": "标题",
    "summary": "摘要",
    "body": "正文",
    "tags": "标签",
    "keywords": "关键词",
    "subjects": "主题",
    "files": "文件路径",
    "content": "内容",
    "text": "文本",
    "note": "笔记",
}


class Screened(NamedTuple):
    text: str
    redacted: tuple[Phrase, ...]  # each kind of personal data that was replaced, once


def screen(field: str, text: str, *, redact: bool) -> Screened:
    """Refuse a credential's value, and replace personal data by markers. Screening the result changes nothing."""
    if finding := find_credential(text):
        raise Refusal(
            "secret",
            f"Refused: {finding.kind.en} in the {field}. Record where it lives instead, such as a variable's name",
            f"已拒绝：{_FIELDS_IN_CHINESE.get(field, field)}中含有{finding.kind.zh}。请改为记录它存放在哪里，例如环境变量名",
        )
    return _redacted(text) if redact else Screened(text, ())


def _redacted(text: str) -> Screened:
    findings = find_personal_data(text)
    pieces, position = [], 0
    for finding in findings:
        pieces += [text[position : finding.start], MARKERS[finding.kind]]
        position = finding.end
    kinds = dict.fromkeys(finding.kind for finding in findings)
    return Screened("".join(pieces) + text[position:], tuple(kinds))
