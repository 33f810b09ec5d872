import { choice, optionsOf } from "../engines.js";
import { SHAPES } from "../figures.js";
import { bag, below, range, some } from "../random.js";

/** @type {Task} */
export default {
  instructions: [
    gettext("Tap the shape that matches the one at the top."),
    gettext("Also count the stars that appear. Now and then you are asked how many."),
  ],
  practice: 9,
  *trials({ choices, count_every, seconds }) {
    const shapes = some(SHAPES, choices).map((shape) => ({ shape }));
    const match = bag(range(choices));
    const numbers = range(count_every + 1).map((count) => ({ content: `${count}`, key: `${count}` }));
    for (;;) {
      const starred = some(range(count_every), below(count_every + 1));
      for (const turn of range(count_every)) {
        const answer = match();
        const display = [
          shapes[answer],
          ...(starred.includes(turn) ? [{ shape: "star", fill: "hollow" }] : []),
        ];
        yield choice({
          prompt: gettext("Match the shape. Count the stars."),
          display,
          options: optionsOf(shapes),
          answer,
          seconds,
        });
      }
      yield choice({
        prompt: gettext("How many stars since you were last asked?"),
        options: numbers,
        answer: starred.length,
      });
    }
  },
};
