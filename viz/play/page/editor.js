// The scene as text, with its lines numbered, and what the engine has to say about it.
import { element, html, setText } from "../../viewer/dom.js";

/** Numbering lays every line out twice, which for more of them would slow the typing. */
const MOST_NUMBERED_LINES = 3000;

/**
 * The comment that a scene begins with, as one paragraph.
 * @param {string} text
 */
export function openingComment(text) {
  return (/^(#.*\n)*/.exec(text)?.[0] ?? "").replace(/^#+|\n/gm, " ").trim();
}

export class Editor {
  #field = element("scene-text", HTMLTextAreaElement);
  /** An unseen copy of the text that wraps as the field does, and so puts each number beside its line. */
  #lines = element("scene-lines", HTMLElement);
  /** The one that an error names, or 0. */
  #blamedLine = 0;

  constructor() {
    this.#field.addEventListener("input", () => this.#numberLines());
  }

  get text() {
    return this.#field.value;
  }

  set text(text) {
    this.#field.value = text;
    this.#numberLines();
  }

  /** @param {boolean} isShown */
  show(isShown) {
    element("editor", HTMLElement).hidden = !isShown;
    element("show-editor", HTMLElement).ariaPressed = String(isShown);
    this.#revealBlame();
  }

  /**
   * @param {string[]} remarks
   * @param {"note" | "error"} kind
   */
  showRemarks(remarks, kind = "note") {
    element("scene-remarks", HTMLElement).className = kind;
    setText("scene-remarks", remarks.join("\n"));
    this.#blamedLine = kind === "error" ? Number(/:(\d+):/.exec(remarks[0])?.[1] ?? 0) : 0;
    this.#numberLines();
    if (document.activeElement !== this.#field) this.#revealBlame();
  }

  #numberLines() {
    const lines = this.text.split("\n", MOST_NUMBERED_LINES + 1);
    const numbered = lines.length > MOST_NUMBERED_LINES ? [] : lines;
    this.#lines.replaceChildren(
      ...numbered.map((line, index) => html("div", index + 1 === this.#blamedLine ? "blamed" : "", line || " ")),
    );
  }

  #revealBlame() {
    this.#lines.querySelector(".blamed")?.scrollIntoView({ block: "nearest" });
  }
}
