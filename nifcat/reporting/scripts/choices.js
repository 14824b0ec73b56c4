// What the address has chosen, and the controls that several views have to change it.

import { go } from "pages/address.js";
import { choose, element } from "pages/dom.js";
import { benchmarks, notRun, ratios, rows, scopes, systems } from "reporting/data.js";

export const headline = rows.find((row) => row.name === "EndToEnd");

/** A name that this report does not have, as in an address from another one, counts as no choice. */
export function readChoices(state) {
  const scope = benchmarks.find((benchmark) => benchmark.name === state.corpus) ?? scopes[0];
  const findSystem = (name) => scope.systems.find((system) => systems[system] === name);
  return {
    state,
    scope,
    row: rows.find((row) => row.name === state.row) ?? headline,
    ratio: (ratios.find(([name]) => name === state.score) ?? ratios[0])[0],
    system: findSystem(state.system),
    other: findSystem(state.other),
  };
}

export const isInScope = (doc, scope) => scope === scopes[0] || doc.corpus === scope.name;

export function rankSystems(scope, row, ratio) {
  const findValue = (system) => scope.cells[row.number][system][ratio]?.value ?? -1;
  return [...scope.systems].sort((one, other) => findValue(other) - findValue(one));
}

/** The two systems to set side by side, which are the best two unless others are chosen. */
export function choosePair({ scope, system, other }) {
  const ranked = rankSystems(scope, headline, ratios[0][0]);
  const first = system ?? ranked.find((candidate) => candidate !== other) ?? other;
  return [first, other !== undefined && other !== first ? other : ranked.find((candidate) => candidate !== first)];
}

/** Pooled scores count as missed what a system never saw, and no list has those mentions. */
export function warnOfGaps(scope, shown) {
  const partial = scope === scopes[0] ? shown.filter((system) => notRun[system].length) : [];
  const gaps = partial.length > 2 ? `${partial.length} systems were not run on every benchmark. ` : partial.map((system) => `${systems[system]} was not run on ${notRun[system].join(", ")}. `);
  return partial.length > 0 && element("p", { class: "warning" }, gaps, "Pooled scores and tests count those mentions as missed, and lists leave them out. Choose one benchmark for a fair comparison.");
}

export const controls = (...children) => element("div", { class: "controls" }, children);

export function chooseBenchmark({ scope }, alsoChanged = {}) {
  const choices = [["", "All, pooled"], ...benchmarks.map(({ name }) => [name, name])];
  const chosen = scope === scopes[0] ? "" : scope.name;
  return benchmarks.length > 0 && choose("Benchmark", choices, chosen, (corpus) => go({ corpus, ...alsoChanged }));
}

export const chooseRatio = ({ ratio }) => choose("Score", ratios, ratio, (score) => go({ score }));

export function chooseRow({ row }) {
  const choices = rows.map((each) => [each.name, each.section === "Overall" ? each.label : `${each.section}: ${each.label}`]);
  return choose("Category", choices, row.name, (name) => go({ row: name }));
}

export const listSystemChoices = (scope) => scope.systems.map((system) => [systems[system], systems[system]]);

/** Choosing for one side the system of the other side swaps the two. */
export function choosePairMember(choices, pair, side) {
  const names = pair.map((system) => systems[system]);
  const onChoice = (name) => {
    const kept = name === names[1 - side] ? names[side] : names[1 - side];
    go(side ? { system: kept, other: name } : { system: name, other: kept });
  };
  return choose(side ? "Second system" : "First system", listSystemChoices(choices.scope), names[side], onChoice);
}

export function toggleIntervals({ state }) {
  const onchange = (event) => go({ intervals: event.target.checked ? "yes" : "" });
  const box = element("input", { type: "checkbox", "data-key": "intervals", checked: Boolean(state.intervals), onchange });
  return element("label", { class: "toggle" }, box, " Show 95% intervals");
}
