// Choosing outcomes by the filters in the address, and grouping them.

import { isInScope } from "reporting/choices.js";
import { entities, findKind, kinds, outcomes, systems } from "reporting/data.js";

export const ERRORS = "errors";

const fold = (words) => words.normalize("NFC").toLowerCase();
const nameAll = (list, separator) => list.map(({ name }) => name).join(separator);

export const nameGold = (spot) => nameAll([...new Set(spot.gold.map(({ entity }) => entity))], " or ");
export const namePredicted = (outcome) => nameAll(outcome.predicted, " and ");

/** For each way to group, the name of an outcome's group. It is also a filter in the address. */
export const GROUPS = {
  form: (outcome) => outcome.spot.words || "(no words)",
  confusion: (outcome) => (outcome.confusion ??= `${nameGold(outcome.spot) || "(no mention)"} → ${namePredicted(outcome) || "(no link)"}`),
};

function listTests({ state, scope, row }) {
  const tests = [(outcome) => outcome.rows.includes(row.number) && isInScope(outcome.spot.doc, scope)];
  if (state.outcome === ERRORS) tests.push((outcome) => findKind(outcome, row) !== "correct");
  if (kinds.includes(state.outcome)) tests.push((outcome) => findKind(outcome, row) === state.outcome);
  if (state.words?.trim()) {
    const words = fold(state.words.trim());
    tests.push(({ spot }) => (spot.folded ??= fold(spot.words)).includes(words));
  }
  if (state.entity?.trim()) {
    const wanted = fold(state.entity.trim()).replaceAll("_", " ");
    const fits = ({ name, href }) => fold(name).includes(wanted) || fold(href ?? "").replaceAll("_", " ").endsWith(`/${wanted}`) || href === state.entity.trim();
    const found = new Set(entities.filter(fits));
    tests.push(({ spot, predicted }) => predicted.some((entity) => found.has(entity)) || spot.gold.some(({ entity }) => found.has(entity)));
  }
  for (const [key, nameGroup] of Object.entries(GROUPS)) {
    if (state[key]) tests.push((outcome) => nameGroup(outcome) === state[key]);
  }
  return tests;
}

/** Each outcome that passes the filters, with its `owners`: those of the chosen systems that have it. */
export function filterOutcomes(choices) {
  const tests = listTests(choices);
  const wanted = new Set(choices.system === undefined ? choices.scope.systems : [choices.system]);
  const found = [];
  for (const outcome of outcomes) {
    if (!tests.every((test) => test(outcome))) continue;
    const owners = wanted.size === systems.length ? outcome.systems : outcome.systems.filter((system) => wanted.has(system));
    if (owners.length) found.push({ outcome, owners });
  }
  return found;
}

export const countOutcomes = (found) => found.reduce((sum, { owners }) => sum + owners.length, 0);

/** The groups, with the most errors first. */
export function groupOutcomes(found, nameGroup, row) {
  const groups = new Map();
  for (const { outcome, owners } of found) {
    const name = nameGroup(outcome);
    if (!groups.has(name)) groups.set(name, { name, errors: 0, total: 0 });
    const group = groups.get(name);
    group.total += owners.length;
    if (findKind(outcome, row) !== "correct") group.errors += owners.length;
  }
  return [...groups.values()].sort((one, other) => other.errors - one.errors || other.total - one.total);
}
