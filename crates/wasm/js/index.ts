// The entry point for game pages. `tileproof/verify` has the rest.

export { Dealer, type DealerOptions, type OwnBoard, type OwnCell } from "./dealer.js";
export { Game, type GameOptions, type TokenOptions, openReplay } from "./game.js";
export type { Playback, Step } from "./playback.js";
export { type Motion, type Slide, type Turn, slide } from "./slide.js";
export { type Ticket, readTicket } from "./terms.js";
export type { Board, Cell, Direction, Move, RuleSet, Rules, Spawn } from "./types.js";
