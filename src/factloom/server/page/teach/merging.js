// Telling a relation that two names are one entity.

import { nameField } from "../shared/completion.js";
import { button, fill, h, openDialog } from "../shared/dom.js";

export function openMerging(workspace, names) {
  const options = names.map((name) => h("option", { value: name }, name));
  const own = h("select", { id: "merged-name" }, options);
  const other = nameField({ id: "shown-name", required: true });
  const field = other.querySelector("input");
  const problem = h("p", { class: "problem", role: "alert" });

  async function onsubmit(event) {
    event.preventDefault();
    const pair = [field.value.trim(), own.value];
    await workspace.save("merged", { names: pair }).then(
      () => dialog.close(),
      (error) => fill(problem, error.message),
    );
  }

  const dialog = openDialog(
    "Merge two names",
    "merging",
    h(
      "form",
      { onsubmit },
      [h("label", { for: own.id }, "This name"), own],
      [h("label", { for: field.id }, "is the same as"), other],
      h("p", { class: "quiet" }, "Their rows are joined, and shown under the second name."),
      problem,
      h("button", { class: "primary" }, "Merge"),
    ),
  );
  own.focus();
}

export function mergedPanel(workspace) {
  const element = h("section", { class: "panel merged", hidden: true });
  workspace.on("change", () => {
    const groups = workspace.relation.merged.map((names) => {
      const part = () => workspace.save("merged", { names, merged: false });
      const undo = button("Undo", part, { class: "link" });
      return h("div", { class: "bar" }, h("span", {}, names.join(" = ")), undo);
    });
    fill(element, h("h2", {}, "Merged names"), groups).hidden = !groups.length;
  });
  return element;
}
