import { choice, study } from "../engines.js";
import { range, some } from "../random.js";

const SIZE = 5;
const SERIES = ["1 2 3 4 5 6 7 8 9", gettext("A B C D E F G H I"), gettext("Mon Tue Wed Thu Fri Sat")].map(
  (each) => each.split(" "),
);

/** @type {Task} */
export default {
  instructions: [
    gettext("Tap the marks in order, taking turns between kinds, as in 1, A, 2, B."),
    gettext("You are shown how each trail begins."),
  ],
  practice: 6,
  *trials({ marks, series, seconds }) {
    const trail = range(marks).map((turn) => SERIES[turn % series][Math.floor(turn / series)]);
    for (;;) {
      const places = some(range(SIZE * SIZE), marks);
      yield study({ prompt: gettext("The trail begins like this."), display: trail.slice(0, series + 1) }, 3);
      for (const [turn, answer] of places.entries()) {
        /** @type {Option[]} */
        const options = range(SIZE * SIZE).map((place) => {
          const content = trail[places.indexOf(place)];
          return content
            ? { content, key: content, mark: place === places[turn - 1] ? "lit" : undefined }
            : null;
        });
        yield choice({
          prompt: turn ? gettext("What comes next?") : gettext("Begin at 1."),
          options,
          columns: SIZE,
          answer,
          seconds,
        });
      }
    }
  },
};
