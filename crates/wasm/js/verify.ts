// The entry point for back ends. It is far larger than the one for game pages.

export type { Code } from "./codes.js";
export type { Policy, Reading, StampOptions, Stamped, Verdicts, VerifyOptions } from "./judge.js";
export { stamp, verify, verifyAll } from "./judge.js";
export type { Log } from "./log.js";
export type { Playback, Step } from "./playback.js";
export {
  type BoardOptions,
  type ReplayOptions,
  type StyleOptions,
  openReplay,
  render,
} from "./render.js";
export { type Ticket, readTicket } from "./terms.js";
export type { EngineAnswer, EngineOptions, EngineRequest } from "./test-engine.js";
export { testEngine } from "./test-engine.js";
export { type TicketOptions, issueTicket, newKey } from "./ticket.js";
export type { Format, OtherVerdict, Problem, ValidVerdict, Verdict } from "./verdict.js";
