// A list that is one stop for Tab, and is worked with single keys from there.

import { isShortcut } from "./dom.js";

const STEPS = { arrowdown: 1, j: 1, arrowup: -1, k: -1 };

/** `actions` maps a key to a function of the item's place. Items carry the class "item". */
export function roving(container, actions) {
  const items = () => [...container.querySelectorAll(".item")];
  let active = 0;

  function rest(place) {
    const all = items();
    active = Math.max(Math.min(place, all.length - 1), 0);
    all.forEach((item, n) => (item.tabIndex = n === active ? 0 : -1));
    return all[active];
  }

  function focus(place = active, { scrolls = true } = {}) {
    const item = rest(place);
    item?.focus({ preventScroll: true });
    if (scrolls) item?.scrollIntoView({ block: "nearest" });
  }

  container.addEventListener("focusin", (event) => {
    const place = items().indexOf(event.target.closest(".item"));
    if (place >= 0) rest(place);
  });
  container.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (!isShortcut(event) || !items().length) return;
    if (key === "enter" && !event.target.matches(".item")) return;
    if (key in STEPS) focus(active + STEPS[key]);
    else if (key in actions) actions[key](active);
    else return;
    event.preventDefault();
  });

  /** Runs `draw`, which may replace the items, and keeps the reader's place. */
  function redraw(draw, place = active) {
    const hadFocus = container.contains(document.activeElement);
    draw();
    const item = rest(place);
    if (hadFocus) item?.focus({ preventScroll: true });
  }

  return { focus, redraw };
}
