import { layersFrom, puzzle } from "../engines.js";
import { range, shuffled, without } from "../random.js";

/** @typedef {{at: number, stops: number[]}} Walk */

const SHORTEST = 3;

/** @type {(walk: Walk, to: number) => Walk} */
const step = ({ stops }, to) => ({ at: to, stops: without(stops, to) });

/** The squares beside one, by the key that leads there. @type {(at: number, size: number) => [string, number][]} */
const beside = (at, size) =>
  Object.entries({
    ArrowUp: at - size,
    ArrowDown: at + size,
    ArrowLeft: at % size ? at - 1 : -1,
    ArrowRight: (at + 1) % size ? at + 1 : -1,
  });

/** @type {Task} */
export default {
  instructions: [
    gettext("You are the circle. Visit every house before your moves run out."),
    gettext("Plan your way, then tap a square next to you to step there."),
  ],
  practice: 2,
  *trials({ stops: count, size, spare_moves }) {
    const squares = range(size * size);
    for (;;) {
      const [at, ...rest] = shuffled(squares);
      const [start, streets] = [{ at, stops: rest.slice(0, count) }, [at, ...rest.slice(0, -size)]];
      const ways = (/** @type {Walk} */ walk) =>
        beside(walk.at, size).filter(([, to]) => streets.includes(to));
      const solved = (/** @type {Walk} */ walk) => !walk.stops.length;
      const fewest = layersFrom(start, (walk) => ways(walk).map(([, to]) => step(walk, to))).findIndex(
        (layer) => layer.some(solved),
      );
      if (fewest < SHORTEST) continue;

      /** @type {(walk: Walk, square: number) => Option} */
      const option = (walk, square) => {
        const key = ways(walk).find(([, to]) => to === square)?.[0];
        const content =
          square === walk.at
            ? { shape: "circle" }
            : walk.stops.includes(square)
              ? { shape: "house", fill: "hollow" }
              : "";
        return streets.includes(square) ? { content, key } : null;
      };
      yield puzzle({
        start,
        moves: fewest + spare_moves,
        view: (walk) => ({ options: squares.map((square) => option(walk, square)), columns: size }),
        tap: (walk, square) => {
          const moved = ways(walk).some(([, to]) => to === square);
          return { state: moved ? step(walk, square) : walk, moved };
        },
        solved,
      });
    }
  },
};
