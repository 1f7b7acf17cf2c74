// A React page whose message pushes the board down, and whose tiles are drawn by CSS.

import { useEffect, useReducer } from "react";
import { createRoot } from "react-dom/client";
import { cols, newGame, play } from "./engine.js";

function Game() {
  const [game, press] = useReducer(play, undefined, newGame);
  useEffect(() => {
    const onKey = ({ key }) => press(key);
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return (
    <main>
      <style>{"i { height: 60px } i::after { content: attr(data-value) }"}</style>
      <output>{game.score}</output>
      {game.moves % 7 === 0 && <h1>Keep going</h1>}
      <div style={{ display: "grid", gridTemplateColumns: `repeat(${cols}, 60px)` }}>
        {game.cells.map((value, cell) => (
          <i key={cell} data-value={value || ""} />
        ))}
      </div>
    </main>
  );
}

createRoot(document.querySelector("#root")).render(<Game />);
