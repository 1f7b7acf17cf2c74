// Lists the numbers that the page shows, in elements and on canvases.

import type { Rect, Selectors, View } from "../view.js";
import type { CanvasText } from "./canvas.js";

/** Digits, perhaps in groups of three or with a K for 1024. A plus marks the points of one move. */
const NUMBER = /(\+\s*)?(\d{1,3}(?:[,.'\u00a0\u202f]\d{3})+(?!\d)|\d+)(K\b)?/giu;
const WORDS = /\p{L}{2}/u;
/** Longer text is prose, unless it is a whole board with no letters. */
const LONGEST_LABEL = 80;
const MOST_NUMBERS = 1000;

/** An element that the walk has reached. */
interface Place {
  element: Element;
  path: string;
  parent: Place | undefined;
  isInBoard: boolean;
  isInScore: boolean;
}

/** Gives the box of the number from `start` to `end` in a text. */
type Measure = (start: number, end: number) => Rect;

export function readPage(selectors: Selectors, textsOn: (canvas: object) => CanvasText[]): View {
  const view: View = { numbers: [], boxes: {}, outline: "" };
  let caption = "";
  let elements = 0;

  function addText(place: Place, text: string, slot: string, measure: Measure): void {
    const words = text.replace(NUMBER, "").trim();
    const isProse = WORDS.test(words) && text.trim().length > LONGEST_LABEL;
    const matches = isProse ? [] : [...text.matchAll(NUMBER)];
    for (const [
      index,
      { 0: whole, 1: plus, 2: digits = "", 3: kilo, index: start },
    ] of matches.entries()) {
      const { x, y, width, height } = measure(start, start + whole.length);
      if (plus || height === 0 || view.numbers.length >= MOST_NUMBERS) continue;
      const lead = text.slice(matches[index - 1]?.index ?? 0, start);
      const owners = [place.element, place.element.parentElement];
      view.numbers.push({
        value: Number(digits.replace(/\D/g, "")) * (kilo ? 1024 : 1),
        x: x + width / 2 + scrollX,
        y: y + height / 2 + scrollY,
        height,
        path: place.path,
        slot: `${place.path} ${slot} ${index}`,
        mayBeTile: place.isInBoard && !/[\p{L}:%]/u.test(words),
        name: [lead, ...owners.flatMap((it) => [it?.id, it?.getAttribute("class")])].join(" "),
        caption: WORDS.test(lead) ? lead : caption,
        isNamedScore: place.isInScore,
      });
      for (let it: Place | undefined = place; it && !(it.path in view.boxes); it = it.parent) {
        const { x, y, width, height } = it.element.getBoundingClientRect();
        view.boxes[it.path] = { x: x + scrollX, y: y + scrollY, width, height };
      }
    }
    if (!WORDS.test(words)) return;
    caption = words.slice(-LONGEST_LABEL);
    view.outline += caption;
  }

  function visit(place: Place): void {
    const { element } = place;
    const style = getComputedStyle(element);
    if (style.display === "none" || style.opacity === "0") return;
    const isShown = style.visibility === "visible" && hasInk(style);
    elements += Number(isShown);
    if (element instanceof HTMLCanvasElement) {
      for (const text of isShown ? textsOn(element) : []) {
        addText(place, text.text, text.anchor, () => onPage(element, text));
      }
      return;
    }
    const counts = new Map<string, number>();
    for (const node of childrenOf(element)) {
      const name = nameOf(node);
      const count = counts.get(name) ?? 0;
      counts.set(name, count + 1);
      if (node instanceof Element) {
        visit({
          element: node,
          path: `${place.path}/${name}[${count}]`,
          parent: place,
          isInBoard: place.isInBoard || matches(node, selectors.board),
          isInScore: place.isInScore || matches(node, selectors.score),
        });
      } else if (node instanceof Text && isShown) {
        addText(place, node.data, String(count), (start, end) => textBox(node, start, end));
      }
    }
    for (const [slot, text] of isShown ? textWithoutNodes(element) : []) {
      const height = parseFloat(style.fontSize);
      addText(place, text, slot, () => centredIn(cellBox(element), height));
    }
  }

  const body = document.body as HTMLElement | null;
  if (body) {
    const isInBoard = selectors.board === undefined || matches(body, selectors.board);
    visit({ element: body, path: "/BODY", parent: undefined, isInBoard, isInScore: false });
  }
  view.outline += elements;
  return view;
}

const matches = (element: Element, selector: string | undefined): boolean =>
  selector !== undefined && element.matches(selector);

/** A gradient can fill text whose own colour is transparent. */
const hasInk = (style: CSSStyleDeclaration): boolean =>
  !/^rgba\(.*, 0\)$/.test(style.color) || style.backgroundClip === "text";

function nameOf(node: Node): string {
  if (!(node instanceof Element)) return node.nodeName;
  const id = node.getAttribute("id");
  return node.tagName + (id ? `#${id}` : `.${node.classList[0] ?? ""}`);
}

function childrenOf(element: Element): Node[] {
  if (element instanceof HTMLSlotElement) return element.assignedNodes({ flatten: true });
  return [...(element.shadowRoot ?? element).childNodes];
}

/** The value of a field, and the text that CSS puts in an empty element. */
function textWithoutNodes(element: Element): [string, string][] {
  if (element instanceof HTMLInputElement) return [["value", element.value]];
  if (element.childElementCount > 0 || element.textContent.trim()) return [];
  return ["::before", "::after"].flatMap((part): [string, string][] => {
    const text = /^"(.+)"$/.exec(getComputedStyle(element, part).content)?.[1];
    return text ? [[part, text]] : [];
  });
}

/** A number that has an element to itself is at that element's centre, however it is aligned. */
function textBox(node: Text, start: number, end: number): Rect {
  const range = new Range();
  range.setStart(node, start);
  range.setEnd(node, end);
  const box = range.getBoundingClientRect();
  const owner = node.parentElement;
  if (!owner || owner.textContent.trim().length > end - start) return box;
  const cell = cellBox(owner);
  return cell.width > 0 && cell.height > 0 ? centredIn(cell, box.height) : box;
}

/** An element's box. The columns of a table may grow with their numbers, so they count as equal. */
function cellBox(element: Element): Rect {
  const box = element.getBoundingClientRect();
  const cell = element instanceof HTMLTableCellElement ? element : undefined;
  const row = cell?.parentElement;
  if (!cell || !row) return box;
  const { x, width } = row.getBoundingClientRect();
  const share = width / row.childElementCount;
  return { x: x + share * cell.cellIndex, y: box.y, width: share, height: box.height };
}

const centredIn = (box: Rect, height: number): Rect => ({
  x: box.x,
  y: box.y + (box.height - height) / 2,
  width: box.width,
  height: box.height > 0 ? height : 0,
});

function onPage(canvas: HTMLCanvasElement, text: CanvasText): Rect {
  const box = canvas.getBoundingClientRect();
  const isOnCanvas =
    text.x >= 0 && text.x <= canvas.width && text.y >= 0 && text.y <= canvas.height;
  const scale = box.height / canvas.height;
  const height = isOnCanvas ? text.height * scale : 0;
  const x = box.x + (text.x * box.width) / canvas.width;
  return { x, y: box.y + text.y * scale - height / 2, width: 0, height };
}
