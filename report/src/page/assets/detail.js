// All that the page knows of one atom: its value, its histograms, its reasons and its statements.

function valueFigures(atom) {
  const { value, interval, count, method, prior } = atom;
  const isCertain = count === null;
  return figures(
    [
      ["Strength", probability(value[0])],
      prior !== undefined && [run.observations.total > 0 ? "Before observing" : "Without constraints", probability(prior)],
      !isCertain && ["90% interval", range(interval)],
      ["Confidence", probability(value[1])],
      !isCertain && ["Count", count.toLocaleString("en", { maximumSignificantDigits: 3 })],
      method && ["Method", methodOf(atom)],
    ].filter(Boolean),
  );
}

function choicePart(id, choice) {
  const values = allRows.filter((row) => row.choice === choice);
  const row = (value) => [
    value.id === id ? html("b", {}, atomName(value.name)) : atomLink(value.id),
    html("div", { class: "share", style: `--share: ${percent(value.value[0])}` }),
    probability(value.value[0]),
    value.prior !== undefined && quiet(probability(value.prior)),
  ];
  return (
    values.length > 1 && [
      html("h3", {}, "The values of this choice"),
      tableOf(["Value", "", "Strength", "Before"], values.map(row)),
      cutNote({ shown: values, total: run.choices[choice].total }, "The strongest come first."),
    ]
  );
}

/** For an atom that no rule concludes. */
function originNote({ name, value, asserted, prior, method }, choice) {
  if (observed.has(name)) return note(`It was observed to ${observed.get(name) ? "hold" : "fail"}.`);
  const differs = (strength) => probability(strength) !== probability(value[0]);
  const mover = run.observations.total > 0 ? "observations" : "constraints";
  const moved = prior !== undefined && differs(prior) && ` The ${mover} have moved it.`;
  if (choice?.variable) return note("It is a state of a variable in a Bayesian network.", moved);
  if (!asserted) return note("Nothing concludes it.");
  const shared = choice && probability(prior ?? value[0]) !== probability(asserted[0]);
  return note(
    method === "asserted" ? "It is as it was stated." : "It was stated, and no rule concludes it.",
    shared && " It shares one probability with the other values of its choice.",
    moved,
  );
}

function reasonsPart(id, choice) {
  const atom = run.atoms[id];
  const { steps } = atom;
  if (!steps) return originNote(atom, choice);
  if (steps.shown.length === 0) {
    return note(
      `The page had no room for its ${counted(steps.total, "derivation")}; “credence explain” shows more.`,
    );
  }
  const meaning = steps.shown.some((step) => step.effect)
    ? `The most probable proof comes first. Each rule shows how probably it applies${isConditioned ? ", before any observation" : ""}.`
    : "Each rule shows what it gives before sampling, and its share among the rules.";
  return [
    observed.has(atom.name) && originNote(atom),
    explanationGraph(id),
    note(meaning, " Choose a premise to follow it."),
  ];
}

function evidencePart({ statements, asserted }) {
  const row = ({ place, source, value }) => [
    [place, source && quiet(` from ${source}`)],
    ...value.map(probability),
  ];
  const rows = statements.shown.map(row);
  if (statements.total > 1)
    rows.push([`All ${whole(statements.total)} together`, ...asserted.map(probability)]);
  return [html("h3", {}, "Evidence"), tableOf(["Stated at", "Strength", "Confidence"], rows)];
}

function setAsidePart(steps) {
  const item = ({ rule, value, premises, why }) =>
    html("li", {}, `${rule} gives ${probability(value[0])} from `, listed(premises), quiet(`; but ${why}`));
  return [
    html("h3", {}, "Set aside"),
    html("ul", {}, steps.shown.map(item)),
    leftOut(steps) > 0 && note(`The page had no room for ${counted(leftOut(steps), "more derivation")}.`),
  ];
}

function showDetail(id) {
  const atom = run.atoms[id];
  const heading = [html("h2", {}, atomName(atom.name)), html("code", {}, atom.atomese)];
  const place = allRows.find((row) => row.id === id)?.choice;
  const choice = run.choices[place];
  const isUnranked =
    !(id in run.rankings) && ["exact", "sampled"].includes(atom.method) && atom.value[0] % 1 !== 0;
  const parts = atom.value
    ? [
        valueFigures(atom),
        atom.count !== null && histogram(atom),
        choice && choicePart(id, place),
        html("h3", {}, "Why"),
        reasonsPart(id, choice),
      ]
    : note("Nothing is known of it.");
  const detail = byId("detail");
  fill(
    detail,
    heading,
    atom.is_prior && note("This is its value before any observation. Ask for it to see what they make of it."),
    parts,
    choice?.variable && networkPart(choice),
    id in run.rankings && rankingPart(run.rankings[id]),
    id in run.kinships && kinshipPart(run.kinships[id]),
    neighboursOf.has(id) && neighboursPart(neighboursOf.get(id)),
    isUnranked && !(id in run.kinships) && note("“credence explain” ranks what it depends on."),
    atom.statements && evidencePart(atom),
    atom.set_aside && setAsidePart(atom.set_aside),
  );
  detail.scrollTop = 0;
}
