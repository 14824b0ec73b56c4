// The report's views, and the way between them.

import { addressWith, follow } from "pages/address.js";
import { element } from "pages/dom.js";
import { downloadButton } from "pages/download.js";
import { useArrowKeys } from "pages/keyboard.js";
import { drawCategories } from "reporting/categories.js";
import { readChoices } from "reporting/choices.js";
import { drawComparison } from "reporting/compare.js";
import { documents, slices, systems } from "reporting/data.js";
import { drawDocuments, revealChosenSpan } from "reporting/documents.js";
import { drawOutcomeList } from "reporting/outcomes.js";
import { drawSummary } from "reporting/summary.js";
import { drawRow, drawTable, paginate } from "reporting/tables.js";

const curves = document.getElementById("curves");

function drawSlices({ state }) {
  const [shown, pager] = paginate(slices.rows, state);
  const keyOf = new Map(slices.areDocuments ? documents.flatMap(({ id, key }) => [[id, key], [key, key]]) : []);
  const drawName = (name) => (keyOf.has(name) ? element("a", { href: addressWith({ view: "documents", doc: keyOf.get(name), corpus: null }) }, name) : name);
  const table = drawTable("slices", slices.headings, shown.map(([name, ...cells]) => drawRow(drawName(name), cells)));
  useArrowKeys(table, "tbody a");
  table.tabIndex = 0;
  const download = downloadButton("slices", () => [slices.headings, ...slices.rows]);
  return [element("h2", {}, slices.title), element("p", {}, download), pager, table];
}

const views = [
  { name: "", title: "Summary", draw: drawSummary },
  { name: "categories", title: "Categories", draw: drawCategories },
  slices && { name: "slices", title: slices.title, draw: drawSlices },
  { name: "outcomes", title: "Outcomes", draw: drawOutcomeList },
  systems.length > 1 && { name: "compare", title: "Two systems", draw: drawComparison },
  { name: "documents", title: "Documents", draw: drawDocuments },
  curves && { name: "curves", title: "Fuzzy recall", draw: () => [curves] },
].filter(Boolean);

const reportTitle = document.title;

function draw(state) {
  const current = views.find(({ name }) => name === state.view) ?? views[0];
  // What was chosen carries over to the next view, and the filters of one list do not.
  const { corpus, row, system, other, score, intervals } = state;
  const kept = (view) => (view.name ? { corpus, row, system, other, score, intervals } : { score, intervals });
  const links = views.map((view) =>
    element("a", { href: addressWith({ view: view.name }, kept(view)), "aria-current": view === current && "page" }, view.title));
  document.querySelector("nav").replaceChildren(...links);
  document.title = `${current.title} · ${reportTitle}`;
  return current.draw(readChoices(state));
}

let wasCellChosen = false;
addEventListener("click", (event) => {
  wasCellChosen = Boolean(event.target.closest("#heat a, #tallies a.count"));
});

/** In a narrow window the chosen cell's panel lies below its table, where it would go unseen. */
function reveal() {
  revealChosenSpan();
  const panel = document.getElementById("cell");
  const isBelow = panel && panel.offsetLeft === panel.previousSibling.offsetLeft;
  if (wasCellChosen && isBelow) {
    panel.tabIndex = -1;
    panel.focus({ preventScroll: true });
    panel.scrollIntoView();
  }
  wasCellChosen = false;
}

follow(document.getElementById("view"), draw, reveal);
