// What the probe in the page reports to the driver.

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A visible number, with the centre and the height of its text. */
export interface ShownNumber {
  value: number;
  x: number;
  y: number;
  height: number;
  /** The place of its element in the page, such as `/DIV#board/DIV3`. */
  path: string;
  /** Its path and its place in that element, the same while its value changes. */
  slot: string;
  /** Whether it stands alone as a tile does, and is inside the board if the user has named one. */
  mayBeTile: boolean;
  /** Its own words, and the ids and classes of its element and of that element's parent. */
  name: string;
  /** The words that come before it. */
  caption: string;
  /** Whether it is inside the element that the user has named as the score. */
  isNamedScore: boolean;
}

export interface View {
  numbers: ShownNumber[];
  /** The elements that hold the numbers, by path. */
  boxes: Record<string, Rect>;
  /** Changes when a message or an element appears. */
  outline: string;
}

export interface Selectors {
  board?: string | undefined;
  score?: string | undefined;
}

/** What the probe adds to the page's global object. */
export interface Probe {
  /** Lets `millis` of the page's time pass at once, and gives the view as JSON. */
  tileproofLook(selectors: Selectors, millis: number): Promise<string>;
}
