import { choice, study } from "../engines.js";
import { SHAPES } from "../figures.js";
import { bag, one, range, some, without } from "../random.js";

const QUESTIONS = [
  gettext("Is it the same as the one before?"),
  gettext("Is it the same as two before?"),
  gettext("Is it the same as three before?"),
];

/** @type {Task} */
export default {
  instructions: [
    gettext("Signs appear one at a time. Keep the last few in mind."),
    gettext("Say whether each is the same as an earlier one. The question says how far back."),
  ],
  practice: 6,
  *trials({ back, seconds, symbols }) {
    /** @type {Content[]} */
    const signs = symbols === "digits" ? range(9, 1).map(String) : SHAPES.map((shape) => ({ shape }));
    const options = [
      { content: gettext("Same"), key: "ArrowLeft" },
      { content: gettext("Different"), key: "ArrowRight" },
    ];
    // Half match, so that always saying "different" scores 50%.
    const [seen, next] = [some(signs, back), bag([0, 1])];
    for (const display of seen) yield study({ prompt: gettext("Remember this."), display }, 1 + seconds);
    for (;;) {
      const [answer, earlier] = [next(), seen[seen.length - back]];
      const display = answer ? one(without(signs, earlier)) : earlier;
      seen.push(display);
      yield choice({ prompt: QUESTIONS[back - 1], display, options, answer, seconds });
    }
  },
};
