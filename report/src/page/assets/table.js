// The table of conclusions: its search, its order, and the row that is chosen.

const ROWS_AT_A_TIME = 100;
const collator = new Intl.Collator("en", { numeric: true });
const folded = (text) => visible(text).normalize("NFC").toLowerCase();
const byNumber = (key) => (first, second) => key(first) - key(second);

const allRows = run.rows.shown.map(({ atom, news, question }) => ({
  ...run.atoms[atom],
  id: atom,
  news,
  question,
  words: folded(run.atoms[atom].name),
}));
const hasManyQuestions = new Set(allRows.map((row) => row.question)).size > 1;

// `sign` is the direction of a column's first sort.
const COLUMNS = [
  {
    label: "Atom",
    sign: 1,
    compare: (first, second) => collator.compare(first.name, second.name),
    cell: (row) => [
      atomName(row.name),
      hasManyQuestions && row.question !== row.name && html("small", {}, `answers ${row.question}`),
    ],
  },
  {
    label: "Strength",
    sign: -1,
    compare: byNumber((row) => row.value[0]),
    cell: (row) => probability(row.value[0]),
  },
  {
    label: "90% interval",
    hint: "Sorts by width",
    sign: 1,
    compare: byNumber((row) => row.interval[1] - row.interval[0]),
    cell: intervalBar,
  },
  {
    label: "Confidence",
    sign: -1,
    compare: byNumber((row) => row.value[1]),
    cell: (row) => probability(row.value[1]),
  },
  {
    label: "News",
    hint: "How informative it is: its confidence, times its distance from its own evidence, its base rate or ½",
    sign: -1,
    compare: byNumber((row) => row.news),
    cell: (row) => quiet(row.news.toFixed(2)),
  },
];

const table = { body: byId("table").tBodies[0], rows: allRows, column: null, sign: 1, chosen: null };

function drawRowsUpTo(end) {
  for (const row of table.rows.slice(table.body.rows.length, end)) {
    const line = html(
      "tr",
      { tabindex: -1 },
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
  table.rows = allRows.filter((row) => wanted.every((word) => row.words.includes(word)));
  if (table.column) table.rows.sort((first, second) => table.sign * table.column.compare(first, second));
  table.body.replaceChildren();
  drawRowsUpTo(ROWS_AT_A_TIME);

  const unanswered = run.unanswered.total;
  const isCut = leftOut(run.rows) > 0;
  const held = isCut
    ? `the ${whole(allRows.length)} most informative of ${counted(run.rows.total, "conclusion")}`
    : counted(allRows.length, "conclusion");
  const start = wanted.length > 0 ? `Found ${whole(table.rows.length)} among` : "Showing";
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
  refreshTable();
}
