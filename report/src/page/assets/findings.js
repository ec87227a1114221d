// What went wrong or is missing: questions without an answer, conflicts, and how the sampler fared.

const verdict = (mood, text) => html("h2", { class: `verdict ${mood}` }, text);

function nearMiss({ rule, statement, present, missing, unknown_rates: rates }) {
  const cited = ({ name, place }) => [atomName(name), place && quiet(` at ${place}`)];
  return terms([
    ["Closest", statement ? cited(statement) : rule],
    ...present.shown.map((fact) => ["has", cited(fact)]),
    missing.total > 0 && ["lacks", listed(missing)],
    rates.total > 0 && ["lacks", ["the base rate of ", listed(rates)]],
  ]);
}

function unansweredPart() {
  const card = ({ question, reason, near_misses: misses }) =>
    html(
      "article",
      { class: "card" },
      html("h4", {}, atomName(question)),
      note(`Unknown: ${reason}`),
      misses.shown.map(nearMiss),
    );
  return [
    run.unanswered.total > 0 && html("h3", {}, "Without an answer"),
    run.unanswered.shown.map(card),
    cutNote(run.unanswered, "“credence explain” covers all."),
  ];
}

function conflictCard({ statements, feasible }) {
  const rowsOf = (id) => {
    const stated = run.atoms[id].statements?.shown ?? [{ place: "derived", value: run.atoms[id].value }];
    return stated.map(({ place, value }, at) => [
      at === 0 && atomLink(id),
      value ? belief(value) : "unknown",
      place,
    ]);
  };
  return html(
    "article",
    { class: "card conflict" },
    html(
      "h4",
      {},
      statements.total === 1
        ? "These statements are sure, and they disagree."
        : `These cannot hold together${feasible[1] > 0 ? `: the rest leave ${range(feasible)} for the first` : ""}.`,
    ),
    tableOf(["Atom", "Stated as", "At"], statements.shown.flatMap(rowsOf)),
    cutNote(statements, ""),
  );
}

function surprisesPart() {
  const row = ({ atom, asserted, expected, chance, exception }) => [
    [atomLink(atom), exception && [" ", html("span", { class: "badge warn" }, "stands as an exception")]],
    ...[asserted[0], expected[0], chance].map(probability),
    placeOf(run.atoms[atom]),
  ];
  return [
    html("h3", {}, "Evidence beside what the rest expects"),
    note(
      "The least likely comes first. The chance is that of evidence at least this far from what is expected.",
    ),
    tableOf(["Atom", "Asserted", "Expected", "Chance", "At"], run.surprises.shown.map(row)),
    cutNote(run.surprises, "“credence check” lists all."),
  ];
}

function conflictsView() {
  const { total, shown } = run.conflicts;
  const scopes = {
    ask: "Only what bears on the questions was checked; “credence check” tries the whole base.",
    infer: "“credence check” also holds each fact against any learned theory.",
  };
  return [
    total > 0
      ? verdict("bad", counted(total, "conflict"))
      : verdict("good", run.finished ? "No conflicts" : "No conflicts so far"),
    run.scope in scopes && note(scopes[run.scope]),
    shown.map(conflictCard),
    cutNote(run.conflicts, "“credence check” lists all."),
    run.surprises.total > 0 && surprisesPart(),
  ];
}

function samplingPart() {
  if (!run.sampling) return [verdict("", "Not sampled"), note("Sampling was turned off.")];
  const {
    chains,
    sweeps,
    worlds,
    burn_in: burnIn,
    sampled,
    constant,
    worst_r_hat: rHat,
    worst_error: error,
    unsettled,
  } = run.sampling;
  const rest = constant > 0 && note(`${counted(constant, "conclusion")} cannot vary, and needed no draws.`);
  if (sampled === 0) return [verdict("", "Nothing was sampled"), rest];
  return [
    unsettled.total > 0
      ? verdict("warn", `${whole(unsettled.total)} of ${counted(sampled, "atom")} did not converge`)
      : verdict(
          "good",
          `The chains agree on ${sampled > 1 ? "all " : ""}${counted(sampled, "sampled atom")}`,
        ),
    figures([
      ["Worst R-hat", rHat?.toFixed(3) ?? "∞"],
      ["Worst sampling error", error?.toFixed(4) ?? "∞"],
      ["Chains", chains],
      ["Most sweeps", whole(sweeps)],
      ["Burn-in", whole(burnIn)],
      ...(worlds > 0 ? [["Most worlds", whole(worlds)]] : []),
    ]),
    note("R-hat is 1 where the chains agree. The error is how far a strength may move with another seed."),
    rest,
    unsettled.total > 0 &&
      tableOf(
        ["Atom", "What is wrong, and what to do"],
        unsettled.shown.map(({ atom, advice }) => [atomLink(atom), advice]),
      ),
    cutNote(unsettled, "The worst come first."),
  ];
}

function convergenceView() {
  const settings = Object.entries(run.settings).map(([name, value]) => `--${name} ${value}`);
  const facts = [
    ["Read from", listed(run.files)],
    ["Settings", settings.join("  ") || "the defaults"],
    ["Atoms", whole(run.stored)],
    ["Derivations", whole(run.derivations)],
  ];
  return [
    samplingPart(),
    html("h3", {}, "The run"),
    terms(facts),
    run.warnings.total > 0 && [
      html("h3", {}, "Warnings"),
      html(
        "ul",
        {},
        run.warnings.shown.map((text) => html("li", {}, text)),
      ),
    ],
    cutNote(run.warnings, "“--summary” holds all."),
  ];
}
