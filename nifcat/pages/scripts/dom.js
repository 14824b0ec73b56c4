// Building the page. Words only ever enter it as text nodes, so no corpus can add markup.

/** `element("a", { href: "#", class: "soft", onclick }, "words")`. Empty children are left out. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value === true) node.setAttribute(name, "");
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== false && child != null) node.append(child);
  }
  return node;
}

export const thousands = (number) => number.toLocaleString("en");

export const counted = (number, noun) => `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;

export const joined = (items, separator) => items.flatMap((item, n) => (n ? [separator, item] : [item]));

/** A labelled drop-down list. Each choice is its value and its words. */
export function choose(label, choices, chosen, onChoice) {
  const options = choices.map(([value, words]) => element("option", { value, selected: value === chosen }, words));
  const onchange = (event) => onChoice(event.target.value);
  return element("label", {}, element("span", {}, label), element("select", { "data-key": label, onchange }, options));
}
