import { layersFrom, optionsOf, puzzle } from "../engines.js";
import { below, one, range } from "../random.js";

/** @typedef {number[]} Discs the peg of each, smallest first */

const PEGS = range(3);

/** Null if the rules forbid it. @type {(discs: Discs, from: number, to: number) => Discs | null} */
function move(discs, from, to) {
  const [top, under] = [discs.indexOf(from), discs.indexOf(to)];
  return top < 0 || (under >= 0 && under <= top) ? null : discs.map((peg, disc) => (disc === top ? to : peg));
}

/** @type {(discs: Discs, held?: number | null) => Peg[]} */
const pegsOf = (discs, held) =>
  PEGS.map((peg) => ({
    discs: range(discs.length, 1)
      .filter((size) => discs[size - 1] === peg)
      .reverse(),
    lifted: peg === held,
  }));

/** @type {Task} */
export default {
  instructions: [
    gettext("Make your pegs look like the picture, before your moves run out."),
    gettext(
      "Tap a peg to lift its top disc, then tap where it should go. A disc cannot go on a smaller one.",
    ),
  ],
  practice: 2,
  *trials({ moves, discs: count, spare_moves }) {
    for (;;) {
      const first = range(count).map(() => below(PEGS.length));
      const goals = layersFrom(first, (discs) =>
        PEGS.flatMap((from) => PEGS.map((to) => move(discs, from, to) ?? discs)),
      )[moves];
      if (!goals) continue;
      const goal = one(goals);
      yield puzzle({
        start: { discs: first, held: /** @type {number | null} */ (null) },
        moves: moves + spare_moves,
        view: ({ discs, held }) => ({ display: pegsOf(goal), options: optionsOf(pegsOf(discs, held)) }),
        tap: ({ discs, held }, peg) => {
          const after = held === null ? null : move(discs, held, peg);
          return {
            state: { discs: after ?? discs, held: held === null && discs.includes(peg) ? peg : null },
            moved: Boolean(after),
          };
        },
        solved: ({ discs }) => `${discs}` === `${goal}`,
      });
    }
  },
};
