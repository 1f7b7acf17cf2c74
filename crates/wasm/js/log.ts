import { kindOf, unexpected } from "./check.js";

/** Games in any format: a token or other text, a file's bytes, or parsed JSON. Never a Promise. */
export type Log = string | ArrayBuffer | ArrayBufferView | ParsedJson;

type ParsedJson = Record<string, unknown> | (object & { then?: never });

/** WebAssembly memory never shrinks, so what is far past any game's limit is not copied into it. */
const MOST_BYTES = 256 * 2 ** 20;
const BYTE_ORDER_MARKS: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };
const encoder = new TextEncoder();

/** @internal */
export function logBytes(log: unknown): Uint8Array {
  const bytes = anyBytes(log);
  if (bytes.length > MOST_BYTES) throw unexpected("log", bytes.length, "at most 256 MiB of bytes");
  // The WebAssembly reads UTF-8 alone, which spares it the tables of other encodings.
  const encoding = BYTE_ORDER_MARKS[bytes.subarray(0, 2).join()];
  return encoding ? encoder.encode(new TextDecoder(encoding).decode(bytes)) : bytes;
}

function anyBytes(log: unknown): Uint8Array {
  if (typeof log === "string") return encoder.encode(log);
  if (kindOf(log) === "ArrayBuffer") return new Uint8Array(log as ArrayBuffer);
  if (ArrayBuffer.isView(log)) return new Uint8Array(log.buffer, log.byteOffset, log.byteLength);
  if (typeof (log as PromiseLike<unknown> | undefined)?.then === "function") {
    throw new Error("log: found a Promise, expected its value; is an await missing?");
  }
  // A Blob, a Request or a stream would come out as an object with nothing in it.
  if (["Object", "Array"].includes(kindOf(log))) return encoder.encode(toJson(log as object));
  throw unexpected("log", log, "a string, bytes or parsed JSON");
}

/** @internal */
export function toJson(value: object): string {
  return JSON.stringify(value, (key, item: unknown) => {
    if (typeof item === "bigint") return String(item);
    // Both would come out as something else: NaN as null, which is no claim at all.
    const isLossy = key === "seed" ? !Number.isSafeInteger(item) : !Number.isFinite(item);
    if (typeof item === "number" && isLossy) throw unexpected(key, item, "an exact number");
    return item;
  });
}
