// The one list of outcomes, across systems, with its filters and its groups.

import { addressWith, amend, go, readState } from "pages/address.js";
import { choose, counted, element, thousands } from "pages/dom.js";
import { downloadButton } from "pages/download.js";
import { useArrowKeys } from "pages/keyboard.js";
import { chooseBenchmark, chooseRow, controls, listSystemChoices, readChoices, warnOfGaps } from "reporting/choices.js";
import { findKind, kinds, systems } from "reporting/data.js";
import { countOutcomes, ERRORS, filterOutcomes, groupOutcomes, GROUPS, nameGold, namePredicted } from "reporting/filtering.js";
import { drawOutcomes, findContext } from "reporting/mentions.js";
import { drawRow, drawTable, paginate } from "reporting/tables.js";

const GROUP_NAMES = { form: "Surface form", confusion: "Confusion" };

export function drawOutcomeList(choices) {
  const { state, scope, system } = choices;
  const results = element("div", { id: "results" }, drawResults(choices));
  // Typing redraws only the results, so that the field keeps its caret.
  const drawField = (label, key) => {
    const oninput = (event) => {
      amend({ [key]: event.target.value });
      results.replaceChildren(element("div", {}, drawResults(readChoices(readState()))));
    };
    const field = element("input", { type: "search", value: state[key] ?? "", "data-key": key, oninput });
    return element("label", {}, element("span", {}, label), field);
  };
  const outcomeChoices = [["", "Any"], [ERRORS, "Any error"], ...kinds.map((kind) => [kind, kind])];
  return [
    element("h2", {}, "Outcomes"),
    controls(
      drawField("Words", "words"),
      drawField("Entity", "entity"),
      chooseRow(choices),
      choose("Outcome", outcomeChoices, state.outcome ?? "", (outcome) => go({ outcome })),
      chooseBenchmark(choices),
      choose("System", [["", "All"], ...listSystemChoices(scope)], systems[system] ?? "", (name) => go({ system: name })),
      choose("Group by", [["", "Nothing"], ...Object.entries(GROUP_NAMES)], state.group ?? "", (group) => go({ group, [group]: null }))),
    Object.entries(GROUP_NAMES).map(([key, name]) => state[key] &&
      element("p", {}, `${name}: `, element("b", {}, state[key]), " ", element("a", { href: addressWith({ [key]: null }) }, "Remove this filter"))),
    warnOfGaps(scope, system === undefined ? scope.systems : [system]),
    results,
  ];
}

function drawResults(choices) {
  const { state, row } = choices;
  const found = filterOutcomes(choices);
  const count = element("b", { id: "count", role: "status" }, counted(countOutcomes(found), "outcome"));
  if (Object.hasOwn(GROUPS, state.group ?? "")) return drawGroups(groupOutcomes(found, GROUPS[state.group], row), count, state);
  const [shown, pager] = paginate(found, state);
  const sharing = countOutcomes(found) > found.length && ". Systems that agree share a row.";
  const download = downloadButton("outcomes", () => listOutcomeRows(found, row));
  return [element("p", {}, count, sharing, " ", download), pager, drawOutcomes(shown, row, choices.other)];
}

function drawGroups(groups, count, state) {
  const [shown, pager] = paginate(groups, state);
  const headings = [GROUP_NAMES[state.group], "Errors", "Outcomes"];
  const drawOne = ({ name, errors, total }) => {
    const href = addressWith({ [state.group]: name, group: null, outcome: state.outcome || (errors ? ERRORS : "") });
    return drawRow(element("a", { href, dir: "auto" }, name), [thousands(errors), thousands(total)]);
  };
  const download = downloadButton("groups", () => [headings, ...groups.map(({ name, errors, total }) => [name, errors, total])]);
  return [
    element("p", {}, count, ` in ${counted(groups.length, "group")}. `, download),
    pager,
    useArrowKeys(drawTable("groups", headings, shown.map(drawOne)), "tbody a"),
  ];
}

export const SPOT_COLUMNS = ["corpus", "document", "begin", "end", "before", "mention", "after", "gold", "gold links", "categories"];

const listLinks = (list) => list.map(({ href, name }) => href ?? name).join(" ");

export function listSpotCells(spot) {
  const [before, after] = findContext(spot);
  const categories = new Set(spot.gold.flatMap((alternative) => alternative.categories.map(({ label }) => label)));
  return [spot.doc.corpus, spot.doc.id, spot.begin, spot.end, before, spot.words, after, nameGold(spot), listLinks(spot.gold.map(({ entity }) => entity)), [...categories].join("; ")];
}

function* listOutcomeRows(found, row) {
  yield ["system", "outcome", "predicted", "predicted links", ...SPOT_COLUMNS];
  for (const { outcome, owners } of found) {
    const cells = [findKind(outcome, row), namePredicted(outcome), listLinks(outcome.predicted), ...listSpotCells(outcome.spot)];
    for (const system of owners) yield [systems[system], ...cells];
  }
}
