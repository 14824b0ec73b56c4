// A page's state lives in the fragment of its address, so that reload, Back and links all keep it.

export const readState = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** The address of this state with some changes. An empty value takes its key away. */
export function addressWith(changes, state = readState()) {
  const entries = Object.entries({ ...state, page: null, ...changes });
  return `#${new URLSearchParams(entries.filter(([, value]) => value !== "" && value != null))}`;
}

export function go(changes) {
  location.hash = addressWith(changes);
}

/** Change the address with no new step for Back, as typing into a filter does. */
export function amend(changes) {
  history.replaceState(history.state, "", addressWith(changes));
}

/**
 * Fill `container` by `draw(state)`, now and whenever the address changes.
 * Within a view, the element with the same `data-key` keeps the focus, and one with the same
 * `data-scroll` keeps its place. Back returns to where the window was scrolled to.
 */
export function follow(container, draw, afterDrawing) {
  let view;
  history.scrollRestoration = "manual";
  const redraw = () => {
    const state = readState();
    const isFirst = view === undefined;
    const isSameView = view === (state.view ?? "");
    const focused = document.activeElement.dataset.key;
    const places = new Map(listScrolled(container).map((node) => [node.dataset.scroll, [node.scrollLeft, node.scrollTop]]));
    const top = history.state?.top ?? (isSameView ? scrollY : 0);
    view = state.view ?? "";
    container.replaceChildren(...draw(state).flat(Infinity).filter(Boolean));
    for (const node of listScrolled(container)) node.scrollTo(...(places.get(node.dataset.scroll) ?? [0, 0]));
    scrollTo(0, top);
    const again = isSameView && focused && container.querySelector(`[data-key="${CSS.escape(focused)}"]`);
    if (!isFirst) (again || container).focus({ preventScroll: true });
    afterDrawing();
  };
  // Browsers limit how often the history may be changed, so the place is noted only on leaving.
  const notePlace = () => history.replaceState({ top: scrollY }, "");
  for (const event of ["click", "change"]) addEventListener(event, notePlace, true);
  addEventListener("beforeunload", notePlace);
  addEventListener("hashchange", redraw);
  redraw();
}

const listScrolled = (container) => [...container.querySelectorAll("[data-scroll]")];
