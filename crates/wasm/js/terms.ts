import { read_ticket } from "../build/game.js";
import { text } from "./check.js";
import type { RuleSet } from "./types.js";

/** All that decides a game but its moves. */
export interface Terms {
  seed: string;
  rules: RuleSet;
  size: string;
  four_percent: number;
}

/** What a ticket says, under the names that `tileproof ticket show` prints. */
export interface Ticket extends Terms {
  ticket_id: string;
  player: string;
  issued_at: Date;
  expires_at: Date;
  challenge?: string;
}

/** Reads a ticket. Its signature is not checked: `verify` and `stamp` do that. */
export function readTicket(ticket: string): Ticket {
  const [ticket_id = "", player = "", ...rest] = read_ticket(text("ticket", ticket));
  const challenge = rest[6];
  const date = (index: number): Date => new Date(1000 * Number(rest[index]));
  return {
    ticket_id,
    player,
    ...terms(rest),
    issued_at: date(4),
    expires_at: date(5),
    ...(challenge && { challenge }),
  };
}

/** @internal */
export function terms([seed = "", rules, size = "", percent]: string[]): Terms {
  return { seed, rules: rules as RuleSet, size, four_percent: Number(percent) };
}
