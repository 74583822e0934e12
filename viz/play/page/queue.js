// Tasks that use the engine, one after another.
import { causeOf, showNotice } from "../../viewer/notice.js";

export class Queue {
  /** @type {{task: () => Promise<void> | void, kind?: string}[]} The first is running. */
  #tasks = [];
  #startedAt = 0;
  #onDone;

  /** @param {() => void} onDone Called after each task. */
  constructor(onDone) {
    this.#onDone = onDone;
  }

  get isIdle() {
    return this.#tasks.length === 0;
  }

  get hasWaiting() {
    return this.#tasks.length > 1;
  }

  /** How long the running task has taken so far. */
  get seconds() {
    return this.isIdle ? 0 : (performance.now() - this.#startedAt) / 1000;
  }

  /**
   * What a task throws is shown to the user.
   * @param {() => Promise<void> | void} task
   * @param {string} [kind] It takes the place of a waiting task of the same kind, as a slider's next value does.
   */
  add(task, kind) {
    this.#tasks = this.#tasks.filter((other, place) => place === 0 || !kind || other.kind !== kind);
    if (this.#tasks.push({ task, kind }) === 1) this.#run();
  }

  async #run() {
    while (!this.isIdle) {
      this.#startedAt = performance.now();
      try {
        await this.#tasks[0].task();
      } catch (error) {
        showNotice(causeOf(error), "error");
      }
      this.#tasks.shift();
      this.#onDone();
    }
  }
}
