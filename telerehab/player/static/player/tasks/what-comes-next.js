import { choice, optionsOf } from "../engines.js";
import { FEATURES, figureOf } from "../figures.js";
import { bag, inserted, one, range, shuffled, some } from "../random.js";

const SHOWN = 8;

/** @type {Task} */
export default {
  instructions: [gettext("Find what repeats in the row."), gettext("Tap what comes next.")],
  *trials({ period, features, choices }) {
    const place = bag(range(choices));
    // Each feature that varies has a rhythm of its own.
    const periods = [period, period === 2 ? 3 : 2, 3].map((each, feature) => (feature < features ? each : 1));
    for (;;) {
      const cycles = Object.values(FEATURES).map((values, feature) =>
        periods[feature] > 1 ? shuffled(values) : values,
      );
      const at = (/** @type {number} */ turn) =>
        figureOf((_, feature) => cycles[feature][turn % periods[feature]]);
      const decoys = new Map([[JSON.stringify(at(SHOWN)), at(SHOWN)]]);
      const shapes = cycles[0].slice(0, Math.max(period, Math.ceil(choices / periods[1])));
      while (decoys.size < choices) {
        const decoy = figureOf((_, feature) =>
          one(feature ? cycles[feature].slice(0, periods[feature]) : shapes),
        );
        decoys.set(JSON.stringify(decoy), decoy);
      }
      const [[right, ...wrong], answer] = [decoys.values(), place()];
      const options = optionsOf(inserted(some(wrong, choices), answer, right));
      yield choice({
        prompt: gettext("What comes next?"),
        display: [...range(SHOWN).map(at), "?"],
        options,
        answer,
        seconds: 60,
      });
    }
  },
};
