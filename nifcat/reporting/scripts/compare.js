// Two systems: what one gets right and the other wrong.

import { addressWith } from "pages/address.js";
import { counted, element, thousands } from "pages/dom.js";
import { downloadButton } from "pages/download.js";
import { useArrowKeys } from "pages/keyboard.js";
import { chooseBenchmark, choosePair, choosePairMember, controls, isInScope, warnOfGaps } from "reporting/choices.js";
import { bySystem, findKind, findTest, inTextOrder, notRun, rows, systems } from "reporting/data.js";
import { namePredicted } from "reporting/filtering.js";
import { addressOfSpot, drawAnswer, drawList } from "reporting/mentions.js";
import { listSpotCells, SPOT_COLUMNS } from "reporting/outcomes.js";
import { addSections, drawRow, drawTable, paginate } from "reporting/tables.js";

const SIDES = ["first", "second", "both", "neither"];
/** This stands beside the rows of the table, for the wrong links that are on no gold mention. */
const STRAYS = { name: "strays", label: "Wrong links on no gold mention" };

export function drawComparison(choices) {
  const { scope, state } = choices;
  const pair = choosePair(choices);
  const heading = element("h2", {}, "Two systems");
  if (pair.includes(undefined)) return [heading, controls(chooseBenchmark(choices)), element("p", {}, "Fewer than two systems were run here.")];
  const meetings = meet(pair, scope);
  const chosen = { row: state.row === STRAYS.name ? STRAYS : choices.row, side: SIDES.includes(state.side) ? state.side : SIDES[0] };
  return [
    heading,
    controls(chooseBenchmark(choices), choosePairMember(choices, pair, 0), choosePairMember(choices, pair, 1)),
    warnOfGaps(scope, pair),
    element("div", { class: "beside" }, drawTallies(scope, pair, meetings, chosen), drawMeetings(state, pair, meetings, chosen)),
  ];
}

/** Each span on which either system has an outcome, in the documents that both were run on. */
function meet(pair, scope) {
  const unshared = new Set(pair.flatMap((system) => notRun[system]));
  const bySpot = new Map();
  pair.forEach((system, side) => {
    for (const outcome of bySystem[system]) {
      const { spot } = outcome;
      if (!isInScope(spot.doc, scope) || unshared.has(spot.doc.corpus)) continue;
      if (!bySpot.has(spot)) bySpot.set(spot, { spot, rows: spot.isGold ? outcome.rows.map((number) => rows[number]) : [STRAYS], outcomes: [null, null] });
      bySpot.get(spot).outcomes[side] = outcome;
    }
  });
  return [...bySpot.values()];
}

/** Who is right in a row, or who gave a stray link. */
function findSide({ outcomes }, row) {
  const [first, second] = outcomes.map((outcome) => Boolean(row === STRAYS ? outcome : outcome?.rightRows.includes(row.number)));
  if (first !== second) return first ? "first" : "second";
  if (first) return "both";
  // With parts or optional labels, a mention may count for just one of the two.
  return outcomes.includes(null) ? null : "neither";
}

const nameSides = ([first, second]) => [`Only ${systems[first]}`, `Only ${systems[second]}`, "Both", "Neither"];

function drawTallies(scope, pair, meetings, chosen) {
  const tallies = new Map([...rows, STRAYS].map((row) => [row, { first: 0, second: 0, both: 0, neither: 0 }]));
  for (const meeting of meetings) {
    for (const row of meeting.rows) {
      const side = findSide(meeting, row);
      if (side) tallies.get(row)[side] += 1;
    }
  }
  const names = { system: systems[pair[0]], other: systems[pair[1]] };
  const drawCount = (row, side) => element("a", {
    class: "count",
    href: addressWith({ ...names, row: row.name, side }),
    "data-key": `${row.name} ${side}`,
    "aria-current": row === chosen.row && side === chosen.side && "true",
  }, thousands(tallies.get(row)[side]));
  const drawOne = (row) => {
    if (row.name === STRAYS.name) return drawRow("Given by", [...SIDES.slice(0, -1).map((side) => drawCount(STRAYS, side)), "", "", ""]);
    const test = findTest(scope, row, ...pair);
    const verdict = [test?.difference, test?.p].map((text) => element("span", { class: test?.isSignificant && "significant" }, text ?? "–"));
    return drawRow(row.label, [...SIDES.map((side) => drawCount(row, side)), ...verdict]);
  };
  const headings = ["Who is right", ...nameSides(pair), "ΔF1", "Test"];
  const listRows = () => [
    headings,
    [`${STRAYS.label}, given by`, ...SIDES.slice(0, -1).map((side) => tallies.get(STRAYS)[side]), "", "", ""],
    ...rows.map((row) => {
      const test = findTest(scope, row, ...pair);
      return [row.label, ...SIDES.map((side) => tallies.get(row)[side]), test?.difference, test?.p];
    }),
  ];
  const body = addSections([...rows, { ...STRAYS, section: STRAYS.label }], headings.length, drawOne);
  return element("div", {},
    useArrowKeys(drawTable("tallies", headings, body), ".count", SIDES.length),
    element("p", { class: "soft" }, `ΔF1 is ${names.system} minus ${names.other}, and bold where it is unlikely to be chance. That of EndToEnd and of the fuzzy rows also depends on the wrong links in the last row. `, downloadButton("comparison", listRows)));
}

function drawMeetings(state, pair, meetings, { row, side }) {
  const found = meetings.filter((meeting) => meeting.rows.includes(row) && findSide(meeting, row) === side).sort(inTextOrder);
  const [shown, pager] = paginate(found, state);
  const drawSide = (spot, outcome, n) =>
    outcome ? drawAnswer(outcome, row, [pair[n]]) : element("div", { class: "answer" }, `${systems[pair[n]]}: ${spot.isGold ? "not counted" : "no wrong link"}`);
  const entries = shown.map(({ spot, outcomes }) =>
    ({ spot, answers: outcomes.map((outcome, n) => drawSide(spot, outcome, n)), href: addressOfSpot(spot, ...pair) }));
  const listRows = () => [
    [...pair.flatMap((system) => [`${systems[system]} outcome`, `${systems[system]} predicted`]), ...SPOT_COLUMNS],
    ...found.map(({ spot, outcomes }) => [...outcomes.flatMap((o) => (o ? [findKind(o, row), namePredicted(o)] : ["", ""])), ...listSpotCells(spot)]),
  ];
  return element("section", { id: "cell", "aria-label": "The chosen mentions" },
    element("h3", {}, `${row.label}: ${nameSides(pair)[SIDES.indexOf(side)]}${row === STRAYS ? "" : " right"}`),
    element("p", {}, element("b", { id: "count" }, counted(found.length, "span")), " ", downloadButton("spans", listRows)),
    pager,
    drawList(entries, row));
}
