// Finding and making elements. Text from the server only ever becomes text nodes.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} id
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function find(tag, id) {
  const element = document.querySelector(`${tag}#${id}`);
  if (!element) throw new Error(`the page has no ${tag}#${id}`);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * A player's name, which cannot turn the text around it.
 * @param {string} name
 */
export const nameOf = (name) => make("bdi", {}, withoutDirection(name));

/**
 * A name without the controls that could end its isolation, and turn the rest of the line.
 * @param {string} name
 */
export const withoutDirection = (name) => name.replace(/\p{Bidi_Control}/gu, "");

/**
 * A name for plain text, as in a dialog.
 * @param {string} name
 */
export const isolated = (name) => `\u2068${withoutDirection(name)}\u2069`;

/** Work of which only the latest counts: to begin some is to abort that before it. */
export class Latest {
  #controller = new AbortController();

  /** @param {AbortSignal} [within] Aborts it too. */
  begin(within) {
    this.#controller.abort();
    this.#controller = new AbortController();
    return within ? AbortSignal.any([within, this.#controller.signal]) : this.#controller.signal;
  }
}
