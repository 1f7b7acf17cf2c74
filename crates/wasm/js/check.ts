// Callers may be plain JavaScript, and WebAssembly takes a wrong type for garbage, so every
// argument is checked here first.

/** The error for a value that is not what `name` takes. */
export function unexpected(name: string, found: unknown, expected: string): Error {
  return new Error(`${name}: found ${shown(found)}, expected ${expected}`);
}

function shown(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(value.slice(0, 40)) + (value.length > 40 ? "..." : "");
  }
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return kindOf(value) === "Object" ? "an object" : `an object of the class ${kindOf(value)}`;
}

/** A value's built-in class. Unlike `instanceof`, it also tells that of one from Jest's sandbox. */
export function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

export function text(name: string, value: unknown): string {
  if (typeof value !== "string") throw unexpected(name, value, "a string");
  return value;
}

/** A string, or the digits of an integer that JavaScript holds exactly. */
export function textOrDigits(name: string, value: unknown): string {
  const isExact = typeof value === "bigint" || Number.isSafeInteger(value);
  return isExact ? String(value) : text(name, value);
}

export function count(name: string, value: unknown, max = 2 ** 32 - 1): number {
  if (typeof value !== "number" || !Number.isInteger(value) || value < 0 || value > max) {
    throw unexpected(name, value, `a whole number from 0 to ${max}`);
  }
  return value;
}

export function flag(name: string, value: unknown): boolean {
  if (typeof value !== "boolean") throw unexpected(name, value, "true or false");
  return value;
}

export function optional<T>(
  check: (name: string, value: unknown) => T,
  name: string,
  value: unknown,
): T | undefined {
  return value === undefined || value === null ? undefined : check(name, value);
}

/** Refuses an unknown option, since a misspelt one would otherwise be dropped in silence. */
export function knownKeys(options: unknown, keys: readonly string[]): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw unexpected("options", options, "an object");
  }
  const unknown = Object.keys(options).find((key) => !keys.includes(key));
  if (unknown !== undefined) throw unexpected("options", unknown, `one of ${keys.join(", ")}`);
}
