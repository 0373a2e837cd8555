// Teach: from a few example rows to a new relation.

import { get, send } from "../shared/api.js";
import { fill, h } from "../shared/dom.js";
import { addressOf, go, remember } from "../shared/location.js";
import { columnLists } from "./column-lists.js";
import { exampleGrid } from "./example-grid.js";
import { follow, runningJob } from "./jobs.js";

export async function lessonScreen(main, { address, index, signal }) {
  const [grid, lists] = [exampleGrid(), columnLists()];
  const name = h("input", { id: "relation-name", autocomplete: "off", maxlength: 48 });
  const problem = h("p", { class: "problem", role: "alert" });
  const [progress, learn] = [h("div"), h("button", { class: "primary" }, "Learn the table")];

  const { listTexts } = history.state ?? {};

  /** The draft lives in the history, so that a reload loses nothing. */
  function keepDraft(learning = "") {
    const draft = grid.read();
    name.placeholder = unusedName(draft.columns, index.relations);
    if (!lists.element.contains(document.activeElement)) lists.show(draft.columns, listTexts);
    remember({ teach: learning }, { ...draft, listTexts: lists.texts() });
  }

  async function watch(starting) {
    fill(problem);
    learn.disabled = true;
    try {
      const job = await starting;
      keepDraft(job.relation);
      if (await follow(job, progress, signal)) go(addressOf({ relation: job.relation }));
    } catch (error) {
      fill(problem, error.message);
    }
    learn.disabled = false;
  }

  function onsubmit(event) {
    event.preventDefault();
    const { columns, seeds } = grid.read();
    const gap = seeds.findIndex((row) => !row.every(Boolean));
    if (gap >= 0) return fill(problem, `Example ${gap + 1} has an empty cell. Fill it in.`);
    const named = columns.map((column, n) => column || "xyzw"[n]);
    const lesson = {
      name: asName(name.value) || name.placeholder,
      columns: named,
      seeds,
      types: lists.types(named),
    };
    watch(send("POST", "relations", lesson));
  }

  const form = h(
    "form",
    { class: "panel lesson", onsubmit, oninput: () => keepDraft() },
    grid.element,
    lists.element,
    h("div", { class: "naming" }, h("label", { for: name.id }, "Save as"), name, learn),
    progress,
    problem,
  );
  const introduction =
    "Name the columns, and give about three rows that you know are right; type them, or paste " +
    "them from a spreadsheet. factloom learns how the text states them, and finds the rest.";
  document.title = "Teach · factloom";
  fill(
    main,
    h(
      "div",
      { class: "halves" },
      h("section", {}, h("h1", {}, "Teach a table"), h("p", { class: "lead" }, introduction), form),
      h("section", {}, h("h2", {}, "Your tables"), savedList(index.relations, signal)),
    ),
  );
  grid.show(history.state ?? { columns: ["", ""], seeds: [] });
  grid.focus();
  const resumed = address.get("teach") && (await runningJob(address.get("teach"), signal));
  if (resumed) watch(resumed);
}

function savedList(names, signal) {
  const items = names.map((relation) => {
    const detail = h("span", { class: "quiet" });
    get(`relations/${encodeURIComponent(relation)}`, {}, signal).then(
      ({ seeds, columns }) => fill(detail, (seeds[0] ?? columns).join(" · ")),
      () => fill(detail, "Its file needs mending"),
    );
    const link = h("a", { href: addressOf({ relation }) }, h("strong", {}, relation), detail);
    return h("li", {}, link);
  });
  const none = h("li", { class: "empty" }, "Each table that you teach is saved, and listed here.");
  return h("ul", { class: "cards" }, items.length ? items : none);
}

const asName = (text) => (text.match(/[\p{L}\p{M}\p{Nd}_]+/gu) ?? []).join("-");

function unusedName(columns, taken) {
  const stem = [...asName(columns.join(" ").toLowerCase())].slice(0, 40).join("") || "table";
  const used = new Set(taken.map((name) => name.toLowerCase()));
  let number = 1;
  const numbered = () => (number > 1 ? `${stem}-${number}` : stem);
  while (used.has(numbered())) number += 1;
  return numbered();
}
