// Remembers the text that is drawn on each canvas, until it is painted over.

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** A text with its centre and height in the canvas's own pixels. */
export interface CanvasText {
  text: string;
  x: number;
  y: number;
  height: number;
  /** The point that it was drawn at, which stays put while a score grows longer. */
  anchor: string;
}

const MOST_TEXTS = 500;
const drawn = new WeakMap<object, CanvasText[]>();
const textsOn = (canvas: object): CanvasText[] => drawn.get(canvas) ?? [];

/** Starts to watch all drawing, and gives the function that lists the texts on a canvas. */
export function watchCanvases(): typeof textsOn {
  for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
    after(prototype, "fillText", addText);
    after(prototype, "strokeText", addText);
    after(prototype, "drawImage", copyImage);
    after(prototype, "clearRect", eraseRect);
    after(prototype, "reset", (context) => drawn.delete(context.canvas));
    after(prototype, "putImageData", (context, image: ImageData, x: number, y: number) => {
      erase(
        context,
        (text) => isBetween(text.x, x, image.width) && isBetween(text.y, y, image.height),
      );
    });
    after(prototype, "fillRect", (context, ...rect: Rectangle) => {
      if (isOpaque(context)) eraseRect(context, ...rect);
    });
    after(prototype, "fill", (context, path: unknown) => {
      if (!isOpaque(context)) return;
      erase(context, ({ x, y }) =>
        path instanceof Path2D ? context.isPointInPath(path, x, y) : context.isPointInPath(x, y),
      );
    });
  }
  // Setting a canvas's size clears it.
  for (const side of ["width", "height"]) {
    const real = Object.getOwnPropertyDescriptor(HTMLCanvasElement.prototype, side);
    Object.defineProperty(HTMLCanvasElement.prototype, side, {
      set(this: HTMLCanvasElement, pixels: number) {
        drawn.delete(this);
        real?.set?.call(this, pixels);
      },
    });
  }
  return textsOn;
}

function after<Args extends unknown[]>(
  prototype: object,
  method: string,
  watch: (context: Context, ...args: Args) => unknown,
): void {
  const real = Reflect.get(prototype, method) as (...args: Args) => void;
  Reflect.set(prototype, method, function (this: Context, ...args: Args) {
    real.apply(this, args);
    watch(this, ...args);
  });
}

type Rectangle = [x: number, y: number, width: number, height: number];

const isBetween = (place: number, start: number, length: number): boolean =>
  (place - start) * (place - start - length) <= 0;

const isOpaque = ({ globalAlpha, fillStyle }: Context): boolean =>
  globalAlpha === 1 && !(typeof fillStyle === "string" && fillStyle.startsWith("rgba"));

function erase(context: Context, isCovered: (text: CanvasText) => boolean): void {
  drawn.set(
    context.canvas,
    textsOn(context.canvas).filter((text) => !isCovered(text)),
  );
}

function eraseRect(context: Context, ...[x, y, width, height]: Rectangle): void {
  if (textsOn(context.canvas).length === 0) return;
  const { a, b, c, d, e, f } = context.getTransform().inverse();
  erase(
    context,
    (text) =>
      isBetween(a * text.x + c * text.y + e, x, width) &&
      isBetween(b * text.x + d * text.y + f, y, height),
  );
}

function addText(context: Context, shown: unknown, x: number, y: number): void {
  const text = String(shown);
  if (context.globalAlpha === 0 || !text.trim()) return;
  const ink = context.measureText(text);
  const [up, down] = [ink.actualBoundingBoxAscent, ink.actualBoundingBoxDescent];
  const centre = {
    x: Number(x) + (ink.actualBoundingBoxRight - ink.actualBoundingBoxLeft) / 2,
    y: Number(y) + (down - up) / 2,
  };
  const height = ink.fontBoundingBoxAscent + ink.fontBoundingBoxDescent;
  place(context, { text, ...centre, height, anchor: `${Math.round(x)},${Math.round(y)}` });
}

/** Adds a text that is given in the context's coordinates. It hides any text in the same spot. */
function place(context: Context, text: CanvasText): void {
  const { a, b, c, d, e, f } = context.getTransform();
  const x = a * text.x + c * text.y + e;
  const y = b * text.x + d * text.y + f;
  const height = text.height * Math.hypot(c, d);
  const anchor = `${text.anchor},${Math.round(e)},${Math.round(f)}`;
  const others = textsOn(context.canvas).filter(
    (old) => Math.hypot(old.x - x, old.y - y) > height / 4,
  );
  drawn.set(context.canvas, [...others.slice(-MOST_TEXTS), { ...text, x, y, height, anchor }]);
}

/** A picture hides the text under it, and another canvas brings its own. */
function copyImage(
  context: Context,
  image: { width: number; height: number },
  ...args: number[]
): void {
  const whole = [0, 0, image.width, image.height];
  const [
    left = 0,
    top = 0,
    cutWidth = 0,
    cutHeight = 0,
    x = 0,
    y = 0,
    width = cutWidth,
    height = cutHeight,
  ] = args.length === 8 ? args : [...whole, ...args];
  const copied = textsOn(image);
  if (context.globalAlpha === 1) eraseRect(context, x, y, width, height);
  for (const text of copied) {
    if (!isBetween(text.x, left, cutWidth) || !isBetween(text.y, top, cutHeight)) continue;
    place(context, {
      ...text,
      x: x + ((text.x - left) * width) / cutWidth,
      y: y + ((text.y - top) * height) / cutHeight,
      height: (text.height * height) / cutHeight,
      anchor: `${text.anchor},${Math.round(x)},${Math.round(y)}`,
    });
  }
}
