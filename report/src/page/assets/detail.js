// All that the page knows of one atom: its value, its histograms, its reasons and its statements.

function valueFigures({ value: [strength, confidence], interval, count, method, error }) {
  // JSON has no infinity.
  const amount = count === null ? "certain" : count.toLocaleString("en", { maximumSignificantDigits: 3 });
  return figures([
    ["Strength", probability(strength)],
    ["90% interval", range(interval)],
    ["Confidence", probability(confidence)],
    ["Count", amount],
    ...(method ? [["Method", error ? `${method} ±${probability(error)}` : method]] : []),
  ]);
}

function reasonsPart(id) {
  const { steps } = run.atoms[id];
  if (!steps) return note("No derivation counts for it, so its evidence stands.");
  if (steps.shown.length === 0) {
    return note(
      `The page had no room for its ${counted(steps.total, "derivation")}; “credence explain” shows more.`,
    );
  }
  return [
    explanationGraph(id),
    note(
      steps.shown.some((step) => step.effect)
        ? "Each rule shows how probably it applies, before any observation. Choose a premise to follow it."
        : "Each rule shows what it gives before sampling, and its share among the rules. Choose a premise to follow it.",
    ),
  ];
}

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
      tableOf(["Fact or rule", "Strength", "If 1", "If 0", "At"], influences.map(influence)),
    ],
    observations.length > 0 && [
      html("h3", {}, "The observations that moved it most"),
      tableOf(["Observation", "Without it", "At"], observations.map(observation)),
    ],
    hasMore && note("Others matter too."),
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
  const parts = atom.value
    ? [valueFigures(atom), histogram(atom), html("h3", {}, "Why"), reasonsPart(id)]
    : note("Nothing is known of it.");
  const detail = byId("detail");
  fill(
    detail,
    heading,
    atom.is_prior && note("This is its value before any observation. Ask for it to see what they make of it."),
    parts,
    id in run.rankings && rankingPart(run.rankings[id]),
    atom.statements && evidencePart(atom),
    atom.set_aside && setAsidePart(atom.set_aside),
  );
  detail.scrollTop = 0;
}
