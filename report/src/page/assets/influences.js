// What bears on an answer beside its proofs: its rankings, its neighbours, and the links behind hidden factors.

const neighboursOf = new Map(run.neighbours.map((entry) => [entry.atom, entry]));

function rankingPart({ influences, observations, has_more: hasMore }) {
  const influence = ({ name, place, values, derived }) => [
    [derived && "from ", atomName(name)],
    ...values.map(probability),
    place,
  ];
  const observation = ({ name, place, holds, without }) => [
    [!holds && "not ", atomName(name)],
    probability(without),
    place,
  ];
  return [
    influences.length > 0 && [
      html("h3", {}, "What it depends on most"),
      note("The answer, if the strength of one fact or rule were 1 or 0."),
      tableOf(["Fact or rule", "Strength", "If 1", "If 0", "At"], influences.map(influence)),
    ],
    observations.length > 0 && [
      html("h3", {}, "The observations that moved it most"),
      tableOf(["Observation", "The answer without it", "At"], observations.map(observation)),
    ],
    hasMore && note("Others matter too."),
  ];
}

function neighboursPart({ pairs, has_more: hasMore }) {
  const rules = [...new Set(pairs.map(([, rule]) => rule))];
  const row = ([id]) => {
    const { value, is_prior: isPrior } = run.atoms[id];
    return [atomLink(id), value && [probability(value[0]), isPrior && quiet(" before any observation")]];
  };
  return [
    html("h3", {}, "What constraints tie it to"),
    rules.map((rule) => [
      note("By ", atomLink(rule), " at ", placeOf(run.atoms[rule])),
      tableOf(["Atom", "Strength"], pairs.filter((pair) => pair[1] === rule).map(row)),
    ]),
    hasMore && note("They tie it to others too."),
  ];
}

function networkPart({ parents, children }) {
  const variable = (name, place) => {
    const row = allRows.find(({ choice }) => run.choices[choice]?.variable === name);
    return [place > 0 && ", ", row ? html("a", { href: `#atom-${row.id}` }, name) : name];
  };
  const variables = (names) => (names.total > 0 ? [names.shown.map(variable), andMore(names)] : "none");
  return terms([
    ["Parents", variables(parents)],
    children.total > 0 && ["Children", variables(children)],
  ]);
}

function kinshipPart({ links, alike }) {
  const link = ({ name, value, place }) => [atomName(name), ...value.map(probability), place];
  const likeness = ([name, other, correlation]) => [`${name} and ${other}`, correlation.toFixed(2)];
  return [
    html("h3", {}, "The stated links that bear most on it"),
    tableOf(["Link", "Strength", "Confidence", "At"], links.map(link)),
    alike.length > 0 && [
      html("h3", {}, "Classes that behave alike"),
      tableOf(["Classes", "Correlation"], alike.map(likeness)),
    ],
  ];
}
