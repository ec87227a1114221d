// The table of conclusions: its search, its order, and the row that is chosen.

const ROWS_AT_A_TIME = 100;
const collator = new Intl.Collator("en", { numeric: true });
const folded = (text) => visible(text).normalize("NFC").toLowerCase();
const byNumber = (key) => (first, second) => key(first) - key(second);

const allRows = run.rows.shown.map(({ atom, ...row }) => ({
  ...run.atoms[atom],
  ...row,
  id: atom,
  words: folded(run.atoms[atom].name),
}));

/** The values of a choice are searched and sorted as one. Any other row is a group by itself. */
const allGroups = [];
for (const row of allRows) {
  const continues = row.choice !== undefined && allGroups.at(-1)?.[0].choice === row.choice;
  if (continues) allGroups.at(-1).push(row);
  else allGroups.push([row]);
}

const isObserved = (row) => observed.has(row.name);

/** How far the observations moved a group. What was itself observed is no finding, and so comes last. */
function shiftOf(group) {
  if (group.some((row) => isObserved(row) && (observed.get(row.name) || group.length === 1))) return -1;
  return Math.max(...group.map(({ value: [strength], prior }) => Math.abs(strength - (prior ?? strength))));
}

const hasDoubt = allRows.some((row) => row.count !== null);

// `compare` takes two groups, and `sign` is the direction of a column's first sort.
const COLUMNS = [
  {
    label: "Atom",
    sign: 1,
    compare: ([first], [second]) => collator.compare(first.name, second.name),
    cell: (row) => [
      atomName(row.name),
      row.question && row.question !== row.name && html("small", {}, `answers ${row.question}`),
    ],
  },
  {
    label: "Strength",
    sign: -1,
    compare: byNumber(([row]) => row.value[0]),
    cell: (row) => probability(row.value[0]),
  },
  allRows.some((row) => row.interval[0] < 1) && {
    label: hasDoubt ? "90% interval" : "0 to 1",
    hint: "Sorts by the width of the interval",
    sign: 1,
    compare: byNumber(([row]) => row.interval[1] - row.interval[0]),
    cell: intervalBar,
  },
  hasDoubt && {
    label: "Confidence",
    sign: -1,
    compare: byNumber(([row]) => row.value[1]),
    cell: (row) => probability(row.value[1]),
  },
  isConditioned && {
    label: "Before",
    hint: "The strength before any observation. Sorts by how far the observations moved it.",
    sign: -1,
    compare: byNumber(shiftOf),
    cell: (row) => row.prior !== undefined && quiet(probability(row.prior)),
  },
  {
    label: "Method",
    sign: 1,
    compare: ([first], [second]) => collator.compare(first.method, second.method),
    cell: (row) => quiet(isObserved(row) ? "observed" : row.method),
  },
].filter(Boolean);

const table = {
  body: byId("table").tBodies[0],
  rows: allRows,
  relation: null,
  column: null,
  sign: 1,
  chosen: null,
};

function drawRowsUpTo(end) {
  for (const row of table.rows.slice(table.body.rows.length, end)) {
    const isValue = run.choices[row.choice]?.total > 1;
    const continues = isValue && table.rows[table.body.rows.length + 1]?.choice === row.choice;
    const line = html(
      "tr",
      { tabindex: -1, class: `${isValue ? "value" : ""} ${continues ? "continues" : ""}` },
      COLUMNS.map((column) => html("td", {}, column.cell(row))),
    );
    line.onclick = () => chooseRow(line.sectionRowIndex);
    table.body.append(line);
  }
  byId("more").hidden = table.body.rows.length === table.rows.length;
  markChosen(table.chosen);
}

/** One row is in the order of Tab: the chosen one, or else the first. */
function markChosen(id) {
  table.chosen = id;
  const lines = [...table.body.rows];
  const chosen = table.rows.findIndex((row) => row.id === id);
  lines.forEach((line, place) => {
    line.setAttribute("aria-current", place === chosen);
    line.tabIndex = place === (chosen in lines ? chosen : 0) ? 0 : -1;
  });
}

function chooseRow(place) {
  if (!(place in table.rows)) return;
  drawRowsUpTo(place + 1);
  const { id } = table.rows[place];
  history.replaceState(null, "", `#atom-${id}`);
  markChosen(id);
  showDetail(id);
  table.body.rows[place].focus();
}

function refreshTable() {
  const wanted = byId("search").value.split(/\s+/).filter(Boolean).map(folded);
  const matches = (row) =>
    row.relation === (table.relation ?? row.relation) && wanted.every((word) => row.words.includes(word));
  const groups = allGroups.filter((group) => group.some(matches));
  if (table.column) groups.sort((first, second) => table.sign * table.column.compare(first, second));
  table.rows = groups.flat();
  table.body.replaceChildren();
  drawRowsUpTo(ROWS_AT_A_TIME);

  const unanswered = run.unanswered.total;
  const isCut = leftOut(run.rows) > 0;
  const held = isCut
    ? `the ${whole(allRows.length)} most informative of ${counted(run.rows.total, "conclusion")}`
    : counted(allRows.length, "conclusion");
  const start = wanted.length > 0 || table.relation !== null ? `Found ${whole(table.rows.length)} among` : "Showing";
  fill(
    byId("tally"),
    `${start} ${held}.`,
    isCut && " “credence ask” reaches the rest.",
    unanswered > 0 && ` Below them: ${counted(unanswered, "question")} without an answer.`,
  );
}

function sortBy(column, heading) {
  table.sign = table.column === column ? -table.sign : column.sign;
  table.column = column;
  for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", table.sign > 0 ? "ascending" : "descending");
  refreshTable();
}

function moveInTable(event) {
  const place = event.target.sectionRowIndex;
  const last = table.rows.length - 1;
  const targets = {
    ArrowDown: place + 1,
    ArrowUp: place - 1,
    PageDown: place + 10,
    PageUp: place - 10,
    Home: 0,
    End: last,
  };
  if (event.key === "Enter") {
    chooseRow(place);
    byId("detail").focus();
  } else if (event.key in targets) {
    chooseRow(Math.max(0, Math.min(last, targets[event.key])));
    event.preventDefault();
  }
}

/** A button for each relation, which keeps only its rows. */
function relationFilters() {
  const buttons = run.relations.shown.map(({ name, answers }, relation) => {
    const button = html("button", { class: "badge", "aria-pressed": false }, name, " ", quiet(whole(answers)));
    button.onclick = () => {
      table.relation = table.relation === relation ? null : relation;
      buttons.forEach((other, place) => other.setAttribute("aria-pressed", place === table.relation));
      refreshTable();
    };
    return button;
  });
  return buttons.length > 1 && [buttons, quiet(andMore(run.relations))];
}

function setUpTable() {
  const headingOf = (column) => {
    const button = html("button", column.hint ? { title: column.hint } : {}, column.label);
    button.onclick = () => sortBy(column, button.parentNode);
    return html("th", { scope: "col" }, button);
  };
  fill(byId("table").tHead.rows[0], COLUMNS.map(headingOf));
  table.body.onkeydown = moveInTable;
  byId("more").onclick = () => drawRowsUpTo(table.body.rows.length + ROWS_AT_A_TIME);
  byId("search").oninput = refreshTable;
  byId("search").onkeydown = (event) => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    chooseRow(0);
    event.preventDefault();
  };
  fill(byId("relations"), relationFilters());
  const before = COLUMNS.findIndex((column) => column.label === "Before");
  if (before >= 0) sortBy(COLUMNS[before], byId("table").tHead.rows[0].cells[before]);
  else refreshTable();
}
