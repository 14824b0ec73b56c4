// Tables: plain ones, heat maps, and the pages of long ones.

import { addressWith } from "pages/address.js";
import { element, thousands } from "pages/dom.js";
import { useArrowKeys } from "pages/keyboard.js";

export const PAGE = 50;

/** A table whose first column stays in sight while the rest scrolls sideways. */
export function drawTable(id, headings, bodyRows) {
  const header = element("tr", {}, headings.map((heading) => element("th", { scope: "col" }, heading)));
  const table = element("table", { id }, element("thead", {}, header), element("tbody", {}, bodyRows));
  return element("div", { class: "scrolls pinned", "data-scroll": id }, table);
}

export const drawRow = (label, cells, attributes = {}) =>
  element("tr", attributes, element("th", { scope: "row" }, label), cells.map((cell) => element("td", { class: "number" }, cell)));

/** The rows of a table of categories, with a heading wherever a new section starts. */
export function addSections(rows, width, drawOne) {
  return rows.map((row, n) => [
    row.section !== rows[n - 1]?.section &&
      element("tr", { class: "section" }, element("th", { colspan: width }, element("span", {}, row.section))),
    drawOne(row),
  ]);
}

/** One coloured score, which leads to `href`. */
export function drawHeatCell(score, { href, key, label, isCurrent, showsInterval }) {
  const text = score?.text ?? "–";
  const interval = score?.range ? `, 95% interval ${score.range}` : "";
  const colours = score && `background: hsl(211 78% ${score.value > 0.7 ? 62 - 36 * score.value : 97 - 52 * score.value}%); color: ${score.value > 0.7 ? "#fff" : "#000"}`;
  const attributes = { href, style: colours, title: `${label}: ${text}${interval}`, "data-key": key, "aria-current": isCurrent && "true" };
  return element("a", { class: "cell", ...attributes }, text, showsInterval && element("small", {}, score?.range ?? "–"));
}

export function finishHeatMap(scroller, columns) {
  scroller.firstChild.classList.add("heat");
  return useArrowKeys(scroller, ".cell", columns);
}

/** The items on the page that the address asks for, and the links to the other pages. */
export function paginate(items, state) {
  const last = Math.max(1, Math.ceil(items.length / PAGE));
  const page = Math.min(last, Math.max(1, Number.parseInt(state.page) || 1));
  const [first, stop] = [(page - 1) * PAGE, Math.min(items.length, page * PAGE)];
  const link = (words, to) => to >= 1 && to <= last && element("a", { href: addressWith({ page: to }), "data-key": words }, words);
  const range = element("span", {}, `Rows ${thousands(first + 1)}–${thousands(stop)} of ${thousands(items.length)}`);
  const pager = last > 1 && element("p", { class: "pager" }, link("Previous", page - 1), range, link("Next", page + 1));
  return [items.slice(first, stop), pager];
}
