// Two systems: what one gets right and the other wrong.

import { addressWith } from "pages/address.js";
import { counted, element, thousands } from "pages/dom.js";
import { downloadButton } from "pages/download.js";
import { useArrowKeys } from "pages/keyboard.js";
import { chooseBenchmark, choosePair, choosePairMember, controls, isInScope } from "reporting/choices.js";
import { bySystem, findKind, findTest, inTextOrder, rows, systems } from "reporting/data.js";
import { namePredicted } from "reporting/filtering.js";
import { addressOfSpot, drawAnswer, drawList } from "reporting/mentions.js";
import { listSpotCells, SPOT_COLUMNS } from "reporting/outcomes.js";
import { addSections, drawRow, drawTable, paginate } from "reporting/tables.js";

const SIDES = ["first", "second", "both", "neither"];

export function drawComparison(choices) {
  const pair = choosePair(choices);
  const heading = element("h2", {}, "Two systems");
  if (pair.includes(undefined)) return [heading, controls(chooseBenchmark(choices)), element("p", {}, "Fewer than two systems were run here.")];
  const meetings = meet(pair, choices.scope);
  const side = SIDES.includes(choices.state.right) ? choices.state.right : SIDES[0];
  return [
    heading,
    controls(chooseBenchmark(choices), choosePairMember(choices, pair, 0), choosePairMember(choices, pair, 1)),
    element("div", { class: "beside" }, drawTallies(choices, pair, meetings, side), drawMeetings(choices, pair, meetings, side)),
  ];
}

/** Each span on which either system has an outcome, with the outcome of each. */
function meet(pair, scope) {
  const bySpot = new Map();
  pair.forEach((system, side) => {
    for (const outcome of bySystem[system]) {
      if (!isInScope(outcome.spot.doc, scope)) continue;
      if (!bySpot.has(outcome.spot)) bySpot.set(outcome.spot, { spot: outcome.spot, rows: outcome.rows, outcomes: [null, null] });
      bySpot.get(outcome.spot).outcomes[side] = outcome;
    }
  });
  return [...bySpot.values()];
}

/** A system with no outcome on a span did not link it, which is right unless it is a gold mention. */
function findSide({ spot, outcomes }, rowNumber) {
  const [first, second] = outcomes.map((outcome) => (outcome ? outcome.rightRows.includes(rowNumber) : !spot.isGold));
  if (first === second) return first ? "both" : "neither";
  return first ? "first" : "second";
}

const nameSides = ([first, second]) => [`Only ${systems[first]}`, `Only ${systems[second]}`, "Both", "Neither"];

function drawTallies({ scope, row: chosenRow }, pair, meetings, chosenSide) {
  const tallies = rows.map(() => ({ first: 0, second: 0, both: 0, neither: 0 }));
  for (const meeting of meetings) {
    for (const number of meeting.rows) tallies[number][findSide(meeting, number)] += 1;
  }
  const names = { system: systems[pair[0]], other: systems[pair[1]] };
  const drawCount = (row, side) => element("a", {
    class: "count",
    href: addressWith({ ...names, row: row.name, right: side }),
    "data-key": `${row.name} ${side}`,
    "aria-current": row === chosenRow && side === chosenSide && "true",
  }, thousands(tallies[row.number][side]));
  const drawOne = (row) => {
    const test = findTest(scope, row, ...pair);
    const verdict = [test?.difference, test?.p].map((text) => element("span", { class: test?.isSignificant && "significant" }, text ?? "–"));
    return drawRow(row.label, [...SIDES.map((side) => drawCount(row, side)), ...verdict]);
  };
  const headings = ["Who is right", ...nameSides(pair), "ΔF1", "Test"];
  const listRows = () => [headings, ...rows.map((row) => {
    const test = findTest(scope, row, ...pair);
    return [row.label, ...SIDES.map((side) => tallies[row.number][side]), test?.difference, test?.p];
  })];
  return element("div", {},
    useArrowKeys(drawTable("tallies", headings, addSections(rows, headings.length, drawOne)), ".count", SIDES.length),
    element("p", { class: "soft" }, `ΔF1 is ${names.system} minus ${names.other}, and bold where it is unlikely to be chance. EndToEnd also has the spans that are no gold mention, where it is right to link nothing. `, downloadButton("comparison", listRows)));
}

function drawMeetings({ row, state }, pair, meetings, side) {
  const found = meetings.filter((meeting) => meeting.rows.includes(row.number) && findSide(meeting, row.number) === side).sort(inTextOrder);
  const [shown, pager] = paginate(found, state);
  const drawSide = (outcome, n) =>
    outcome ? drawAnswer(outcome, row, [pair[n]]) : element("div", { class: "answer" }, `${systems[pair[n]]}: no link`);
  const entries = shown.map(({ spot, outcomes }) => ({ spot, answers: outcomes.map(drawSide), href: addressOfSpot(spot, ...pair) }));
  const listRows = () => [
    [...pair.flatMap((system) => [`${systems[system]} outcome`, `${systems[system]} predicted`]), ...SPOT_COLUMNS],
    ...found.map(({ spot, outcomes }) => [...outcomes.flatMap((o) => (o ? [findKind(o, row), namePredicted(o)] : ["", ""])), ...listSpotCells(spot)]),
  ];
  return element("section", { id: "cell", "aria-label": "The chosen mentions" },
    element("h3", {}, `${row.label}: ${nameSides(pair)[SIDES.indexOf(side)]} right`),
    element("p", {}, element("b", { id: "count" }, counted(found.length, "span")), " ", downloadButton("spans", listRows)),
    pager,
    drawList(entries, row));
}
