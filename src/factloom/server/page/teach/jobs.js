// Shows a job's progress until it ends.

import { get, send } from "../shared/api.js";
import { button, fill, h, pause } from "../shared/dom.js";

const POLL = 200; // milliseconds

export const cancel = (job) => send("DELETE", `jobs/${job.id}`);

export async function runningJob(relation, signal) {
  const jobs = await get("jobs", {}, signal);
  return jobs.find((job) => job.relation === relation && job.state === "running");
}

/** Fills `place` meanwhile. True if the job was done, false if it was cancelled. */
export async function follow(job, place, signal) {
  const [stage, clock] = [h("span", { role: "status" }), h("span", { class: "quiet" })];
  const bar = h("progress", { "aria-label": "Progress" });
  const title = h("strong", {}, job.kind === "learn" ? "Learning" : "Finding rows");
  const stop = button("Cancel", () => cancel(job));
  const panel = h("div", { class: "job" }, title, stage, bar, clock, stop);
  const started = Date.now();
  fill(place, panel);
  try {
    while (job.state === "running") {
      if (stage.textContent !== job.stage) fill(stage, job.stage);
      fill(clock, `${Math.floor((Date.now() - started) / 1000)} s`);
      if (job.total) bar.value = job.done / job.total;
      else bar.removeAttribute("value");
      await pause(POLL, signal);
      job = await get(`jobs/${job.id}`, {}, signal);
    }
  } finally {
    panel.remove();
  }
  if (job.state === "failed") throw new Error(job.error);
  return job.state === "done";
}
