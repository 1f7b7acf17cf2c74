import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Game } from "tileproof";
import {
  issueTicket,
  newKey,
  readTicket,
  render,
  stamp,
  verify,
  verifyAll,
} from "tileproof/verify";
import { codes, tileproof } from "./helpers.js";

const GAME = { seed: "42", moves: "DLDR", score: 8 };
const JSON_GAME = JSON.stringify(GAME);

test("a game is read from text, bytes or an object", () => {
  const bytes = Buffer.from(`  ${JSON_GAME}`).subarray(2);
  const logs = [GAME, { ...GAME, seed: 42n }, bytes, new Uint8Array(bytes).buffer, gzipSync(bytes)];
  for (const log of logs) assert.deepEqual(verify(log), verify(JSON_GAME));
  assert.equal(verify(GAME).verdict, "valid");
});

test("a false, damaged or double submission is a verdict, not an exception", () => {
  assert.deepEqual(codes(verify({ ...GAME, score: 80 })), ["score_mismatch"]);
  for (const log of ["", "2048AAAAAAAAAAAA", "[".repeat(1e6), { moves: 3 }]) {
    assert.equal(verify(log).verdict, "unreadable");
  }
  assert.equal(verify([GAME, GAME]).verdict, "invalid");
  const verdicts = verifyAll([GAME, { ...GAME, score: 80 }]);
  assert.deepEqual(
    verdicts.map(({ verdict }) => verdict),
    ["valid", "invalid"],
  );
});

test("a policy is an object or TOML", () => {
  for (const policy of [{ ranked: true, seed: "43" }, 'ranked = true\nseed = "43"']) {
    assert.deepEqual(codes(verify(GAME, { policy })), ["seed_mismatch"]);
  }
});

test("a ticket sets the game, and only its player can hand it in, in time", () => {
  const key = newKey();
  const ticket = issueTicket({ key, player: "ada", size: "3x4", expires_in: 60 });
  const game = new Game({ ticket });
  game.move(game.legalMoves()[0]);
  const token = game.token();

  const verdict = verify(token, { key, player: "ada" });
  assert.deepEqual([verdict.verdict, verdict.size, verdict.player], ["valid", "3x4", "ada"]);
  const run = tileproof(["verify", "--json", "-"], token, { TILEPROOF_KEY: key });
  assert.equal(JSON.parse(run.stdout).ticket_id, verdict.ticket_id);
  assert.equal(run.status, 0);

  const received_at = new Date(Date.now() + 61_000);
  assert.deepEqual(codes(verify(token, { key, received_at })), ["ticket_expired"]);
  assert.deepEqual(codes(verify(token, { key: newKey() })), ["ticket_forged"]);
  assert.deepEqual(codes(verify(GAME, { key })), ["ticket_missing"]);
  assert.deepEqual(codes(verify(token, { key, player: "bob" })), ["ticket_borrowed"]);
  assert.throws(
    () => new Game({ ticket, size: 4 }),
    /size: found "4x4", expected the ticket's "3x4"/,
  );
});

test("a ticket is read, and a game stamped, as the binary does", () => {
  const key = newKey();
  const ticket = issueTicket({ key, player: "ada", size: "3x4" });
  const shown = JSON.parse(tileproof(["ticket", "show", ticket]).stdout);
  const [issued_at, expires_at] = [new Date(shown.issued_at), new Date(shown.expires_at)];
  assert.deepEqual({ ticket, ...readTicket(ticket) }, { ...shown, issued_at, expires_at });

  const token = new Game({ ticket }).token();
  const args = ["ticket", "stamp", "-", "--received-at", shown.issued_at];
  const { stamped, ...verdict } = stamp(token, { key, received_at: issued_at });
  assert.equal(`${stamped}\n`, tileproof(args, token, { TILEPROOF_KEY: key }).stdout);
  assert.deepEqual(verdict, verify(token, { key }));
  for (const [log, options] of [
    [token, { player: "bob" }],
    [token, { policy: { ranked: true } }],
    ["?", {}],
  ]) {
    assert.equal(stamp(log, { key, ...options }).stamped, null);
  }
});

test("stamp refuses an undo, unless its policy allows one", () => {
  const key = newKey();
  const token = new Game({ ticket: issueTicket({ key, player: "ada" }), undos: 1 }).token();
  assert.deepEqual(codes(stamp(token, { key })), ["undo_used"]);
  assert.deepEqual(codes(stamp(token, { key, policy: { single: true } })), ["undo_used"]);
  for (const policy of [{ forbid_undo: false }, ""]) {
    assert.equal(stamp(token, { key, policy }).verdict, "valid");
  }
});

test("diagrams are those of the binary", () => {
  for (const [options, args] of [
    [{ board: "2 2 2 .", moves: "left" }, ["--board", "2 2 2 .", "--moves", "left"]],
    [
      {
        board: [
          [2, 0],
          [0, 4],
        ],
        style: "table",
      },
      ["--board", "2 . / . 4", "--table"],
    ],
    [{ replay: GAME, at: 2 }, ["-", "--at", "2"]],
    [
      { replay: GAME, at: "1..", style: "svg", columns: 2 },
      ["-", "--at=1..", "--svg", "--columns=2"],
    ],
    [{ replay: GAME, style: "animated" }, ["-", "--animate"]],
  ]) {
    assert.equal(render(options), tileproof(["render", ...args], JSON_GAME).stdout);
  }
});

test("a mistake that would weaken a check throws, and the module goes on", () => {
  for (const [mistake, message] of [
    [() => verify(GAME, { ranked: true }), /found "ranked", expected one of policy/],
    [() => verify(GAME, { policy: { rankde: true } }), /no such setting/],
    [() => verify(GAME, { policy: { seed: undefined } }), /^seed: found undefined/],
    [() => verify(GAME, { key: undefined }), /^key: found undefined/],
    [() => verify(GAME, { key: "" }), /key/],
    [() => verify(GAME, { player: "ada" }), /either key or referee_key/],
    [() => verify(GAME, { received_at: new Date() }), /found received_at, expected either key/],
    [() => verify(GAME, { key: newKey(), received_at: 5 }), /a valid Date/],
    [() => verify({ ...GAME, score: NaN }), /^score: found NaN/],
    [() => verify(undefined), /^log: found undefined/],
    [() => verify(Promise.resolve(GAME)), /is an await missing/],
    [() => verify(new Blob([JSON_GAME])), /class Blob/],
    [() => stamp(GAME, {}), /^key: found undefined/],
    [() => verifyAll(""), /no game/],
    [() => issueTicket({ key: newKey(), player: "" }), /expected a player/],
    [() => render({ board: "2 3" }), /found 3, expected a tile/],
    [() => render({ replay: GAME, at: 5 }), /from 0 to 4/],
  ]) {
    assert.throws(mistake, { name: "Error", message });
  }
  assert.equal(verify(GAME).score, 8);
});
