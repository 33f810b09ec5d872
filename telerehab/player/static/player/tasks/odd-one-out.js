import { choice, optionsOf } from "../engines.js";
import { FEATURES, figureOf } from "../figures.js";
import { bag, range, shuffled, some } from "../random.js";

/** @type {Task} */
export default {
  instructions: [
    gettext("All but one have the same shape, pattern or number."),
    gettext("Tap the odd one out."),
  ],
  *trials({ items, varying_features, seconds }) {
    const [cards, odd] = [range(items), bag(range(items))];
    for (;;) {
      const [[rule, ...others], answer] = [shuffled(Object.keys(FEATURES)), odd()];
      const values = Object.entries(FEATURES).map(([feature, all]) => {
        const two = some(all, 2);
        if (feature === rule) return cards.map((card) => two[Number(card === answer)]);
        // Half and half, so that it singles out no card.
        return shuffled(cards.map((card) => two[others.indexOf(feature) < varying_features ? card % 2 : 0]));
      });
      const options = optionsOf(cards.map((card) => figureOf((_, feature) => values[feature][card])));
      yield choice({ prompt: gettext("Which is the odd one out?"), options, answer, seconds });
    }
  },
};
