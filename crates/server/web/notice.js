// Messages and questions. They float over the page, and move nothing on it.

import { find, make } from "./dom.js";
import { explain } from "./words.js";

const MESSAGE_MS = 8000;

const [message, dialog] = [find("p", "alert"), find("dialog", "question")];
const [field, fault] = [find("input", "answer"), find("p", "question-fault")];
/** @type {number | undefined} */
let fading;

/** @param {string} text */
export function tell(text) {
  message.textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => (message.textContent = ""), MESSAGE_MS);
}

/** @param {unknown} error */
const isAbort = (error) => error instanceof DOMException && error.name === "AbortError";

/**
 * Runs what the user asked for, and gives the reason if it fails. Work that they left fails silently.
 * @param {() => unknown} action
 * @param {(reason: string) => void} show
 */
export async function run(action, show = tell) {
  try {
    await action();
  } catch (error) {
    if (!isAbort(error)) show(explain(error));
  }
}

/**
 * Loads a part of a page. `place` says that it is loading, and after a failure offers to try again.
 * @param {HTMLElement} place
 * @param {() => Promise<unknown>} load
 */
export function withRetry(place, load, waiting = "Loading…") {
  const placeholder = new Text(waiting);
  place.replaceChildren(placeholder);
  const onclick = () => withRetry(place, load, waiting);
  return run(
    () => load().finally(() => placeholder.remove()),
    (reason) =>
      place.replaceChildren(reason, " ", make("button", { className: "retry", onclick }, "Try again")),
  );
}

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} text
 * @property {string} yes
 * @property {{label: string, value?: string}} [input] A field to fill in.
 * @property {(answer: string, signal: AbortSignal) => Promise<unknown>} [accept] The question stays open
 *   until this passes. The signal stops its requests once the question has closed.
 */

/**
 * Whether the user said yes.
 * @param {Question} question
 * @returns {Promise<boolean>}
 */
export function ask({ title, text, yes, input, accept }) {
  if (dialog.open) return Promise.resolve(false);
  find("h2", "question-title").textContent = title;
  find("p", "question-text").textContent = text;
  const confirm = find("button", "yes");
  Object.assign(confirm, { textContent: yes, disabled: false });
  Object.assign(field, { hidden: !input, required: !!input, value: input?.value ?? "" });
  field.placeholder = field.ariaLabel = input?.label ?? "";
  fault.textContent = "";
  dialog.showModal();
  (input ? field : confirm).focus();

  return new Promise((resolve) => {
    const closing = new AbortController();
    const end = (/** @type {boolean} */ answer) => {
      if (!closing.signal.aborted) dialog.close();
      closing.abort();
      resolve(answer);
    };
    dialog.oncancel = find("button", "no").onclick = () => end(false);
    find("form", "question-form").onsubmit = async (event) => {
      event.preventDefault();
      confirm.disabled = true;
      const submit = async () => {
        await accept?.(field.value.trim(), closing.signal);
        end(true);
      };
      await run(submit, (reason) => closing.signal.aborted || (fault.textContent = reason));
      if (!closing.signal.aborted) confirm.disabled = false;
    };
  });
}

/** Takes away what was about the page that is being left. */
export function dismissAll() {
  tell("");
  if (dialog.open) find("button", "no").click();
  find("dialog", "account").close();
}

/**
 * Copies a link, or shows it where the browser allows no copying, as on plain HTTP.
 * @param {string} link
 */
export async function share(link) {
  try {
    await navigator.clipboard.writeText(link);
    tell("Link copied.");
  } catch {
    await ask({ title: "Copy this link", text: "", yes: "Done", input: { label: "Link", value: link } });
  }
}
