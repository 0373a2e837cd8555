// One relation as the server has it, and the work that keeps its rows up to date.

import { get, request, send } from "../shared/api.js";
import { h } from "../shared/dom.js";
import { cancel, follow, runningJob } from "./jobs.js";

/** Emits "change" whenever `relation` or `job` is new, and "rows" when the table is. */
export class Workspace extends EventTarget {
  progress = h("div");
  relation = null;
  job = null;
  #saving = Promise.resolve();
  #edits = 0;
  #runs = 0;

  constructor(name, signal) {
    super();
    this.name = name;
    this.path = `relations/${encodeURIComponent(name)}`;
    this.signal = signal;
  }

  on(type, listener) {
    this.addEventListener(type, listener);
  }

  async load() {
    this.relation = await get(this.path, {}, this.signal);
  }

  /** Joins a job that an earlier visit left running, or finds the rows if the server has none. */
  async start() {
    const running = await runningJob(this.name, this.signal);
    this.#emit("change");
    if (this.relation.standing) this.#emit("rows");
    if (running) await this.#follow(running, () => running);
    else if (!this.relation.standing) await this.run("extract");
  }

  /** Reads wait for the decisions before them. */
  async read(what, parameters, signal = this.signal) {
    await this.#saving;
    return get(`${this.path}/${what}`, parameters, signal);
  }

  async exported(format, signal) {
    await this.#saving;
    return request("GET", `${this.path}/export/${format}`, undefined, signal);
  }

  /** Saves a decision. They are sent one by one, so that they land in the order made. */
  async save(what, decision) {
    this.#edits += 1;
    const saved = this.#saving.then(() => send("PUT", `${this.path}/${what}`, decision));
    this.#saving = saved.catch(() => {});
    this.relation = await saved;
    this.#emit("change");
    if (!this.relation.standing && !this.job && !this.signal.aborted) this.run("extract");
  }

  /** `kind` is "learn" or "extract". Learning supersedes an extraction. */
  async run(kind) {
    const earlier = this.job;
    if (earlier?.kind === "learn") return;
    await this.#follow({ kind }, async () => {
      const started = await earlier?.started;
      if (started) await cancel(started);
      await this.#saving;
      return send("POST", `${this.path}/${kind}`);
    });
  }

  async #follow({ kind }, begin) {
    const [run, edits] = [++this.#runs, this.#edits];
    const { started } = (this.job = { kind, started: begin() });
    this.#emit("change");
    let isDone = false;
    try {
      isDone = await follow(await started, this.progress, this.signal);
      await this.#saving;
      await this.load();
    } finally {
      if (run === this.#runs) this.job = null;
      this.#emit("change");
    }
    if (!isDone || this.job) return;
    if (!this.relation.standing && edits !== this.#edits) await this.run("extract");
    else this.#emit("rows");
  }

  #emit(type) {
    this.dispatchEvent(new Event(type));
  }
}
