"""Fits the weights of `cues/overlap.py`, and measures notes without cues on projects that the fit has not seen.

python benchmarks/recall_fit.py     (needs the `benchmarks` extra)
"""

from collections import Counter
from unittest import mock

from sklearn.linear_model import LogisticRegression

from keepline.cues import overlap
from keepline.recall import leads
from recall_episodes import calls_of, is_long, opened, projects
from recall_quality import report, tally

FEATURES = [name for name in overlap.WEIGHTS if name != "constant"]
WEIGHT_OF_A_WELCOME_NOTE = 0.3  # against 1 for one that is needed, or stray


def examples(project):
    """Features, label and weight for each note that shares a word with a step."""
    found, seen = [], []

    def watched(index, step):
        seen.extend(overlap.overlaps_in(index, step))
        return []

    with opened(project, with_cues=False) as (call, keys), mock.patch.object(leads, "overlaps_in", watched):
        key_of_row = dict(enumerate(keys.values(), start=1))
        for episode in project["episodes"]:
            needed, related = {need["note"] for need in episode["needs"]}, set()
            for _, _, arguments in calls_of(episode):
                seen.clear()
                call("memory_recall", dryRun=True, **arguments)
                for each in seen:
                    key, features = key_of_row[each.row], each.features | {overlap.RELATED: each.row in related}
                    is_fine = key in episode["fine"] and key not in needed
                    weight = WEIGHT_OF_A_WELCOME_NOTE if is_fine else 1
                    found.append(([features[name] for name in FEATURES], is_fine or key in needed, weight))
                related |= {each.row for each in seen if each.relates_to_the_task}
    return found


def fitted(groups):
    model = LogisticRegression().fit(*zip(*(example for group in groups for example in group), strict=True))
    weights = [model.intercept_[0], *model.coef_[0]]
    return {name: round(float(weight), 2) for name, weight in zip(overlap.WEIGHTS, weights, strict=True)}


def main():
    data = projects()
    groups = list(map(examples, data))
    print("WEIGHTS =", fitted(groups))
    totals = {"short": Counter(), "long": Counter()}
    for place, project in enumerate(data):
        with mock.patch.dict(overlap.WEIGHTS, fitted(groups[:place] + groups[place + 1 :])):
            totals["long" if is_long(project) else "short"] += tally(project, with_cues=False)
    for length, counts in totals.items():
        report(f"{length} chats, each project left out", counts)


if __name__ == "__main__":
    main()
