// The query field: a transparent text area over a coloured copy of its text.

import { completing, namesLike } from "../shared/completion.js";
import { fill, h } from "../shared/dom.js";
import { highlighted } from "../shared/syntax.js";

export function queryBox(index, { onChange, onSubmit, onLeave }) {
  const copy = h("pre", { "aria-hidden": "true" });
  const field = h("textarea", {
    rows: 1,
    "aria-label": "Query",
    "aria-describedby": "query-problem",
    "data-search": true,
    placeholder: "A phrase, with $x for each unknown",
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
  });
  const suggestions = completing(field, suggest);

  /** After `[` come entities, after `$x:` types, and after `@` saved relations. */
  async function suggest(signal) {
    const before = field.value.slice(0, field.selectionStart);
    const after = field.value.slice(field.selectionStart);
    const inserted = (typed, rest, write) => (item) => {
      const head = before.slice(0, before.length - typed.length) + write(item.label);
      return { ...item, value: head + after.replace(rest, ""), caret: head.length };
    };
    const among = (names, typed) =>
      names
        .filter((name) => name !== typed && name.toLowerCase().startsWith(typed.toLowerCase()))
        .slice(0, 8)
        .map((label) => ({ label }));
    const [, entity] = before.match(/(?<![\\:])\[([^\[\]]+)$/) ?? [];
    const [, type] = before.match(/[$?][\p{L}\p{N}_]+:([\p{L}\p{N}_-]*)$/u) ?? [];
    const [, relation] = before.match(/@([\p{L}\p{N}_-]*)$/u) ?? [];
    if (entity !== undefined) {
      const names = await namesLike(entity, signal);
      return names.map(inserted(entity, /^[^\[\]"]*\]/, (name) => `${name}]`));
    }
    if (type !== undefined) {
      const write = (name) => (/^\w+$/.test(name) ? name : `[${name}]`);
      return among(index.types, type).map(inserted(type, /^\w*/, write));
    }
    if (relation === undefined) return [];
    return among(index.relations, relation).map(inserted(relation, /^\(/, (name) => `${name}(`));
  }

  function paint(faultAt = 0) {
    fill(copy, highlighted(field.value, [], faultAt), "\n");
    field.ariaInvalid = String(faultAt > 0);
  }

  field.addEventListener("input", () => {
    paint();
    onChange();
  });
  field.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing) return;
    if (event.key === "Enter" && !event.shiftKey) onSubmit();
    else if (event.key === "ArrowDown" && field.selectionStart === field.value.length) onLeave();
    else return;
    event.preventDefault();
  });
  return {
    element: h("div", { class: "query completing" }, copy, field, suggestions),
    field,
    paint,
  };
}
