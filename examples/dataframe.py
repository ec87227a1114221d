"""Facts in from a DataFrame, and answers out as one. Run it with pandas installed."""

import credence
import pandas
from credence import inheritance, variable

suppliers = pandas.DataFrame(
    [
        ("acme", "isa", "small_firm", 0.95, 0.9),
        ("birch", "isa", "small_firm", 0.60, 0.7),
        ("cobalt", "isa", "audited_firm", 1.00, 0.99),
        ("small_firm", "isa", "late_payer", 0.40, 0.9),
        ("audited_firm", "isa", "late_payer", 0.05, 0.95),
    ],
    columns=["head", "relation", "tail", "strength", "confidence"],
)

kb = credence.KnowledgeBase(relation={"isa": "Inheritance"})
kb.tell_table(suppliers, source="ledger")

answers = kb.ask(inheritance(variable("$firm"), "late_payer"), new=True, draws=1000)
print(answers.to_pandas()[["$firm", "strength", "low", "high"]].round(2))

# Both rest on the same uncertain rate, and their joint draws know it.
draws = dict(zip(answers.names["$firm"], answers.draws, strict=True))
print(f"acme is the greater risk in {(draws['acme'] > draws['birch']).mean():.0%} of the draws")

print(kb.explain(inheritance("acme", "late_payer")))
