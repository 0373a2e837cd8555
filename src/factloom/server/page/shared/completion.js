// A list of suggestions under a text field.

import { get } from "./api.js";
import { counted, fill, h, latestOnly, pause } from "./dom.js";

let lists = 0;

/** `suggest(signal)` gives items of { label, detail, value, caret }. Returns the list element. */
export function completing(field, suggest) {
  const id = `suggestions-${++lists}`;
  const list = h("ul", { id, class: "suggestions", role: "listbox", hidden: true });
  const nextSignal = latestOnly();
  let [items, active] = [[], -1];
  field.role = "combobox";
  field.ariaAutoComplete = "list";
  field.setAttribute("aria-controls", id);

  function show(found, place = -1) {
    [items, active] = [found, place];
    const options = items.map((item, n) =>
      h(
        "li",
        { id: `${id}-${n}`, role: "option", "aria-selected": String(n === active) },
        h("span", { dir: "auto" }, item.label),
        h("span", { class: "quiet" }, item.detail),
      ),
    );
    fill(list, options).hidden = !items.length;
    field.ariaExpanded = String(items.length > 0);
    field.setAttribute("aria-activedescendant", options[active]?.id ?? "");
  }

  function close() {
    nextSignal();
    show([]);
  }

  function take({ value, caret = value.length }) {
    field.value = value;
    field.setSelectionRange(caret, caret);
    field.dispatchEvent(new Event("input", { bubbles: true }));
    close();
  }

  field.addEventListener("input", async () => {
    const signal = nextSignal();
    await pause(60, signal);
    const found = await suggest(signal).catch(() => []);
    if (!signal.aborted && document.activeElement === field) show(found);
  });
  field.addEventListener("keydown", (event) => {
    if (!items.length || event.isComposing) return;
    if (event.key === "ArrowDown") show(items, (active + 1) % items.length);
    else if (event.key === "ArrowUp") show(items, (active < 1 ? items.length : active) - 1);
    else if (event.key === "Escape") close();
    else if (["Enter", "Tab"].includes(event.key) && active >= 0) take(items[active]);
    else return;
    event.preventDefault();
  });
  field.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => {
    event.preventDefault(); // the field keeps the focus
    const item = items[[...list.children].indexOf(event.target.closest("li"))];
    if (item) take(item);
  });
  close();
  return list;
}

export async function namesLike(prefix, signal) {
  const found = prefix.trim() ? await get("names", { prefix }, signal) : [];
  return found.map(({ name, mentions }) => ({
    label: name,
    detail: counted(mentions, "mention"),
    value: name,
  }));
}

/** A text field for one name, inside an element that also holds its suggestions. */
export function nameField(attributes) {
  const field = h("input", { autocomplete: "off", spellcheck: "false", ...attributes });
  const list = completing(field, (signal) => namesLike(field.value, signal));
  return h("div", { class: "completing" }, field, list);
}
