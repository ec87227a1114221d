// Fills the page, and shows the view or the atom that the address names, so that Back and bookmarks work.

const VIEWS = ["conclusions", "observations", "conflicts", "convergence"];

function setBadge(view, text, mood = "") {
  fill(byId(`${view}-badge`), text).className = `badge ${mood}`;
}

function fillHeader() {
  const names = run.files.shown.slice(0, 3).map((file) => file.replace(/^.*\//, ""));
  const title = fill(
    byId("title"),
    run.files.total > 0 ? listed({ shown: names, total: run.files.total }) : "An empty base",
  );
  document.title = `${title.textContent} · Credence`;
  const scopes = {
    infer: "All that follows",
    ask: "What bears on the questions",
    check: "A check of the whole base",
  };
  fill(byId("subtitle"), `${scopes[run.scope]} · Credence`);

  const unsettled = run.sampling?.unsettled.total;
  setBadge("conclusions", whole(run.rows.total));
  setBadge("observations", whole(run.observations.total + run.constraints.total));
  document.querySelector('nav [href="#observations"]').hidden = !isConditioned;
  setBadge("conflicts", whole(run.conflicts.total), run.conflicts.total > 0 ? "bad" : "");
  if (unsettled > 0) setBadge("convergence", `${whole(unsettled)} unsettled`, "warn");
  else if (run.sampling?.sampled > 0) setBadge("convergence", "settled", "good");
  else setBadge("convergence", "not sampled");

  const notice = (label, text) => Boolean(text) && html("p", { class: "notice" }, html("b", {}, label), text);
  fill(
    byId("notices"),
    notice(run.finished ? "Note: " : "Stopped early: ", run.stop),
    notice("What if: ", run.settings.assume),
    notice("Given: ", isConditioned && observationsInBrief()),
  );
}

function followAddress() {
  const place = location.hash.slice(1) || (run.scope === "check" ? "conflicts" : "conclusions");
  const view = VIEWS.includes(place) ? place : "conclusions";
  for (const name of VIEWS) {
    byId(`${name}-view`).hidden = name !== view;
    document.querySelector(`nav [href="#${name}"]`).setAttribute("aria-current", name === view);
  }
  const named = Number(place.match(/^atom-(\d+)$/)?.[1]);
  const id = named in run.atoms ? named : (table.chosen ?? table.rows[0]?.id);
  if (id === undefined) {
    fill(
      byId("detail"),
      note(run.finished ? "There is no conclusion to show." : "The run stopped before any conclusion."),
    );
  } else {
    markChosen(id);
    showDetail(id);
  }
  return named in run.atoms ? byId("detail") : byId(`${view}-view`);
}

function useShortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target === byId("search")) return;
  if (event.key === "/") {
    if (byId("conclusions-view").hidden) history.pushState(null, "", "#conclusions");
    followAddress();
    byId("search").select();
    byId("search").focus();
    event.preventDefault();
  } else if (event.key === "Escape") {
    table.body.querySelector('[tabindex="0"]')?.focus();
  }
}

fillHeader();
setUpTable();
fill(byId("unanswered"), unansweredPart());
fill(byId("observations-view"), observationsView());
fill(byId("conflicts-view"), conflictsView());
fill(byId("convergence-view"), convergenceView());
followAddress();
window.onhashchange = () => followAddress().focus();
document.onkeydown = useShortcut;
