// The run's data, and the small pieces that every view is made of. Text enters the page only through
// `fill`, as text nodes, so no name is ever read as markup.

// The files beside assets/ write it. A list is {shown, total}, and an atom is a place in `atoms`.
const run = JSON.parse(document.getElementById("data").textContent);
// A value without doubt comes without a count, since JSON has no infinity, and without an interval.
for (const atom of run.atoms) {
  if (atom.value && !atom.interval) Object.assign(atom, { count: null, interval: [atom.value[0], atom.value[0]] });
}

const isConditioned = run.observations.total + run.constraints.total > 0;

const byId = (id) => document.getElementById(id);

/** Spells out the characters that would be invisible or would turn the text around. */
function visible(text) {
  const hidden = /[\p{Cc}\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/gu;
  return text.replace(hidden, (character) => `\\u{${character.codePointAt(0).toString(16)}}`);
}

/** Replaces the children. Lists are flattened, and null, undefined and false are left out. */
function fill(parent, ...children) {
  const kept = children.flat(Infinity).filter((child) => (child ?? false) !== false);
  parent.replaceChildren(...kept.map((child) => (child instanceof Node ? child : visible(String(child)))));
  return parent;
}

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

const html = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const quiet = (...children) => html("span", { class: "quiet" }, children);
const note = (...children) => html("p", { class: "note" }, children);

/** A value that is neither 0 nor 1 never reads as one of them. */
function probability(value) {
  if (value > 0 && value < 0.001) return value.toExponential(0);
  return value >= 0.9995 && value < 1 ? ">.999" : value.toFixed(3);
}

const range = ([low, high]) => `${probability(low)}–${probability(high)}`;
const whole = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const belief = ([strength, confidence]) => [
  html("b", {}, probability(strength)),
  quiet(` confidence ${probability(confidence)}`),
];

const leftOut = (list) => list.total - list.shown.length;
const andMore = (list) => leftOut(list) > 0 && ` and ${whole(leftOut(list))} more`;
const cutNote = (list, remedy) =>
  leftOut(list) > 0 && note(`These are the first ${whole(list.shown.length)} of ${whole(list.total)}. ${remedy}`);
const listed = (names) => [names.shown.join(", "), andMore(names)];

const COMMON_LINK = /^((?:Inheritance|Member|Subset|Similarity|Implication|Equivalence)(?=\())?(.*)$/s;

/** The type of a common link recedes, so that what it links stands out. */
function atomName(name) {
  const [, type, rest] = name.match(COMMON_LINK);
  return html("bdi", { class: "name" }, type && [quiet(type), html("wbr", {})], rest);
}

const atomLink = (id) => html("a", { href: `#atom-${id}` }, atomName(run.atoms[id].name));

const methodOf = ({ method, error }) => (error ? `${method} ±${probability(error)}` : method);

/** Where an atom was stated, or undefined. */
function placeOf({ statements }) {
  return statements && statements.shown[0].place + (statements.total > 1 ? ` +${statements.total - 1}` : "");
}

/** A column that is empty in every row is left out. */
function tableOf(headings, rows) {
  const isUsed = headings.map((_, column) => rows.some((cells) => Boolean(cells[column])));
  const line = (tag, cells) =>
    html(
      "tr",
      {},
      cells.map((cell, column) => isUsed[column] && html(tag, {}, cell)),
    );
  const body = html(
    "tbody",
    {},
    rows.map((cells) => line("td", cells)),
  );
  return html("table", { class: "facts" }, html("thead", {}, line("th", headings)), body);
}

/** A list of pairs of a term and its value. Pairs that are false are left out. */
function terms(pairs) {
  const entry = ([term, value]) => [html("dt", {}, term), html("dd", {}, value)];
  return html("dl", { class: "terms" }, pairs.filter(Boolean).map(entry));
}

/** Large numbers under their labels. */
function figures(pairs) {
  const figure = ([label, value]) => html("div", {}, html("dt", {}, label), html("dd", {}, value));
  return html("dl", { class: "figures" }, pairs.map(figure));
}
