"""A person's name, where a label marks it. Services, files and CI steps have a `Name:` too."""

import re
from collections.abc import Iterator

from keepline.guard.patterns import Finding, lazy, sentence_before, words
from keepline.wording import Phrase

NAME = Phrase("a person's name", "姓名")


def find_names(text: str) -> Iterator[Finding]:
    lowered = text.lower()
    if any(sign in lowered for sign in ("name", "contact", "customer", "holder", "patient", "姓名", "联系人")):
        for match in _LATIN().finditer(text):
            if _is_person(match, sentence_before(text, match.start(), 20)):
                yield Finding(NAME, *match.span("name"))
    if not text.isascii():
        for match in _CHINESE().finditer(text):
            if not _CHINESE_NON_PERSON().search(match["name"]):
                yield Finding(NAME, *match.span("name"))


def _is_person(match: re.Match[str], before: str) -> bool:
    label, parts = match["label"], match["name"].lower().split()
    if any(part in _THINGS or part.endswith(("tion", "ment", "ware")) for part in parts):
        return False
    if label.lower() == "name" and _QUALIFIED().search(before):
        return False
    if label.lower() not in ("name", "contact", "customer"):
        return True
    familiar = parts[0] in _GIVEN_NAMES
    if label == "name" or '"' in match[0] or "'" in match["gap"]:  # a key in code or configuration
        return familiar and len(parts) > 1
    return familiar or (len(parts) > 1 and not _PRODUCT().search(match["name"]))


_WORD = r"(?:[A-ZÀ-Þ](?:[a-zß-ž]{1,20}|['’](?=[A-Z]))(?:-?[A-Z][a-zß-ž]{1,20})?)"
_PARTICLE = r"(?:[A-Z]\. |van |von |de |der |da |bin |al-)"
_LATIN = lazy(
    r"(?<![\w.-])(?P<label>(?i:(?:full|first|last|given|family|real|legal|customer|contact|employee|patient|user's|my"
    r"|client's)[ _]?name|surname|name|contact(?: person)?|customer|patient|(?:card|account )holder)"
    r"|姓名|联系人)"
    r"""(?P<gap>(?:["'*]{0,2} ?:|(?<=[ _]name) is)[ *"']{0,4})"""
    rf"(?P<name>(?:(?:Mrs?|Ms|Dr)\. )?{_WORD}(?: {_PARTICLE}{{0,2}}{_WORD}){{0,3}})(?![\w/(])"
)
_PRODUCT = lazy(r"[a-z]{4}[A-Z]|(?:ing|ity|ics|ions?|ser|ver|ogs)\b")
_QUALIFIED = lazy(r"[A-Za-z] $")  # "Service name:"
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金"
    "韦贾夏付傅方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔向常汤康易乔赖文施洪辛柯庄温俞章鲁葛伍聂倪齐殷詹岳"
    "張劉陳楊黃趙吳孫馬羅鄭謝許韓鄧葉蘇"
)
_CHINESE = lazy(
    r"""(?:(?:姓名|名字|联系人|收件人|收货人|持卡人|开户人|(?<!\w)(?<![A-Za-z] )Name)["*]{0,2} ?:"""
    r"""|姓名[是为]|姓名 |我叫)[ *"“「]{0,4}"""
    rf"(?P<name>(?:欧阳|司马|上官|诸葛|皇甫|慕容|[{_SURNAMES}])(?:(?!电话|手机|邮箱|身份|[的是在和])[一-鿿]){{1,2}})"
)
_CHINESE_NON_PERSON = lazy(
    r"[组部队员]$|^(?:文本|文件|方法|常量|任务|任意|任何|程序|金额|周期|高亮|向量|白名|何时|高级|于是|章节|许可)"
)
_THINGS = words(
    """a account admin an analytics api app application auth azure backend backup basic batch billing bot build cache
    check checkout chrome ci client cloud cluster code config core corp dashboard data database default demo deploy dev
    docker engine example first folder frontend gateway github google grafana group hours inc install instance internal
    jenkins job kafka key last lead lint linux ltd main manager my mysql name new nginx nightly node none ops optional
    order payment payments pipeline platform plugin portal postgres prod profile project python query queue react redis
    release report required review run runner search security server service setup site smoke spring staging store
    string studio support sync system team test tests text the token tool tools unknown update user visual web worker
    workflow your"""
)
_GIVEN_NAMES = words(
    """aaron adam ahmed aisha alex alice amanda amy ana andrew anna ben bob brian carlos carol charles chen chris daniel
    david elena elizabeth emily emma eric fatima frank hannah ivan jack james jane jason jennifer jessica john jose
    joseph juan julia karen kevin laura li linda lisa liu lucas maria mark mary matthew michael mike mohammed olivia
    omar patricia paul peter priya rachel raj richard robert sam sara sarah sofia sophie steven susan thomas tom wang
    wei william yuki zhang"""
)
