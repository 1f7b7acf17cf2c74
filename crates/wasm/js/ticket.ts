import { Offer, new_key } from "../build/verifier.js";
import { count, knownKeys, optional, text, textOrDigits } from "./check.js";
import type { Rules } from "./types.js";

export interface TicketOptions extends Rules {
  /** The text of the operator's key file, whose newest key signs. */
  key: string;
  /** Who may play on the ticket. */
  player: string;
  /** The challenge that the ticket enters. */
  challenge?: string | undefined;
  /** The seconds for which it is good. A day by default. */
  expires_in?: number | undefined;
  /** Random by default. */
  seed?: string | number | bigint | undefined;
}

const DAY = 24 * 60 * 60;

/** A new secret key, as `tileproof ticket new-key` makes. It must never reach a page. */
export function newKey(): string {
  return new_key(random());
}

/** A signed ticket for one game, for the page to give to `Dealer` or `Game`. */
export function issueTicket(options: TicketOptions): string {
  knownKeys(options, [
    "key",
    "player",
    "challenge",
    "expires_in",
    "seed",
    "rules",
    "size",
    "four_percent",
  ]);
  const [key, player] = [text("key", options.key), text("player", options.player)];
  const seconds = optional(count, "expires_in", options.expires_in) ?? DAY;
  return new Offer(
    optional(textOrDigits, "seed", options.seed),
    optional(text, "rules", options.rules),
    optional(textOrDigits, "size", options.size),
    optional(count, "four_percent", options.four_percent),
  ).sign(
    key,
    player,
    optional(text, "challenge", options.challenge),
    Date.now() / 1000,
    seconds,
    random(),
  );
}

function random(): Uint8Array {
  return crypto.getRandomValues(new Uint8Array(32));
}
