// Long lists and tables are one stop for the Tab key, and the arrow keys move within them.

/** `selector` finds the items in `container`, which lie in rows of `columns`. */
export function useArrowKeys(container, selector, columns = 1) {
  const items = [...container.querySelectorAll(selector)];
  for (const other of container.querySelectorAll("a, button")) other.tabIndex = -1;
  let current = items.find((item) => item.ariaCurrent) ?? items[0];
  if (current) current.tabIndex = 0;
  container.addEventListener("focusin", (event) => {
    if (!items.includes(event.target)) return;
    current.tabIndex = -1;
    current = event.target;
    current.tabIndex = 0;
  });
  container.addEventListener("keydown", (event) => {
    const at = items.indexOf(event.target);
    if (at < 0 || event.altKey || event.metaKey || event.ctrlKey) return;
    const targets = { ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - columns, ArrowDown: at + columns, Home: 0, End: items.length - 1 };
    const next = items[targets[event.key]];
    if (next) {
      event.preventDefault();
      next.focus();
    }
  });
  return container;
}
