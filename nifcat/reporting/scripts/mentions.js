// One outcome in words, and lists of them.

import { addressWith } from "pages/address.js";
import { element, joined } from "pages/dom.js";
import { useArrowKeys } from "pages/keyboard.js";
import { findKind, kinds, sliceText, systems } from "reporting/data.js";

const AROUND = 50;
const SYSTEMS_TO_NAME = 4;
const SIGNS = ["✓", "✗", "∅", "≈", "–", "+", "±"];

export function drawSign(kind, tag = "span", attributes = { "aria-hidden": "true" }) {
  const number = kinds.indexOf(kind);
  return element(tag, { class: `sign kind${number}`, ...attributes }, SIGNS[number]);
}

const drawEntity = ({ name, href }) =>
  element("bdi", {}, href ? element("a", { href, target: "_blank", rel: "noreferrer" }, name) : name);

export const isPlaced = (spot) => spot.begin < spot.end;

export function findContext({ doc, begin, end }) {
  return begin < end ? [sliceText(doc, begin - AROUND, begin), sliceText(doc, end, end + AROUND)] : ["", ""];
}

export function drawContext(spot, href) {
  const [before, after] = findContext(spot);
  const words = element("mark", {}, spot.words || (isPlaced(spot) ? `characters ${spot.begin}–${spot.end}` : "a mention"));
  return element("div", { class: "context", dir: "auto" },
    spot.begin > AROUND && before ? before.replace(/^\S{0,15}/u, "…") : before,
    href ? element("a", { href, class: "place" }, words) : words,
    after.length < AROUND ? after : after.replace(/\S{0,15}$/u, "…"),
    !isPlaced(spot) && " (not found in the text)");
}

/** With several gold links, each has the categories that set it apart. `row`'s are in bold. */
export function drawGold({ gold, isGold }, row, showsAll = false) {
  const isShared = (category) => gold.every(({ categories }) => categories.includes(category));
  const drawCategory = (category) => element(category === row ? "b" : "span", {}, category.label);
  const drawAlternative = ({ entity, categories }) => {
    const shown = categories.filter((category) => showsAll || category === row || !isShared(category));
    return [drawEntity(entity), shown.length > 0 && [" (", joined(shown.map(drawCategory), ", "), ")"]];
  };
  return gold.length > 0 && element("div", { class: "gold" }, isGold ? "Gold: " : "Would be right: ", joined(gold.map(drawAlternative), " or "));
}

export function drawAnswer(outcome, row, owners) {
  const kind = findKind(outcome, row);
  const names = [...new Set(owners)].map((system) => systems[system]);
  const who = names.length > SYSTEMS_TO_NAME ? `${names.length} systems` : names.join(", ");
  const isStrayOfGold = kind === "wrong span" && !outcome.spot.isGold;
  const spans = outcome.otherSpans.map(([begin, end, words]) => element("q", {}, words || `${begin}–${end}`));
  const meetsOneOfSeveral = !outcome.spot.isGold && outcome.spot.gold.some(({ entity }) => outcome.predicted.includes(entity));
  return element("div", { class: "answer" },
    drawSign(kind), " ", element("bdi", { title: names.join(", ") }, who), `: ${kind}`,
    outcome.predicted.length > 0 && [" → ", joined(outcome.predicted.map(drawEntity), " and ")],
    meetsOneOfSeveral && "; another part on these words needs another link",
    spans.length > 0 && [isStrayOfGold ? "; the gold span is " : "; it chose the span ", joined(spans, " and ")]);
}

export function addressOfSpot(spot, system, other) {
  const pair = { system: systems[system], other: systems[other] };
  return addressWith({ view: "documents", doc: spot.doc.key, at: `${spot.begin}-${spot.end}`, part: null, ...pair });
}

/** Each entry has a `spot`, its `answers` as nodes, and the `href` of its place in the document. */
export function drawList(entries, row) {
  const items = entries.map(({ spot, answers, href }) => element("li", {}, drawContext(spot, href), drawGold(spot, row), answers));
  return useArrowKeys(element("ol", { class: "outcomes" }, items), ".place");
}

export const drawOutcomes = (found, row, other) =>
  drawList(found.map(({ outcome, owners }) =>
    ({ spot: outcome.spot, answers: drawAnswer(outcome, row, owners), href: addressOfSpot(outcome.spot, owners[0], other) })), row);
