"""Words that say nothing about what a note or a question is about."""

from keepline.text.patterns import words

ENGLISH = words(
    """
    a about actually after again against all already also although always am an and another any anybody anyone
    anything anyway anywhere are aren't around as at be because been before being between both but by came can can't
    cannot come comes could couldn't did didn't do does doesn't doing don't done during each either else even ever
    every everything exactly for from get gets getting goes going gone gonna got had hadn't has hasn't have haven't
    having he he's hello her here here's hers herself hey hi him himself his how how's however i i'd i'll i'm i've if
    in into is isn't it it's its itself just let let's many may maybe me might more most much must my myself neither
    no nor not now of off oh ok okay on once one ones only onto or other others our ours ourselves out over per please
    pls quite rather really same shall she she's should shouldn't since so some somebody somehow someone something
    somewhere still such than thank thanks that that's the their theirs them themselves then there there's these they
    they're they've thing things this those though through to too under until up upon us use used uses using versus
    very via vs was wasn't we we'd we'll we're we've were weren't what what's whatever when where where's whether
    which while who who's whom whose why will with within without won't would wouldn't yes yet you you'd you'll you're
    you've your yours yourself
    """
)

# These frame a question, yet a note may be about them, so they count for little rather than nothing.
FRAMING = words(
    """
    ago ahead allowed approach ask back bad best bunch continue convention correct currently deal decide decided
    different earlier explain find fine first fix give go good guideline handle happen happened help hit idea issue
    keep kind know last like likely live look made make mean meant mention need new normally note place policy
    possible prefer previously problem proceed process project proper put quick reason recall recommend remember
    remind require right rule said say see set show solve sort standard start step stuff suppose sure take talk tell
    think time told trick try type typically usual usually want watch way went work wrong
    """
)

# What a task does to its subject.
ACTIONS = words(
    """
    add build change check create delete edit implement install move open read remove rename replace run update write
    添加 新增 增加 创建 新建 修改 更新 删除 删掉 移除 运行 执行 安装 检查 实现 打开 替换 加 改 删 写 跑
    """
)

CHINESE_FRAMING = words(
    """
    办法 比较 不对 不了 不行 出来 处理 刚才 好的 合适 继续 建议 解决 具体 可能 老是 里面 每次 目前 碰到 平时 其他 起来
    情况 区别 确认 事情 顺便 所有 特别 突然 推荐 问题 现象 相关 项目 谢谢 要求 以上 遇到 原因 允许 直接 注意 自己 最好
    最后 做法 专案
    """
)

# Longer words come first, so that they win over the characters in them.
CHINESE = sorted(
    """
    为什么 怎么样 怎么办 怎么回事 是不是 有没有 能不能 可不可以 要不要 行不行 会不会 什么时候 是什么 在哪里 在哪儿
    告诉我 还记得 什么 怎么 怎样 如何 为何 为啥 哪里 哪儿 哪个 哪些 哪种 哪家 多少 多久 我们 咱们 你们 他们 它们 这个
    那个 这些 那些 这样 那样 这里 那里 这种 这边 那边 一个 一下 一些 一般 一直 一样 上次 上回 之前 以前 之后 后来 来着
    可以 应该 是否 还是 或者 但是 因为 所以 如果 的话 然后 已经 现在 时候 帮我 帮忙 请问 麻烦 记得 我想 看看 看下 知道
    关于 到底 分别 各自 东西 没有 不是 就是 还有 以及 没用 需要 使用 进行 意思 虽然 其实 而且 非常 因此 并且
    当然 的 了 吗 呢 吧 啊 呀 嘛 咋 啥 哪 是 我
    你 它 这 那 把 被 给 在 和 与 或 就 都 也 还 又 很 却 从 该 要 有 个 去 让 弄 会 能 做 得 着 呗 么 用
    """.split(),  # noqa: SIM905
    key=len,
    reverse=True,
)
