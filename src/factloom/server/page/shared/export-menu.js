// Downloads a table in any format that the server writes.

import { button, fill, h } from "./dom.js";

const LABELS = {
  csv: "CSV",
  tsv: "TSV",
  xlsx: "Excel workbook",
  jsonl: "JSON Lines",
  parquet: "Parquet",
  nt: "N-Triples",
};

/** `fetchFile(format, signal)` gives the server's response. */
export function exportMenu(formats, name, fetchFile) {
  const element = h("div", { class: "export" });

  async function download(format) {
    const stop = new AbortController();
    const cancel = button("Exporting… Cancel", () => stop.abort());
    fill(element, cancel);
    cancel.focus();
    try {
      const href = URL.createObjectURL(await (await fetchFile(format, stop.signal)).blob());
      h("a", { href, download: `${name}.${format}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } finally {
      const hadFocus = document.activeElement === cancel;
      menu.open = false;
      fill(element, menu);
      if (hadFocus) summary.focus();
    }
  }

  const choices = formats.map((format) =>
    button([LABELS[format] ?? format, h("span", { class: "quiet" }, `.${format}`)], () =>
      download(format),
    ),
  );
  const summary = h("summary", { class: "button" }, "Export");
  const menu = h(
    "details",
    {
      onfocusout: (event) => menu.contains(event.relatedTarget) || (menu.open = false),
      onkeydown: (event) => event.key === "Escape" && ((menu.open = false), summary.focus()),
    },
    summary,
    // Safari gives a clicked button no focus, which would close the menu before the click.
    h("div", { class: "menu", onmousedown: (event) => event.preventDefault() }, choices),
  );
  return fill(element, menu);
}
