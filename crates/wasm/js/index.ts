// The entry point for game pages. `tileproof/verify` has the rest.

export { Dealer, type DealerOptions, type OwnBoard, type OwnCell } from "./dealer.js";
export { Game, type GameOptions, type Motion, type TokenOptions, type Turn } from "./game.js";
export type { Board, Cell, Direction, Move, RuleSet, Rules, Spawn } from "./types.js";
