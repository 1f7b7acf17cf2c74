// The entry point for back ends. It is far larger than the one for game pages.

export type { Policy, Reading, Verdicts, VerifyOptions } from "./judge.js";
export { verify, verifyAll } from "./judge.js";
export type { Log } from "./log.js";
export { type BoardOptions, type ReplayOptions, type StyleOptions, render } from "./render.js";
export type { EngineAnswer, EngineOptions, EngineRequest } from "./test-engine.js";
export { testEngine } from "./test-engine.js";
export { type TicketOptions, issueTicket, newKey } from "./ticket.js";
export type { Format, Problem, Verdict } from "./verdict.js";
