// How to answer each task from the screen alone. Each gives the place of the option to tap, or -1 to wait.
// `seen` holds every view of the run so far that was not feedback, and `now` is the last.

const words = (label) => label.split(/\s/);
const same = ({ options, display }) => options.indexOf(display[0]);
const shown = (seen) => seen.filter((view) => !view.asking);
const sinceStudy = (seen) => seen.length - 1 - seen.findLastIndex((view) => !view.asking);
const lastStudied = (seen) => shown(seen).findLast((view) => view.options.length || view.display.length);
const side = (label) => ["1 solid left arrow", "1 solid right arrow"].indexOf(label);

function firstMove(start, onward, isGoal) {
  const queue = [[start]];
  const known = new Set();
  for (const [state, first] of queue) {
    if (isGoal(state)) return first;
    for (const [next, move] of onward(state)) {
      if (!known.has(`${next}`)) queue.push([next, first ?? move]);
      known.add(`${next}`);
    }
  }
}

function towers({ options, display }) {
  const pegs = (labels) => labels.map((label) => label.replace(/\D/g, ""));
  const moves = (state) =>
    state.flatMap((from, a) =>
      state.flatMap((to, b) => {
        if (!from || (to && to.at(-1) <= from.at(-1))) return [];
        return [[state.with(a, from.slice(0, -1)).with(b, to + from.at(-1)), [a, b]]];
      }),
    );
  const move = firstMove(pegs(options), moves, (state) => `${state}` === `${pegs(display)}`);
  return move[Number(options.some((label) => label.includes("lifted")))];
}

function errands({ options }) {
  const size = Math.sqrt(options.length);
  const where = (name) => options.flatMap((label, place) => (label?.includes(name) ? [place] : []));
  const apart = (a, b) =>
    Math.abs((a % size) - (b % size)) + Math.abs(Math.floor(a / size) - Math.floor(b / size));
  const steps = ([at, ...stops]) =>
    where("")
      .filter((to) => apart(at, to) === 1)
      .map((to) => [[to, ...stops.filter((stop) => stop !== to)], to]);
  return firstMove([...where("circle"), ...where("house")], steps, (state) => state.length === 1);
}

function whatComesNext({ options, display }) {
  const row = display.slice(0, -1).map(words);
  const next = [0, 1, 2].map((part) => {
    const period = [1, 2, 3, 4].find((gap) =>
      row.slice(gap).every((each, place) => each[part] === row[place][part]),
    );
    return row[row.length - period][part];
  });
  return options.indexOf(next.join(" "));
}

globalThis.SOLVERS = {
  bingo: same,
  lookout: ({ display, cue }) => (display[0] === cue[0] ? 0 : -1),
  "find-the-shape": same,
  "middle-arrow": ({ display }) => side(display[(display.length - 1) / 2]),
  "many-windows": ({ options, cue }) => options.findIndex((label) => cue.includes(label)),
  "two-jobs": (now, seen) => {
    const before = seen.slice(0, -1);
    const round = before.slice(before.findLastIndex((view) => !view.display.length) + 1);
    return now.display.length ? same(now) : round.filter((view) => view.display.length > 1).length;
  },
  "what-changed": ({ options }, seen) =>
    options.findIndex((label, place) => label !== lastStudied(seen).options[place]),
  "where-was-it": ({ display }, seen) => lastStudied(seen).options.indexOf(display[0]),
  "word-pairs": ({ options, display }, seen) =>
    options.indexOf(shown(seen).findLast((view) => view.display[0] === display[0]).display[1]),
  "shopping-list": ({ options }, seen) =>
    options.findIndex((word) => lastStudied(seen).display.includes(word)),
  "look-back": ({ prompt, display }, seen) => {
    const back = ["one", "two", "three"].findIndex((word) => prompt.includes(word)) + 1;
    return Number(display[0] !== seen.at(-1 - back).display[0]);
  },
  "stepping-stones": ({ prompt }, seen) => {
    const before = seen.slice(0, -sinceStudy(seen));
    const watched = before.slice(before.findLastIndex((view) => view.prompt !== "Watch.") + 1);
    const path = watched.map((view) => view.options.indexOf("1 solid star"));
    return (prompt.includes("backwards") ? path.reverse() : path)[sinceStudy(seen) - 1];
  },
  towers,
  errands,
  "hold-back": ({ display }) => side(display[0]),
  "how-many": ({ options, display }) => options.indexOf(`${words(display[0]).length}`),
  switch: ({ options, display }, seen) => {
    const part = ["NUMBER", "PATTERN", "SHAPE"].findIndex((rule) => shown(seen).at(-1).prompt.includes(rule));
    return options.findIndex((label) => words(label)[part] === words(display[0])[part]);
  },
  zigzag: ({ options }, seen) => {
    const kinds = [[..."123456789"], [..."ABCDEFGHI"], words("Mon Tue Wed Thu Fri Sat")];
    const [count, turn] = [lastStudied(seen).display.length - 1, sinceStudy(seen) - 1];
    return options.indexOf(kinds[turn % count][Math.floor(turn / count)]);
  },
  "in-order": ({ prompt, options, off }) => {
    const sign = prompt.startsWith("From the lowest") ? 1 : -1;
    const sizes = options.map((label, place) =>
      off[place] ? Infinity : sign * Number(label.replace(":", ".")),
    );
    return sizes.indexOf(Math.min(...sizes));
  },
  "what-comes-next": whatComesNext,
  sorting: ({ options, display }) =>
    options.indexOf(globalThis.GROUPS.find((each) => each.words.includes(display[0])).name),
  "odd-one-out": ({ options }) => {
    const cards = options.map(words);
    return cards.findIndex((card) =>
      card.some((value, part) => cards.filter((other) => other[part] === value).length === 1),
    );
  },
};
