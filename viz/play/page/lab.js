// The scene that is being played with. Its text is the one record of it: every edit rewrites the text and loads it.
/** @import {Viewer} from "../../viewer/viewer.js" */
/** @import {Act, Edit} from "../worker/types.js" */
/** @import {Rig} from "./live.js" */
import { FEW_BODIES } from "../../viewer/colours.js";
import { causeOf, showNotice } from "../../viewer/notice.js";
import { Editor } from "./editor.js";
import { EngineClient } from "./engine_client.js";
import { Framing } from "./framing.js";
import { Live } from "./live.js";
import { Queue } from "./queue.js";

/** @typedef {{name: string, text: string, draft: string, acts: Act[], time: number, rig: Rig}} Memory */

const MOST_UNDOS = 200;
/** In seconds. Changes of one kind that follow each other this closely are undone together. */
const UNDO_GROUP = 1.5;
/** In seconds. A new scene does not wait for an engine that has been at one task for longer. */
const PATIENCE = 2;

export class Lab {
  /** @type {Live | undefined} */
  live;
  /** Called when another text has been loaded. */
  onLoad = () => {};
  /** @type {Memory[]} */
  undos = [];
  /** @type {Memory[]} */
  redos = [];
  editor = new Editor();
  #engine = new EngineClient();
  /** @type {Rig | undefined} */
  #rig;
  #lastChange = { kind: "", at: 0 };

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.queue = new Queue(() => viewer.update());
  }

  /**
   * Shows a scene from elsewhere. One that is refused is put in the editor, with the cause.
   * @param {string} name
   * @param {string} text
   */
  open(name, text) {
    this.#takeOver(undefined, async () => {
      const memory = this.#memory();
      this.editor.text = text;
      const live = await this.#loadDraft(name);
      if (live || memory?.draft !== memory?.text) this.#keep(memory);
      if (!live) return this.editor.show(true);
      this.viewer.open(live);
      if (!live.isPlaying) this.viewer.autoplay();
    });
  }

  /** Loads what has been typed in the editor. */
  applyDraft() {
    this.#takeOver("draft", async () => {
      const { live } = this;
      if (live?.scene.text === this.editor.text) return this.editor.showRemarks(live.scene.warnings);
      const memory = this.#memory();
      if (await this.#loadDraft(live?.name ?? "scene"))
        this.#keep(memory && { ...memory, draft: memory.text }, "draft");
    });
  }

  /**
   * Changes the text, which starts the run again. The view and the pace stay, so that the change shows for what it is.
   * @param {(live: Live) => Edit[][]} plan Passes, as `EngineClient.load` takes them.
   * @param {string} [kind] For a stream of changes to one thing.
   */
  edit(plan, kind) {
    this.whenFree(async (live) => {
      const memory = this.#memory();
      await this.#load(live.name, live.scene.text, plan(live), this.#rig);
      this.editor.text = this.live?.scene.text ?? "";
      // Typed text that was never accepted is a step of its own, so that Undo brings it back.
      this.#keep(memory, memory?.draft === memory?.text ? kind : undefined);
    }, kind);
  }

  /**
   * @param {(live: Live) => Promise<void> | void} task It has the engine to itself, at the frame on show.
   * @param {string} [kind]
   */
  whenFree(task, kind) {
    this.queue.add(() => this.live && task(this.live), kind);
    this.viewer.update();
  }

  /** Makes what happens next something that can be undone. */
  remember() {
    this.#keep(this.#memory());
  }

  get canUndo() {
    return this.undos.length > 0 || this.editor.text !== this.live?.scene.text;
  }

  undo() {
    this.#takeOver(undefined, async () => {
      const { live } = this;
      if (!live || this.editor.text === live.scene.text) return this.#recall(this.undos, this.redos);
      this.redos.push(/** @type {Memory} */ (this.#memory()));
      this.editor.text = live.scene.text;
      this.editor.showRemarks(live.scene.warnings);
    });
  }

  redo() {
    this.#takeOver(undefined, () => this.#recall(this.redos, this.undos));
  }

  /**
   * @param {string | undefined} kind
   * @param {() => Promise<void> | void} task
   */
  #takeOver(kind, task) {
    if (this.queue.seconds > PATIENCE) this.#engine.interrupt();
    this.queue.add(task, kind);
    this.viewer.update();
  }

  /** @returns {Memory | undefined} */
  #memory() {
    if (!this.live || !this.#rig) return undefined;
    const { scene, acts, time } = this.live;
    return { name: scene.name, text: scene.text, draft: this.editor.text, acts, time, rig: this.#rig };
  }

  /**
   * @param {Memory | undefined} memory
   * @param {string} [kind]
   */
  #keep(memory, kind = "") {
    const at = performance.now() / 1000;
    const isGrouped = kind !== "" && kind === this.#lastChange.kind && at < this.#lastChange.at + UNDO_GROUP;
    if (memory && !isGrouped) this.undos = [...this.undos.slice(1 - MOST_UNDOS), memory];
    this.redos = [];
    this.#lastChange = { kind, at };
  }

  /**
   * @param {Memory[]} from
   * @param {Memory[]} to
   */
  async #recall(from, to) {
    const [memory, now] = [from.at(-1), this.#memory()];
    if (!memory || !now) return;
    const live = await this.#load(memory.name, memory.text, [], memory.rig);
    from.pop();
    to.push(now);
    this.#lastChange.kind = "";
    this.editor.text = memory.draft;
    live.acts = memory.acts;
    live.seekTime(memory.time);
    if (memory.name !== now.name) this.viewer.open(live);
    if (memory.draft !== memory.text) await this.#loadDraft(memory.name);
  }

  /** @param {string} name */
  async #loadDraft(name) {
    try {
      return await this.#load(name, this.editor.text, []);
    } catch (error) {
      this.editor.showRemarks([causeOf(error)], "error");
      return null;
    }
  }

  /**
   * @param {string} name
   * @param {string} text
   * @param {Edit[][]} passes
   * @param {Rig} [rig] To keep, unless the box has changed.
   */
  async #load(name, text, passes, rig) {
    const { scene, frame } = await this.#engine.load(name, text, passes);
    const old = this.live;
    const isSameBox = JSON.stringify(frame.setting.size) === JSON.stringify(old?.first.setting.size);
    if (rig && (isSameBox || passes.length === 0)) {
      this.#rig = rig;
    } else {
      const framing = new Framing(frame);
      await framing.preview(this.#engine, frame, scene.until);
      this.#rig = { engine: this.#engine, queue: this.queue, framing, pace: framing.pace(scene.until) };
    }
    const live = (this.live = new Live(scene, frame, this.#rig));
    if (old?.isPlaying && old.name === name) live.toggle();
    const isAlike = old && old.survey.fullest.count > FEW_BODIES === live.survey.fullest.count > FEW_BODIES;
    if (isAlike && this.viewer.reel === old) this.viewer.reel = live;
    else this.viewer.open(live);
    showNotice("");
    this.editor.showRemarks(scene.warnings);
    this.onLoad();
    return live;
  }
}
