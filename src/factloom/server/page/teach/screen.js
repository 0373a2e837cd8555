// A relation: its table, beside its cut-off and its patterns.

import { button, counted, fill, h, isShortcut, notes } from "../shared/dom.js";
import { exportMenu } from "../shared/export-menu.js";
import { cutoffPanel } from "./cutoff.js";
import { mergedPanel } from "./merging.js";
import { patternsPanel } from "./patterns.js";
import { reviewPane } from "./review.js";
import { Workspace } from "./workspace.js";

export async function relationScreen(main, { address, index, signal }) {
  const workspace = new Workspace(address.get("relation"), signal);
  await workspace.load();
  const [summary, remarks] = [h("p", { class: "quiet summary" }), h("div")];
  const learnAgain = () => workspace.run("learn");
  const learn = button("Learn again", learnAgain, { class: "primary", title: "Learn again (L)" });
  const review = reviewPane(workspace, address.get("part"));
  const patterns = patternsPanel(workspace);

  workspace.on("change", () => {
    const { standing, accepted, rejected, file } = workspace.relation;
    const verdicts = counted(accepted.length + rejected.length, "verdict");
    fill(
      summary,
      standing && `${counted(standing.kept, "row")} kept · `,
      `${verdicts} · saved in `,
      h("span", { title: file }, file.split(/[\\/]/).slice(-2).join("/")),
    );
    learn.disabled = workspace.job?.kind === "learn";
    fill(
      learn,
      "Learn again",
      standing?.pending > 0 && h("span", { class: "tally" }, standing.pending),
    );
    const refresh = button("Find them now", () => workspace.run("extract"), { class: "link" });
    const stale = !standing && !workspace.job && [["The rows are out of date. ", refresh]];
    fill(remarks, notes(stale || standing?.notes || []));
  });

  const shortcuts = { l: learnAgain, t: review.focus, p: patterns.focus };
  const onKey = (event) => isShortcut(event) && shortcuts[event.key.toLowerCase()]?.();
  addEventListener("keydown", onKey, { signal });

  const exporting = exportMenu(index.formats, workspace.name, (...call) =>
    workspace.exported(...call),
  );
  document.title = `${workspace.name} · factloom`;
  fill(
    main,
    h(
      "div",
      { class: "bar heading" },
      h("div", {}, h("h1", {}, workspace.name), summary),
      h("div", { class: "actions" }, exporting, learn),
    ),
    workspace.progress,
    remarks,
    h(
      "div",
      { class: "workspace" },
      review.element,
      h(
        "aside",
        {},
        cutoffPanel(workspace, review.reload),
        patterns.element,
        mergedPanel(workspace),
      ),
    ),
  );
  workspace.start();
}
