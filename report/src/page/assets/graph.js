// An explanation as a graph that steps down to the right: under an atom its derivations, beside each of those
// its premises, and so on. An atom is explained once, where it stands nearest to the top atom; an arc in the
// margin joins its other uses to that place.

const GRAPH = { mostBoxes: 32, mostLevels: 3, indent: 30, gap: 22, height: 42, pitch: 50, leastWidth: 270 };

/** The boxes, level by level. A box's `own` hang from it, and its `home` is the atom's first box. */
function unfold(rootId) {
  const boxes = [{ id: rootId, own: [] }];
  const homes = new Map([[rootId, boxes[0]]]);
  const hang = (parent, contents) => {
    const box = { ...contents, parent, own: [] };
    parent.own.push(box);
    boxes.push(box);
    return box;
  };
  const open = (box) => {
    const { asserted, steps } = run.atoms[box.id];
    if (asserted) hang(box, { evidenceOf: box.id });
    for (const step of steps.shown) {
      const stepBox = hang(box, { step });
      for (const id of step.premises.shown) {
        const premise = hang(stepBox, { id, home: homes.get(id), isNegated: step.negated?.includes(id) });
        if (!premise.home) homes.set(id, premise);
      }
      if (leftOut(step.premises) > 0)
        hang(stepBox, { rest: counted(leftOut(step.premises), "more premise") });
    }
    if (leftOut(steps) > 0)
      hang(box, { rest: `${counted(leftOut(steps), "more derivation")}, none stronger` });
  };

  // A level opens whole or not at all, so that no argument pushes its equals out of sight.
  for (let level = 0; level < GRAPH.mostLevels; ++level) {
    const closed = boxes.filter((box) => isFolded(box) && run.atoms[box.id].steps.shown.length > 0);
    const added = closed
      .flatMap((box) => run.atoms[box.id].steps.shown)
      .flatMap((step) => step.premises.shown);
    if (level > 0 && boxes.length + added.length > GRAPH.mostBoxes) break;
    closed.forEach(open);
  }
  return boxes;
}

const isFolded = ({ id, home, own }) => Boolean(run.atoms[id]?.steps) && !home && own.length === 0;

/** Places a box and all that hangs from it, and returns the next free row. */
function arrange(box, x, row, stepWidth) {
  Object.assign(box, { x, y: row * GRAPH.pitch, width: box.step && stepWidth });
  const [ownX, ownRow] = box.step ? [x + stepWidth + GRAPH.gap, row] : [x + GRAPH.indent, row + 1];
  const end = box.own.reduce((next, child) => arrange(child, ownX, next, stepWidth), ownRow);
  return Math.max(row + 1, end);
}

const placeTag = (text) => html("span", { class: "place" }, text?.replace(/^.*\//, ""));

function atomBox(box) {
  const { id, home, parent } = box;
  const folded = isFolded(box);
  const atom = run.atoms[id];
  const logOdds = parent?.step.log_odds?.[id];
  // Where derivations revise an atom's evidence, the evidence has a box of its own.
  const place = atom.steps ? undefined : placeOf(atom);
  const classes = [
    "box",
    place ? "stated" : "derived",
    !parent && "root",
    home && "again",
    folded && "folded",
  ];
  const title = [atom.name, atom.value && `confidence ${probability(atom.value[1])}`, place];
  return html(
    "a",
    {
      class: classes.filter(Boolean).join(" "),
      href: `#atom-${id}`,
      title: title.filter(Boolean).map(visible).join("\n"),
    },
    box.isNegated && quiet("unless"),
    atomName(atom.name),
    logOdds !== undefined && quiet(`${logOdds > 0 ? "+" : ""}${logOdds.toFixed(2)} log-odds`),
    placeTag(folded ? "more behind it" : place),
    html("b", {}, atom.value ? probability(atom.value[0]) : "unknown"),
  );
}

function evidenceBox({ evidenceOf }) {
  const atom = run.atoms[evidenceOf];
  return html(
    "div",
    { class: "box stated", title: `confidence ${probability(atom.asserted[1])}` },
    html("span", { class: "name" }, "Its own evidence"),
    placeTag(placeOf(atom)),
    html("b", {}, probability(atom.asserted[0])),
  );
}

/** A rule of the user's stands beside its step, so the step needs only to say what it does. */
const stepName = ({ rule, effect }) => (rule.includes("instantiation") ? effect : rule);

function stepBox({ step }) {
  const { rule, value, share, effect, approximate } = step;
  const number = (approximate ? "≈" : "") + probability(value[0]);
  const title = `${visible(rule)} ${effect ? "applies at" : "gives"} ${number} with confidence ${probability(value[1])}`;
  const weight = !effect && quiet(share === null ? "pooled" : `${Math.round(100 * share)}%`);
  const numbers = html("span", {}, html("b", {}, number), weight);
  return html("div", { class: "box step", title }, html("bdi", {}, stepName(step)), numbers);
}

function contentsOf(box) {
  if ("step" in box) return stepBox(box);
  if ("evidenceOf" in box) return evidenceBox(box);
  return "rest" in box ? html("div", { class: "box rest" }, box.rest) : atomBox(box);
}

const middleOf = (box) => box.y + GRAPH.height / 2;

/** The line from a box to the one that it hangs from. */
function stem(box) {
  const { indent, gap, height } = GRAPH;
  const { parent } = box;
  const turn = (x, radius) => `V${middleOf(box) - radius}q0 ${radius} ${radius} ${radius}H${x}`;
  if (!parent.step)
    return svg("path", { d: `M${parent.x + indent / 2} ${parent.y + height}${turn(box.x, 8)}` });
  const start = `M${parent.x + parent.width} ${middleOf(parent)}`;
  return svg("path", {
    d: box.y === parent.y ? `${start}H${box.x}` : `${start}h${gap / 2 - 6}q6 0 6 6${turn(box.x, 6)}`,
  });
}

function arc(box) {
  const [from, to] = [middleOf(box), middleOf(box.home)];
  const bulge = Math.min(30, 10 + Math.abs(from - to) / 20);
  return svg("path", { d: `M0 ${from}C${bulge} ${from} ${bulge} ${to} 0 ${to}` });
}

function explanationGraph(rootId) {
  const boxes = unfold(rootId);
  const longestRule = Math.max(...boxes.map((box) => (box.step ? stepName(box.step).length : 0)));
  const hasShares = boxes.some(({ step }) => step && !step.effect);
  const stepWidth = Math.min(190, Math.max(hasShares ? 104 : 72, 20 + 6.5 * longestRule));
  const height = arrange(boxes[0], 0, 0, stepWidth) * GRAPH.pitch;
  const width = Math.max(...boxes.map((box) => box.x)) + GRAPH.leastWidth;
  const arcs = new Map(boxes.filter((box) => box.home).map((box) => [box, arc(box)]));

  const draw = (box) => {
    const node = contentsOf(box);
    const extent = box.step ? `width: ${box.width}px` : "right: 0";
    node.style.cssText = `left: ${box.x}px; top: ${box.y}px; height: ${GRAPH.height}px; ${extent}`;
    const light = (on) => () =>
      arcs.forEach((path, { id }) => path.classList.toggle("lit", on && id === box.id));
    node.onmouseenter = node.onfocus = light(true);
    node.onmouseleave = node.onblur = light(false);
    // Depth first, so that Tab and a screen reader follow each argument to its end.
    return [node, box.own.map(draw)];
  };
  const lines = [svg("svg", {}, boxes.slice(1).map(stem)), svg("svg", { class: "arcs" }, [...arcs.values()])];
  const sheet = html("div", { style: `min-width: ${width}px; height: ${height}px` }, lines, draw(boxes[0]));
  return html("div", { class: "graph" }, sheet);
}
