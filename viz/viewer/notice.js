// The line above the picture, for what went wrong and what is under way.
import { element, setText } from "./dom.js";

/**
 * @param {string} text Empty to take the notice away.
 * @param {"note" | "error"} kind
 */
export function showNotice(text, kind = "note") {
  const notice = element("notice", HTMLElement);
  notice.hidden = !text;
  notice.className = kind;
  setText("notice-text", text);
}

/** @param {unknown} error */
export function causeOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {string} name
 * @param {unknown} error
 */
export function showFailure(name, error) {
  showNotice(`Cannot show ${name}: ${causeOf(error)}.`, "error");
}
