// Pictures of truth values: an atom's three histograms on one axis, and an interval in a table's row.

const SERIES = {
  primary: "Primary: the belief",
  instantaneous: "Instantaneous: the latest draws",
  evidence: "Evidence alone",
};

const percent = (share) => `${(100 * share).toFixed(2)}%`;

/** The 90% interval as a band, and the strength as a dot on it. */
function intervalBar({ value: [strength], interval: [low, high] }) {
  return svg(
    "svg",
    { class: "interval", role: "img", "aria-label": `90% interval ${range([low, high])}` },
    svg("line", { class: "track", x1: 0, x2: "100%", y1: "50%", y2: "50%" }),
    svg("line", { class: "band", x1: percent(low), x2: percent(high), y1: "50%", y2: "50%" }),
    svg("circle", { cx: percent(strength), cy: "50%", r: 3.5 }),
  );
}

function histogram(atom) {
  const present = Object.keys(SERIES).filter((series) => series in atom);
  const masses = Object.fromEntries(present.map((series) => [series, run.histograms[atom[series]]]));
  const bins = masses.primary.length;
  const tallest = Math.max(...Object.values(masses).flat());
  // The picture is one unit wide for each bin and one unit high, and is stretched to its place.
  const top = (mass) => 1 - mass / tallest;

  const bars = masses.primary.map((mass, bin) => {
    const shares = present.map((series) => `${series} ${masses[series][bin] / 10}%`).join(", ");
    return svg(
      "g",
      {},
      svg("title", {}, `${range([bin / bins, (bin + 1) / bins])}: ${shares}`),
      svg("rect", { class: "bin", x: bin, width: 1, y: 0, height: 1 }),
      svg("rect", { class: "primary", x: bin + 0.04, width: 0.92, y: top(mass), height: mass / tallest }),
    );
  });
  const outline = (mass, bin) => `V${top(mass)}H${bin + 1}`;
  const dash = (mass, bin) => (mass > 0 ? `M${bin + 0.25} ${top(mass)}h0.5` : "");
  const label = `Histograms of the strength, whose 90% interval is ${range(atom.interval)}`;
  const key = (series) => html("span", { class: `key ${series}` }, SERIES[series]);

  return html(
    "figure",
    { class: "histogram" },
    svg(
      "svg",
      {
        class: "plot",
        viewBox: `0 0 ${bins} 1`,
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": label,
      },
      bars,
      masses.evidence &&
        svg("path", { class: "evidence", d: `M0 1${masses.evidence.map(outline).join("")}V1` }),
      masses.instantaneous &&
        svg("path", { class: "instantaneous", d: masses.instantaneous.map(dash).join("") }),
    ),
    intervalBar(atom),
    html(
      "div",
      { class: "axis" },
      [0, 0.25, 0.5, 0.75, 1].map((tick) => html("span", {}, tick)),
    ),
    html(
      "figcaption",
      {},
      present.map(key),
      !masses.instantaneous && quiet("Not sampled, so there are no draws"),
    ),
  );
}
