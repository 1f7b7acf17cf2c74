// A clock that runs in real time, and can skip ahead. Playwright's own clock waits a real timeout for
// each timer, leaves CSS animations out, and cannot be kept to one page of a context.

const FRAME_MILLIS = 16;
/** Frames that nobody sees come less often, as on a slow device. */
const SKIPPED_FRAME_MILLIS = 45;
/** Browsers wait at least this long between the runs of an interval. */
const SHORTEST_MILLIS = 4;
/** A page may start timers and animations without end. */
const MOST_TIMERS = 5000;
const MOST_REAL_FRAMES = 8;

interface Timer {
  due: number;
  run: () => void;
}

const realNow = performance.now.bind(performance);
const realFrame = requestAnimationFrame.bind(window);
const timers = new Map<number, Timer>();
let lastId = 0;
let skipped = 0;
let isSkipping = false;

const now = (): number => realNow() + skipped;

/** Replaces the page's clock, and gives the function that skips ahead. */
export function installClock(): typeof fastForward {
  setInterval(() => {
    if (!isSkipping) nextTimer(now())?.run();
  }, SHORTEST_MILLIS);
  const cancel = (id: number): void => void timers.delete(id);
  const dateNow = Date.now;
  const skippedDateNow = (): number => dateNow() + Math.round(skipped);
  Object.assign(window, {
    setTimeout: (task: unknown, delay: unknown, ...args: unknown[]) =>
      schedule(callable(task, args), delay, false),
    setInterval: (task: unknown, delay: unknown, ...args: unknown[]) =>
      schedule(callable(task, args), delay, true),
    requestAnimationFrame: (task: FrameRequestCallback) =>
      schedule(
        () => {
          task(now());
        },
        isSkipping ? SKIPPED_FRAME_MILLIS : FRAME_MILLIS,
        false,
      ),
    clearTimeout: cancel,
    clearInterval: cancel,
    cancelAnimationFrame: cancel,
    Date: new Proxy(Date, {
      construct: (target, args, derived) =>
        Reflect.construct(target, args.length > 0 ? args : [skippedDateNow()], derived) as Date,
    }),
  });
  Date.now = skippedDateNow;
  performance.now = now;
  return fastForward;
}

/** A timer's task may be a string of code, as in older games. */
function callable(task: unknown, args: unknown[]): () => unknown {
  return () => (typeof task === "function" ? task.apply(window, args) : window.eval(String(task)));
}

function schedule(task: () => unknown, delay: unknown, repeats: boolean): number {
  const id = ++lastId;
  const millis = Math.max(Number(delay) || 0, repeats ? SHORTEST_MILLIS : 1);
  const run = (): void => {
    if (repeats) timers.set(id, { due: now() + millis, run });
    else timers.delete(id);
    try {
      task();
    } catch (error) {
      reportError(error);
    }
  };
  timers.set(id, { due: now() + millis, run });
  return id;
}

function nextTimer(end: number): Timer | undefined {
  let next: Timer | undefined;
  for (const timer of timers.values()) {
    if (timer.due <= end && timer.due < (next?.due ?? Infinity)) next = timer;
  }
  return next;
}

/** Runs the timers of the next `millis` and ends the animations, in the order that time would. */
async function fastForward(millis: number): Promise<void> {
  const end = now() + millis;
  isSkipping = true;
  for (let count = 0, frames = 0; count < MOST_TIMERS; count++) {
    await nextTask();
    const timer = nextTimer(end);
    const wait = timer ? Math.max(timer.due - now(), 0) : Infinity;
    const running = document.getAnimations().filter((it) => millisLeft(it) < Infinity);
    const ending = running.filter((animation) => millisLeft(animation) <= wait);
    if (ending.length > 0 && frames++ < MOST_REAL_FRAMES) {
      for (const animation of ending) animation.finish();
      // Only a real frame sends `transitionend` and `animationend`.
      await new Promise(realFrame);
    } else if (timer) {
      for (const animation of running) animation.currentTime = Number(animation.currentTime) + wait;
      skipped += wait;
      timer.run();
    } else {
      break;
    }
  }
  skipped += Math.max(end - now(), 0);
  isSkipping = false;
}

function millisLeft(animation: Animation): number {
  if (animation.playState !== "running" || animation.playbackRate <= 0) return Infinity;
  const left =
    Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);
  return Number.isNaN(left) ? Infinity : left;
}

/** Lets promises and messages run, as frameworks need, without a timeout's delay. */
const channel = new MessageChannel();
function nextTask(): Promise<unknown> {
  return new Promise((resolve) => {
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
}
