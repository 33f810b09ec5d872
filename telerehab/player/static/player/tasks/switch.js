import { choice, optionsOf, study } from "../engines.js";
import { FEATURES, figureOf } from "../figures.js";
import { bag, inserted, one, range, shuffled, without } from "../random.js";

const RULES = [gettext("Match the SHAPE."), gettext("Match the PATTERN."), gettext("Match the NUMBER.")];

/** @type {Task} */
export default {
  instructions: [
    gettext("Tap the card that matches the one at the top, by the rule."),
    gettext("The rule changes now and then."),
  ],
  practice: 8,
  *trials({ rules, switch_every, cue, seconds }) {
    const [cards, next] = [range(3), bag(range(3))];
    const options = optionsOf(cards.map((card) => figureOf((feature) => FEATURES[feature][card])));
    for (let rule = 0; ; rule = one(without(range(rules), rule))) {
      yield study({ prompt: RULES[rule], options }, 2);
      for (const _ of range(switch_every)) {
        const answer = next();
        // Each rule points to another card.
        const matches = inserted(shuffled(without(cards, answer)), rule, answer);
        const display = figureOf((feature, place) => FEATURES[feature][matches[place]]);
        yield choice({
          prompt: cue === "always" ? RULES[rule] : gettext("Keep to the rule."),
          display,
          options,
          answer,
          seconds,
        });
      }
    }
  },
};
