// The first view: the summary in words, the systems by benchmarks, and every setting and caveat.

import { addressWith } from "pages/address.js";
import { element } from "pages/dom.js";
import { downloadButton } from "pages/download.js";
import { drawRanking } from "reporting/categories.js";
import { chooseRatio, chooseRow, controls, headline, rankSystems, toggleIntervals } from "reporting/choices.js";
import { averages, benchmarks, scopes, systems } from "reporting/data.js";
import { drawHeatCell, drawRow, drawTable, finishHeatMap } from "reporting/tables.js";

// These parts are in the HTML, so that they show even where scripts do not run.
const [words, details] = ["summary", "details"].map((id) => document.getElementById(id));

export function drawSummary(choices) {
  if (benchmarks.length) return [words, drawBenchmarks(choices), details];
  const overall = { ...choices, row: headline, system: undefined };
  return [words, element("h2", {}, "EndToEnd scores"), drawRanking(overall), details];
}

function drawBenchmarks(choices) {
  const { row, ratio, state } = choices;
  const columns = [...benchmarks, scopes[0]];
  const names = [...benchmarks.map(({ name }) => name), "All, pooled"];
  const hasAverage = row === headline;
  const findScore = (scope, system) => scope.cells[row.number][system]?.[ratio];
  const findAverage = (system) => averages[system]?.[ratio];
  const ranked = rankSystems(scopes[0], row, ratio);
  if (hasAverage) ranked.sort((one, other) => (findAverage(other)?.value ?? -1) - (findAverage(one)?.value ?? -1));

  const drawCell = (system, scope, column) => drawHeatCell(findScore(scope, system), {
    href: addressWith({ view: "categories", corpus: scope === scopes[0] ? "" : scope.name, system: systems[system] }),
    key: `${system} ${column}`,
    label: `${systems[system]} on ${names[column]}`,
    showsInterval: Boolean(state.intervals),
  });
  const drawSystem = (system) => drawRow(systems[system], [
    ...columns.map((scope, column) => drawCell(system, scope, column)),
    ...(hasAverage ? [element("b", {}, findAverage(system)?.text ?? "–")] : []),
  ]);
  const listRows = () => [
    ["system", "benchmark", "category", ratio, "95% interval"],
    ...ranked.flatMap((system) => [
      ...columns.map((scope, n) => [systems[system], names[n], row.label, findScore(scope, system)?.text, findScore(scope, system)?.range]),
      ...(hasAverage ? [[systems[system], "Average", row.label, findAverage(system)?.text, ""]] : []),
    ]),
  ];
  const sizes = drawRow("Gold mentions", [...columns.map((scope) => scope.gold[row.number]), ...(hasAverage ? [""] : [])], { class: "soft" });
  const table = drawTable("benchmarks", ["System", ...names, ...(hasAverage ? ["Average"] : [])], [sizes, ranked.map(drawSystem)]);
  return [
    element("h2", {}, "Systems by benchmarks"),
    controls(chooseRow(choices), chooseRatio(choices), toggleIntervals(choices)),
    finishHeatMap(table, columns.length),
    element("p", { class: "soft" }, "Choose a score to see its categories and its mentions. A dash means that the system was not run there, or that there is nothing to score. The average gives each benchmark the same weight, and pooling gives each mention the same, so that a benchmark with a dash counts as missed. ", downloadButton("benchmarks", listRows)),
  ];
}
