// One document, with the outcomes of two systems in panes that move together.

import { addressWith, go } from "pages/address.js";
import { drawDocument, splitIntoParts } from "pages/document.js";
import { choose, element } from "pages/dom.js";
import { useArrowKeys } from "pages/keyboard.js";
import { chooseBenchmark, choosePair, choosePairMember, controls, headline, isInScope } from "reporting/choices.js";
import { documents, kinds, notRun, OTHER_ALTERNATIVE, sliceText, systems } from "reporting/data.js";
import { drawAnswer, drawContext, drawGold, drawOutcomes, drawSign, isPlaced } from "reporting/mentions.js";
import { paginate } from "reporting/tables.js";

const DOCUMENTS_TO_OFFER = 1000;

const nameSpan = ({ begin, end }) => `${begin}-${end}`;

export function drawDocuments(choices) {
  const { state, scope } = choices;
  const inScope = documents.filter((doc) => isInScope(doc, scope));
  const doc = inScope.find(({ key }) => key === state.doc) ?? inScope[0];
  const at = doc.key === state.doc ? state.at : undefined;
  const pair = choosePair(choices).filter((system) => system !== undefined);
  const parts = (doc.parts ??= splitIntoParts(doc.pieces));
  const part = parts[state.part - 1] ?? parts.find(({ end }) => Number.parseInt(at) < end) ?? parts[0];
  const partChoices = parts.map((_, n) => [String(n + 1), `${n + 1} of ${parts.length}`]);
  const panes = pair.map((system, side) => element("section", {},
    pair.length > 1 ? choosePairMember(choices, pair, side) : element("h3", {}, systems[system]),
    notRun[system].includes(doc.corpus) && element("p", { class: "warning" }, `${systems[system]} was not run on ${doc.corpus}.`),
    doc.text ? drawPane(doc, part, system, side, at) : drawWithoutText(doc, system, state)));
  if (doc.text && panes.length > 1) scrollTogether(...panes.map((pane) => pane.lastChild));
  return [
    element("h2", {}, `Document ${doc.id}`),
    controls(
      chooseBenchmark(choices, { doc: null, at: null, part: null }),
      chooseDocument(inScope, doc),
      parts.length > 1 && choose("Part", partChoices, String(parts.indexOf(part) + 1), (number) => go({ doc: doc.key, part: number, at: null }))),
    drawLegend(),
    element("div", { class: "panes" }, panes),
    drawDetail(doc, at, pair, choices.row),
  ];
}

function chooseDocument(inScope, doc) {
  const place = inScope.indexOf(doc);
  const first = Math.max(0, place - DOCUMENTS_TO_OFFER / 2);
  const describe = ({ key, text }) => (text ? `${Array.from(text.slice(0, 120)).slice(0, 60).join("")} (${key.slice(-40)})` : key);
  const offered = inScope.slice(first, first + DOCUMENTS_TO_OFFER).map((each) => [each.key, describe(each)]);
  const changes = (key) => ({ doc: key, at: null, part: null });
  const link = (words, other) => other && element("a", { href: addressWith(changes(other.key)), "data-key": words }, words);
  return [
    choose("Document", offered, doc.key, (key) => go(changes(key))),
    element("span", { class: "pager" }, link("Previous", inScope[place - 1]), link("Next", inScope[place + 1])),
  ];
}

function drawLegend() {
  const signs = kinds.filter((kind) => kind !== OTHER_ALTERNATIVE).map((kind) => element("span", {}, drawSign(kind), ` ${kind} `));
  const gold = element("span", { class: "mention height0" }, "Gold mention");
  return element("p", { class: "legend" }, gold, " ", element("span", { class: "linked" }, "Prediction"), " ", signs);
}

const listOwn = (doc, system) => doc.outcomes.filter((outcome) => outcome.systems.includes(system));

function drawWithoutText(doc, system, state) {
  const [shown, pager] = paginate(listOwn(doc, system).map((outcome) => ({ outcome, owners: [system] })), state);
  return [element("p", { class: "soft" }, "The text of this document is not known."), pager, drawOutcomes(shown, headline)];
}

function listLinkedSpans({ spot, kind, predicted, otherSpans }) {
  if (!predicted.length) return [];
  return otherSpans.length && kind !== "wrong span" ? otherSpans : [[spot.begin, spot.end]];
}

function drawPane(doc, part, system, side, at) {
  const own = listOwn(doc, system);
  const isLinked = new Uint8Array(part.end + 1);
  for (const [begin, end] of own.flatMap(listLinkedSpans)) isLinked.fill(1, begin, end);
  const drawMark = ({ spot, kind }) => drawSign(kind, "a", {
    href: addressWith({ doc: doc.key, at: nameSpan(spot), part: null }),
    "aria-label": `${spot.words}: ${kind}`,
    "aria-current": nameSpan(spot) === at && "true",
    "data-key": `${side} ${nameSpan(spot)}`,
  });
  // A gold mention has its mark inside its box. Any other mark follows the last of its words.
  const boxed = new Set(part.pieces.filter(Array.isArray).map(([begin, end]) => nameSpan({ begin, end })));
  const marksAt = Map.groupBy(own.filter(({ spot }) => isPlaced(spot)), ({ spot }) => (boxed.has(nameSpan(spot)) ? nameSpan(spot) : spot.end));
  const listMarks = (key) => (marksAt.get(key) ?? []).map(drawMark);
  const drawText = (begin, end) => {
    const nodes = [];
    for (let start = begin, stop = begin + 1; stop <= end; stop += 1) {
      if (stop < end && isLinked[stop] === isLinked[start] && !marksAt.has(stop)) continue;
      const words = element("span", { class: isLinked[start] ? "linked" : null, "data-offset": start }, sliceText(doc, start, stop));
      nodes.push(words, ...listMarks(stop));
      start = stop;
    }
    return nodes;
  };
  const text = drawDocument(part, doc.language, drawText, (box, begin, end) => box.append(...listMarks(nameSpan({ begin, end }))));
  const strays = own.filter(({ spot }) => !isPlaced(spot)).map((outcome) => [" ", element("q", {}, outcome.spot.words || "a mention"), drawMark(outcome)]);
  const pane = element("div", { class: "pane", "data-scroll": `${side} ${doc.key} ${part.begin}` }, text, strays.length > 0 && element("p", {}, "Not found in the text:", strays));
  if (!pane.querySelector(".sign")) pane.tabIndex = 0;
  return useArrowKeys(pane, ".sign");
}

/** The marks make the panes' lines differ, so they are kept in step by the text and not by pixels. */
function scrollTogether(...panes) {
  const pieces = panes.map((pane) => [...pane.querySelectorAll("[data-offset]")]);
  const expected = [null, null];
  panes.forEach((pane, side) => {
    const other = panes[1 - side];
    pane.onscroll = () => {
      const isEcho = expected[side] === pane.scrollTop;
      expected[side] = null;
      if (isEcho) return;
      const anchor = pieces[side].findLast((piece) => piece.offsetTop <= pane.scrollTop);
      const twin = anchor && pieces[1 - side].findLast((piece) => Number(piece.dataset.offset) <= Number(anchor.dataset.offset));
      const isAtEnd = pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 1;
      other.scrollTop = isAtEnd ? other.scrollHeight : pane.scrollTop + (twin ? twin.offsetTop - anchor.offsetTop : 0);
      expected[1 - side] = other.scrollTop;
    };
  });
}

function drawDetail(doc, at, pair, row) {
  const here = doc.outcomes.filter(({ spot }) => nameSpan(spot) === at);
  const drawSpot = (spot) => [
    drawContext(spot),
    drawGold(spot, row, true),
    pair.map((system) => {
      const outcome = here.find((each) => each.spot === spot && each.systems.includes(system));
      return outcome ? drawAnswer(outcome, headline, [system]) : element("div", { class: "answer" }, `${systems[system]}: no link`);
    }),
  ];
  const spots = [...new Set(here.filter((outcome) => pair.some((system) => outcome.systems.includes(system))).map(({ spot }) => spot))];
  const hint = element("span", { class: "soft" }, "Choose a mark to see its links. The arrow keys move between marks.");
  return element("div", { id: "detail", "aria-live": "polite" }, spots.length ? spots.map(drawSpot) : hint);
}

/** Bring the chosen span into sight in each pane, and let the arrow keys go on from it. */
export function revealChosenSpan() {
  const marks = [...document.querySelectorAll(".pane [aria-current]")];
  for (const mark of marks.toReversed()) {
    const pane = mark.closest(".pane");
    const isInSight = mark.offsetTop >= pane.scrollTop && mark.offsetTop + mark.offsetHeight <= pane.scrollTop + pane.clientHeight;
    if (!isInSight) pane.scrollTop = mark.offsetTop - pane.clientHeight / 2;
  }
  if (document.activeElement.id === "view") marks[0]?.focus({ preventScroll: true });
  const focused = marks.find((mark) => mark === document.activeElement);
  const covered = focused ? focused.getBoundingClientRect().bottom - document.getElementById("detail").getBoundingClientRect().top : 0;
  if (covered > 0) scrollBy(0, covered + 20);
}
