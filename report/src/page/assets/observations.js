// What the answers are conditioned on: observed facts and constraints, and the world that best accounts for them.

const OBSERVATIONS_IN_BRIEF = 6;

/** Whether each observed atom holds, by its name. */
const observed = new Map(run.observations.shown.map(({ name, holds }) => [name, holds]));

function observationsInBrief() {
  const { shown, total } = run.observations;
  const names = shown.slice(0, OBSERVATIONS_IN_BRIEF).map(({ name, holds }) => (holds ? name : `not ${name}`));
  const constraints = run.constraints.total;
  return html(
    "a",
    { href: "#observations" },
    listed({ shown: names, total }),
    constraints > 0 && [total > 0 && "; ", counted(constraints, "constraint")],
  );
}

const truthRow = ({ name, holds, place }) => [atomName(name), String(holds), place];

function accountPart({ members, probability: chance }) {
  return html(
    "section",
    { id: "account" },
    html("h3", {}, "What best accounts for them"),
    note(
      chance === null
        ? "This is the best single world that a search found."
        : `This is the most probable single world, at ${probability(chance)}.`,
    ),
    tableOf(["Atom", "Holds", "At"], members.shown.map(truthRow)),
    cutNote(members, "The least expected come first."),
  );
}

function observationsView() {
  const { observations, constraints, account } = run;
  const constraintRow = ({ atom, instances }) => [
    atomLink(atom),
    probability(run.atoms[atom].value?.[0] ?? 1),
    whole(instances),
    placeOf(run.atoms[atom]),
  ];
  return [
    html("h2", {}, "Every answer is conditioned on these"),
    observations.total > 0 && [
      html("h3", {}, "Observed"),
      tableOf(["Atom", "Holds", "At"], observations.shown.map(truthRow)),
      cutNote(observations, ""),
    ],
    constraints.total > 0 && [
      html("h3", {}, "Constraints"),
      tableOf(["Rule", "Strength", "Instances", "At"], constraints.shown.map(constraintRow)),
      cutNote(constraints, ""),
    ],
    account && accountPart(account),
  ];
}
