"use strict";
// Corpus text only ever enters the page as text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
const SIGNS = ["✓", "✗", "∅", "≈", "–", "+"];
const WRONG_ENTITY = data.kinds.indexOf("wrong entity");
const PAGE = 100;
const AROUND = 50;
const labels = new Map(data.labels);
const names = new Map(data.words.map((word, n) => [word, data.names[n]]));
const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const outcomes = data.outcomes.map((ofSystem) =>
  ofSystem.map(([doc, begin, end, kind, ...rest]) => {
    const [gold, predicted, rows, wrongIn] = rest.slice(0, 4).map((list) => list.map((n) => data.words[n]));
    return { doc, begin, end, kind, gold, predicted, rows, wrongIn, anchor: rest[4] };
  }));

// Offsets count code points, and JavaScript's strings do not.
const characters = [];
const slice = (doc, begin, end) =>
  (characters[doc] ??= Array.from(data.documents[doc][1])).slice(Math.max(0, begin), end).join("");

const sign = (kind) => element("span", { className: `mark kind${kind}` }, SIGNS[kind]);

function entity(iri) {
  let name = names.get(iri);
  if (name === iri) name = iri.replace(/^.*?\/(resource|entity)\//, "");
  const isWeb = /^https?:\/\//.test(iri) && name !== "NIL";
  return isWeb ? element("a", { href: iri, target: "_blank", rel: "noreferrer" }, name) : name;
}

function describe(outcome, kind = outcome.kind) {
  const { doc, begin, end } = outcome;
  const before = slice(doc, begin - AROUND, begin), after = slice(doc, end, end + AROUND);
  const links = (title, iris) => iris.flatMap((iri, n) => [n ? " or " : ` · ${title}: `, entity(iri)]);
  return [
    element("div", {}, begin > AROUND ? before.replace(/^\S{0,15}/, "…") : before,
      element("mark", {}, outcome.anchor ?? slice(doc, begin, end)),
      after.length < AROUND ? after : after.replace(/\S{0,15}$/, "…")),
    element("div", { className: "soft" }, sign(kind),
      kind === outcome.kind ? ` ${data.kinds[kind]}` : " an alternative outside this category",
      ...links("gold", outcome.gold), ...links("predicted", outcome.predicted)),
  ];
}

// ---- The heat map

const cells = $$("#heat button");

function paint(metric) {
  for (const cell of cells) {
    const value = cell.dataset[metric] === "" ? null : Number(cell.dataset[metric]);
    const system = data.systems[cell.dataset.system];
    cell.textContent = value === null ? "–" : value.toFixed(2);
    cell.style.background = value === null ? "var(--wash)" : `hsl(211 78% ${97 - 70 * value}%)`;
    cell.style.color = value > 0.7 ? "#fff" : "#000";
    cell.ariaLabel = `${system}, ${cell.dataset.label}: ${cell.textContent}`;
  }
}

function listMentionsBehind(cell) {
  const { system, category, label } = cell.dataset;
  const rows = outcomes[system].filter((o) => o.rows.includes(category));
  const kindOf = (o) => (o.wrongIn.includes(category) ? WRONG_ENTITY : o.kind);
  const list = element("ol"), more = element("button", {}, "Show more"), filters = element("fieldset");
  let waiting = [];
  more.onclick = () => {
    for (const outcome of waiting.splice(0, PAGE)) {
      const [words, links] = describe(outcome, kindOf(outcome));
      links.append(" · ", element("a", { href: "#documents", onclick: () => reveal(system, outcome) }, "in document"));
      list.append(element("li", {}, words, links));
    }
    more.hidden = !waiting.length;
  };
  const fill = () => {
    const wanted = [...filters.querySelectorAll(":checked")].map((box) => Number(box.value));
    waiting = rows.filter((o) => wanted.includes(kindOf(o)));
    list.replaceChildren();
    more.onclick();
  };
  data.kinds.forEach((name, kind) => {
    const count = rows.filter((o) => kindOf(o) === kind).length;
    const box = element("input", { type: "checkbox", checked: true, value: kind, onchange: fill });
    if (count) filters.append(element("label", {}, box, ` ${count.toLocaleString("en")} ${name}`), " ");
  });
  for (const other of cells) other.ariaPressed = other === cell;
  $("#behind").replaceChildren(element("h3", {}, `${data.systems[system]}: ${label}`), filters, list, more);
  $("#behind").scrollTop = 0;
  fill();
}

// The table is one stop for the Tab key, and the arrow keys move within it.
function focusCell(target) {
  for (const cell of cells) cell.tabIndex = cell === target ? 0 : -1;
}

cells.forEach((cell, at) => {
  const width = data.systems.length;
  cell.onfocus = () => focusCell(cell);
  cell.onclick = () => listMentionsBehind(cell);
  cell.onkeydown = (event) => {
    const next = cells[at + { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width }[event.key]];
    if (next) { event.preventDefault(); next.focus(); }
  };
});
$("#metric").onchange = (event) => paint(event.target.value);

// ---- The documents

function showDetail(outcome) {
  const categories = outcome.rows.flatMap((name) => labels.get(name) ?? []).join(", ");
  $("#detail").replaceChildren(...describe(outcome), element("div", { className: "soft" }, categories));
}

function drawPane(pane) {
  const doc = $("#document").selectedIndex;
  const waiting = outcomes[pane.querySelector("select").selectedIndex].filter((o) => o.doc === doc).reverse();
  const edges = [...new Set([0, Infinity, ...waiting.flatMap((o) => [o.begin, o.end])])].sort((a, b) => a - b);
  const text = pane.querySelector(".text");
  text.replaceChildren();
  let open = [];
  edges.slice(1).forEach((end, n) => {
    while (waiting.at(-1)?.begin <= edges[n]) open.push(waiting.pop());
    const depth = Math.min(3, open.filter((o) => o.gold.length).length);
    const linked = open.some((o) => o.predicted.length) ? " linked" : "";
    const words = slice(doc, edges[n], end) || (open.at(-1)?.anchor ?? " ");
    text.append(element("span", { className: `depth${depth}${linked}` }, words));
    for (const outcome of open.filter((o) => o.end === end).reverse()) {
      const title = `${outcome.anchor ?? slice(doc, outcome.begin, end)}: ${data.kinds[outcome.kind]}`;
      const properties = { className: `mark kind${outcome.kind}`, title, ariaLabel: title, outcome };
      const button = element("button", properties, SIGNS[outcome.kind]);
      button.onfocus = button.onclick = () => showDetail(outcome);
      text.append(button);
    }
    open = open.filter((o) => o.end > end);
  });
}

const panes = $$(".panes section");

function reveal(system, outcome) {
  $("#document").selectedIndex = outcome.doc;
  const [first, second] = $$("select.system");
  if (second?.selectedIndex === Number(system)) second.selectedIndex = first.selectedIndex;
  first.selectedIndex = system;
  panes.forEach(drawPane);
  // After the link's own jump, which would take the focus away again.
  setTimeout(() => $$(".panes button").find((button) => button.outcome === outcome)?.focus());
}

let group;
for (const [iri, text, corpus] of data.documents) {
  if (group?.label !== corpus) group = $("#document").appendChild(element("optgroup", { label: corpus }));
  group.append(element("option", { title: iri }, Array.from(text.slice(0, 200)).slice(0, 90).join("") || iri));
}
$("#legend").append(...data.kinds.flatMap((name, kind) => [" ", element("span", {}, sign(kind), ` ${name}`)]));
for (const select of $$("select")) select.onchange = () => panes.forEach(drawPane);
paint("f1");
focusCell(cells[0]);
panes.forEach(drawPane);
