// The scores by category, and beside them all that is known of the chosen cell.

import { addressWith } from "pages/address.js";
import { counted, element, joined, thousands } from "pages/dom.js";
import { downloadButton } from "pages/download.js";
import { useArrowKeys } from "pages/keyboard.js";
import { chooseBenchmark, chooseRatio, controls, rankSystems, toggleIntervals, warnOfGaps } from "reporting/choices.js";
import { findKind, findTest, kinds, ratios, rows, scopes, systems } from "reporting/data.js";
import { countOutcomes, ERRORS, filterOutcomes } from "reporting/filtering.js";
import { drawOutcomes, drawSign } from "reporting/mentions.js";
import { addSections, drawHeatCell, drawRow, drawTable, finishHeatMap } from "reporting/tables.js";

const ERRORS_TO_SHOW = 10;
const explanations = document.getElementById("explanations");

export function drawCategories(choices) {
  const { scope, row, ratio } = choices;
  const chosen = { ...choices, system: choices.system ?? rankSystems(scope, row, ratio)[0] };
  const heading = element("h2", {}, scope === scopes[0] ? "Scores by category" : `Scores by category on ${scope.name}`);
  const summary = scope !== scopes[0] && scope.summary.map((paragraph) => element("p", {}, paragraph));
  const tools = controls(chooseBenchmark(choices), chooseRatio(choices), toggleIntervals(choices));
  if (chosen.system === undefined) return [heading, summary, tools];
  const table = element("div", {}, drawHeatMap(chosen), explanations, downloadButton("scores", () => listScores(scope)));
  return [heading, summary, tools, warnOfGaps(scope, scope.systems), element("div", { class: "beside" }, table, drawCell(chosen))];
}

function drawHeatMap({ scope, ratio, state, row: chosenRow, system: chosenSystem }) {
  const drawOne = (row) => drawRow(row.label, [
    element("span", { class: "soft" }, scope.gold[row.number]),
    ...scope.systems.map((system) => drawHeatCell(scope.cells[row.number][system][ratio], {
      href: addressWith({ row: row.name, system: systems[system] }),
      key: `${row.name} ${system}`,
      label: `${systems[system]}, ${row.label}`,
      isCurrent: row === chosenRow && system === chosenSystem,
      showsInterval: Boolean(state.intervals),
    })),
  ]);
  const headings = ["Category", "Gold", ...scope.systems.map((system) => systems[system])];
  return finishHeatMap(drawTable("heat", headings, addSections(rows, headings.length, drawOne)), scope.systems.length);
}

function* listScores(scope) {
  yield ["benchmark", "system", "category", "gold", "predicted", "correct", ...ratios.flatMap(([name]) => [name, `${name} 95% interval`])];
  for (const row of rows) {
    for (const system of scope.systems) {
      const cell = scope.cells[row.number][system];
      const scores = ratios.flatMap(([name]) => [cell[name]?.text, cell[name]?.range]);
      yield [scope.name, systems[system], row.label, scope.gold[row.number].replaceAll(",", ""), cell.predicted, cell.correct, ...scores];
    }
  }
}

function drawCell(choices) {
  const { scope, row, system } = choices;
  const cell = scope.cells[row.number][system];
  const figures = ratios.map(([name, label]) =>
    [`${label} `, element("b", {}, cell[name]?.text ?? "–"), cell[name]?.range && ` (${cell[name].range})`]);
  const counts = row.isFuzzy
    ? `The degrees of the gold mentions add up to ${scope.gold[row.number]}. Precision is that of EndToEnd.`
    : `${scope.gold[row.number]} gold, ${thousands(cell.predicted)} predicted, ${thousands(cell.correct)} correct.`;
  return element("section", { id: "cell", "aria-label": "The chosen score" },
    element("h3", {}, `${systems[system]}: ${row.label}`),
    element("p", { id: "figures" }, joined(figures, " · "), element("br"), element("span", { class: "soft" }, counts)),
    drawRanking(choices),
    drawBehind(choices),
    element("button", { class: "narrow", onclick: () => document.querySelector("#heat [aria-current]").focus() }, "Back to the table"));
}

/** The systems on one row, best first, each with its interval and its test against the chosen one. */
export function drawRanking({ scope, row, ratio, system: chosen }) {
  const ranked = rankSystems(scope, row, ratio);
  const reference = chosen ?? ranked[0];
  const findScore = (system) => scope.cells[row.number][system][ratio];
  const hasTests = Object.keys(scope.tests[row.number]).length > 0;
  const drawTest = (system) => {
    const test = findTest(scope, row, system, reference);
    const href = addressWith({ view: "compare", row: row.name, system: systems[system], other: systems[reference] });
    return test ? element("a", { href, class: test.isSignificant && "significant" }, `${test.difference}, ${test.p}`) : "";
  };
  const drawOne = (system) => {
    const name = element("a", { href: addressWith({ view: "categories", row: row.name, system: systems[system] }), "data-key": `ranked ${system}` }, systems[system]);
    return drawRow(name, [findScore(system)?.text ?? "–", drawInterval(findScore(system)), ...(hasTests ? [drawTest(system)] : [])]);
  };
  const listRows = () => [
    ["system", ratio, "95% interval", `F1 minus that of ${systems[reference]}`, "p"],
    ...ranked.map((system) => {
      const test = findTest(scope, row, system, reference);
      return [systems[system], findScore(system)?.text, findScore(system)?.range, test?.difference, test?.p];
    }),
  ];
  const label = ratios.find(([name]) => name === ratio)[1];
  const headings = ["System", label, "95% interval", ...(hasTests ? [`ΔF1 to ${systems[reference]}`] : [])];
  return [
    useArrowKeys(drawTable("ranking", headings, ranked.map(drawOne)), "tbody a"),
    element("p", { class: "soft" }, hasTests && "Bold differences are unlikely to be chance. ", downloadButton("ranking", listRows)),
  ];
}

function drawInterval(score) {
  if (!score?.bounds) return "–";
  const [low, high] = score.bounds.map((bound) => 100 * bound);
  const bar = element("i", { style: `left: ${low}%; width: ${high - low}%` });
  const dot = element("i", { class: "dot", style: `left: ${100 * score.value}%` });
  return [element("span", { class: "interval" }, bar, dot), element("small", {}, score.range)];
}

function drawBehind(choices) {
  const { row, system } = choices;
  const found = filterOutcomes({ ...choices, state: {} });
  const filters = { view: "outcomes", row: row.name, system: systems[system], words: null, entity: null, form: null, confusion: null, group: null };
  const link = (outcome, ...words) => element("a", { href: addressWith({ ...filters, outcome }) }, words);
  const tallies = kinds.map((kind) => [kind, countOutcomes(found.filter(({ outcome }) => findKind(outcome, row) === kind))]);
  const errors = found.filter(({ outcome }) => findKind(outcome, row) !== "correct");
  const byKind = tallies.filter(([, count]) => count).map(([kind, count]) => element("span", {}, drawSign(kind), " ", link(kind, `${thousands(count)} ${kind}`)));
  return [
    element("h4", {}, link("", counted(countOutcomes(found), "outcome"))),
    element("p", { id: "tallies", class: "legend" }, joined(byKind, " ")),
    drawOutcomes(errors.slice(0, ERRORS_TO_SHOW), row),
    errors.length > ERRORS_TO_SHOW && element("p", {}, link(ERRORS, `All ${counted(countOutcomes(errors), "error")}`)),
  ];
}
