// Starts the page, and shows the screen that the address names.

import { askScreen } from "./ask/screen.js";
import { get } from "./shared/api.js";
import { counted, fill, h, isShortcut, toast } from "./shared/dom.js";
import { go } from "./shared/location.js";
import { lessonScreen } from "./teach/lesson.js";
import { relationScreen } from "./teach/screen.js";

const byId = (id) => document.getElementById(id);
let leaving = new AbortController();

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const main = document.querySelector("main");
  const address = new URLSearchParams(location.search);
  const teaches = address.has("teach") || address.has("relation");
  byId("to-ask").ariaCurrent = teaches ? null : "page";
  byId("to-teach").ariaCurrent = teaches ? "page" : null;
  try {
    const index = await get("index", {}, signal);
    fill(byId("contents"), `${index.name} · ${counted(index.documents, "document")}`);
    const screen = address.has("relation") ? relationScreen : teaches ? lessonScreen : askScreen;
    await screen(main, { address, index, signal });
  } catch (error) {
    if (!signal.aborted) fill(main, h("p", { class: "problem", role: "alert" }, error.message));
  }
}

function useTheme(theme) {
  if (theme) localStorage.theme = document.documentElement.dataset.theme = theme;
}

byId("switch-theme").addEventListener("click", () => {
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  useTheme((localStorage.theme ?? preferred) === "dark" ? "light" : "dark");
});
byId("show-keys").addEventListener("click", () => byId("keys").showModal());

addEventListener("keydown", (event) => {
  if (!isShortcut(event) || !["?", "/"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "?") byId("keys").showModal();
  else document.querySelector("[data-search]")?.focus();
});
addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([target], [download])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
});
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (event.reason.name !== "AbortError") toast(event.reason.message);
});
addEventListener("popstate", show);

useTheme(localStorage.theme);
show();
