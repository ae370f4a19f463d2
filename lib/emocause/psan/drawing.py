"""A message's verdict as HTML, with the attention on each of its clauses."""

from emocause.text.document import Clause
from emocause.text.highlight import as_cause, bar, escape, quiet, table


def explained(
    message: str, score: float, chosen: Clause | None, shares: dict[Clause, float]
) -> str:
    if not shares:
        return f"<p>{quiet('There are no words to judge.')}</p>"
    words = "Holds a causal explanation" if chosen else "No causal explanation"
    rows = []
    for clause, share in shares.items():
        marked = clause == chosen
        text = as_cause(escape(clause.text)) if marked else escape(clause.text)
        rows.append([str(clause.index), text, bar(share, f"{share:.0%}", marked)])
    first, last = next(iter(shares)), next(reversed(shares))
    outside = message[: first.start] + message[last.end :]
    note = f"<p>{quiet('Of this long text, the passage that scores highest is shown.')}</p>"
    return (
        f"<p><b>{words}.</b> Score {score:.2f}.</p>"
        + table(["", "Clause", "Attention"], rows)
        + note * any(map(str.isalnum, outside))
    )
