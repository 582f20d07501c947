"""The configured LLM's second opinion on conflicts. It adds to a proposal's reason, and decides nothing."""

from collections.abc import Sequence

from keepline.memory.context import Context
from keepline.memory.tidy.proposals import Proposal
from keepline.wording import Phrase

_MOST_ASKED = 5

# By proposal id. An editor calls tidy on every focus, so each conflict is put to the LLM once, even if that failed.
_opinions: dict[str, Phrase | None] = {}


def with_opinions(context: Context, proposals: Sequence[Proposal]) -> list[Proposal]:
    if not context.settings.llm:
        return list(proposals)
    from keepline.memory.enrich import second_opinion

    for proposal in [each for each in proposals if each.kind == "conflict"][:_MOST_ASKED]:
        if proposal.id not in _opinions:
            _opinions[proposal.id] = None  # so that a call which overlaps this one doesn't ask too
            _opinions[proposal.id] = second_opinion(context, *proposal.notes)
    return [_with_opinion(proposal, _opinions.get(proposal.id)) for proposal in proposals]


def _with_opinion(proposal: Proposal, opinion: Phrase | None) -> Proposal:
    if opinion is None:
        return proposal
    return proposal._replace(
        reason=Phrase(f"{proposal.reason.en}; {opinion.en}", f"{proposal.reason.zh}；{opinion.zh}")
    )
