"""What a store's index has for a step. Most steps end here, with no note read."""

from typing import NamedTuple

from keepline.cues.matching import Match, matches_in
from keepline.cues.overlap import Overlap, overlaps_in
from keepline.cues.step import Step
from keepline.recall.chats import Chat
from keepline.store.tables import Tables

LEAST_ODDS = -0.3  # for a note that only shares words with the step


class Leads(NamedTuple):
    matches: list[Match]
    likely: list[Overlap]
    related: set[int]  # the rows that a message has words in common with


def leads_in(tables: Tables, step: Step, chat: Chat) -> Leads:
    overlaps = overlaps_in(tables.index, step)
    return Leads(
        matches_in(tables, step),
        [each for each in overlaps if each.odds(is_related=chat.relates_to_any) > LEAST_ODDS],
        {each.row for each in overlaps if each.relates_to_the_task},
    )
