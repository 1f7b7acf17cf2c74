// The entry point for back ends. It is far larger than the one for game pages.

export { type Policy, type VerifyOptions, verify, verifyAll } from "./judge.js";
export type { Log } from "./log.js";
export { type BoardOptions, type ReplayOptions, type StyleOptions, render } from "./render.js";
export { type TicketOptions, issueTicket, newKey } from "./ticket.js";
export type { Problem, Verdict } from "./verdict.js";
