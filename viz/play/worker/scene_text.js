// Changes values and tables in the text of a scene, and leaves its comments and layout as the user wrote them.
/** @import {Edit, Fields, Outline, Value} from "./types.js" */

/** @typedef {{from: number, to: number, text: string}} Splice */

/**
 * @param {Value} value
 * @returns {string}
 */
function tomlOf(value) {
  if (Array.isArray(value)) return `[${value.map(tomlOf).join(", ")}]`;
  if (value === Infinity) return "inf";
  // Written in full, it would be an integer, and TOML's have only 64 bits.
  if (typeof value === "number" && Math.abs(value) >= 1e15) return value.toExponential();
  return JSON.stringify(value);
}

/** @param {Fields} fields */
function assignmentsOf(fields) {
  return Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : `${key} = ${tomlOf(value)}`));
}

/**
 * @param {Outline} node
 * @returns {unknown}
 */
export function plainValue({ value, items, fields }) {
  if (fields) return Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, plainValue(field)]));
  return items ? items.map(plainValue) : value;
}

export class SceneText {
  #text;
  #root;
  #lineStarts;

  /**
   * @param {string} text
   * @param {Outline} outline
   */
  constructor(text, outline) {
    this.#text = text;
    this.#root = outline;
    this.#lineStarts = [0, ...Array.from(text.matchAll(/\n/g), (match) => match.index + 1)];
  }

  /**
   * The text after some edits, none of which may be of what another adds or removes.
   * @param {Edit[]} edits
   */
  edited(edits) {
    const splices = edits.map((edit) => {
      if ("set" in edit) return this.#set(edit.set, edit.value);
      return "add" in edit ? this.#add(edit.add, edit.fields) : this.#remove(edit.remove);
    });
    let [result, done] = ["", 0];
    for (const { from, to, text } of splices.sort((a, b) => a.from - b.from)) {
      result += this.#text.slice(done, from) + text;
      done = to;
    }
    return result + this.#text.slice(done);
  }

  /** @param {string[]} path */
  #find(path) {
    /** @type {Outline | undefined} */
    let node = this.#root;
    for (const part of path) node = node?.items ? node.items[Number(part)] : node?.fields?.[part];
    return node;
  }

  /** @param {number[]} place A line and a column. */
  #offset([line, column]) {
    const start = this.#lineStarts[line - 1];
    const letters = Array.from(this.#text.slice(start, start + 2 * column));
    return start + letters.slice(0, column - 1).join("").length;
  }

  /** @param {Outline} node */
  #start(node) {
    return this.#offset(node.span);
  }

  /**
   * A table under a header ends with the last of its values.
   * @param {Outline} node
   * @returns {number}
   */
  #end(node) {
    const own = this.#offset(node.span.slice(2));
    return Math.max(own, ...Object.values(node.fields ?? {}).map((field) => this.#end(field)));
  }

  /** @param {Outline} node */
  #lineEnd(node) {
    const found = this.#text.indexOf("\n", this.#end(node));
    return found < 0 ? this.#text.length : found;
  }

  /** @param {Outline} table */
  #hasHeader(table) {
    return this.#text[this.#start(table)] === "[";
  }

  /**
   * @param {string} key
   * @param {Value} value
   * @returns {Splice}
   */
  #set(key, value) {
    const path = key.split(".");
    const old = this.#find(path);
    if (old) return { from: this.#start(old), to: this.#end(old), text: tomlOf(value) };
    const assignment = `${path[path.length - 1]} = ${tomlOf(value)}`;
    const table = this.#find(path.slice(0, -1));
    if (!table) return this.#append(`[${path[0]}]\n${assignment}`);
    if (this.#hasHeader(table)) return insertion(this.#lineEnd(table), `\n${assignment}`);
    if (this.#text[this.#start(table)] !== "{") return insertion(0, `${key} = ${tomlOf(value)}\n`);
    const last = Math.max(...Object.values(table.fields ?? {}).map((field) => this.#end(field)));
    return last > 0 ? insertion(last, `, ${assignment}`) : insertion(this.#start(table) + 1, assignment);
  }

  /**
   * @param {string} kind
   * @param {Fields} fields
   * @returns {Splice}
   */
  #add(kind, fields) {
    const assignments = assignmentsOf(fields);
    const [headed, inline] = [[`[[${kind}]]`, ...assignments].join("\n"), `{ ${assignments.join(", ")} }`];
    const list = this.#find([kind]);
    if (!list) return this.#append(headed);
    const last = list.items?.at(-1);
    if (!last) return insertion(this.#start(list) + 1, `${inline},`);
    if (this.#hasHeader(last)) return insertion(this.#lineEnd(last), `\n\n${headed}`);
    return insertion(this.#end(last), `,\n  ${inline}`);
  }

  /**
   * A table of a list, or a key of a table.
   * @param {string} key
   * @returns {Splice}
   */
  #remove(key) {
    const path = key.split(".");
    const [node, holder] = [this.#find(path), this.#find(path.slice(0, -1))];
    if (!node || !holder) throw new Error(`the scene has no ${key}`);
    const from = this.#offset(node.keySpan ?? node.span);
    if (this.#hasHeader(node.fields ? node : holder)) {
      const end = this.#lineEnd(node);
      const blank = this.#text.slice(end).search(node.fields ? /[^\n]|$/ : /(?<=\n)|$/);
      return { from, to: end + blank, text: "" };
    }
    const end = this.#end(node);
    const comma = /^(\s|#.*\n)*,\s*/.exec(this.#text.slice(end));
    if (comma || holder.items) return { from, to: end + (comma?.[0].length ?? 0), text: "" };
    // An inline table, unlike a list, may not end in a comma.
    return { from: this.#text.slice(0, from).search(/,?\s*$/), to: end, text: "" };
  }

  /** @param {string} table */
  #append(table) {
    return insertion(this.#text.length, `${this.#text.endsWith("\n") ? "" : "\n"}\n${table}\n`);
  }
}

/**
 * @param {number} at
 * @param {string} text
 * @returns {Splice}
 */
function insertion(at, text) {
  return { from: at, to: at, text };
}
