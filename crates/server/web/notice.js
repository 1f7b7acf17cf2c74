// Messages and questions. They float over the page, and move nothing on it.

import { isLineLost, line } from "./api.js";
import { find } from "./dom.js";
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
 * @typedef {object} Question
 * @property {string} title
 * @property {string} text
 * @property {string} yes
 * @property {{label: string, value?: string}} [input] A field to fill in.
 * @property {(answer: string) => Promise<unknown>} [accept] The question stays open until this passes.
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
    let isOpen = true;
    const end = (/** @type {boolean} */ answer) => {
      if (isOpen) dialog.close();
      isOpen = false;
      resolve(answer);
    };
    dialog.oncancel = find("button", "no").onclick = () => end(false);
    find("form", "question-form").onsubmit = async (event) => {
      event.preventDefault();
      confirm.disabled = true;
      const submit = async () => {
        await accept?.(field.value.trim());
        end(true);
      };
      await run(submit, (reason) => isOpen && (fault.textContent = reason));
      if (isOpen) confirm.disabled = false;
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
 * @param {string} [text] Goes before it.
 */
export async function share(link, text = "") {
  try {
    await navigator.clipboard.writeText(`${text}${link}`);
    tell("Link copied.");
  } catch {
    await ask({ title: "Copy this link", text, yes: "Done", input: { label: "Link", value: link } });
  }
}

line.addEventListener("change", () => {
  document.body.classList.toggle("offline", isLineLost());
  const status = isLineLost() ? "Reconnecting…" : "";
  if (find("p", "connection").textContent !== status) find("p", "connection").textContent = status;
});
