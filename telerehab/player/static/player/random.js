/** @param {number} limit */
export const below = (limit) => Math.floor(Math.random() * limit);

/** @param {number} length */
export const range = (length, first = 0) => Array.from({ length }, (_, place) => first + place);

/** @type {<T>(things: T[]) => T} */
export const one = (things) => things[below(things.length)];

/** @type {<T>(things: T[]) => T[]} */
export const shuffled = (things) =>
  things
    .map((thing) => ({ thing, lot: Math.random() }))
    .sort((a, b) => a.lot - b.lot)
    .map(({ thing }) => thing);

/** @type {<T>(things: T[], count: number) => T[]} */
export const some = (things, count) => shuffled(things).slice(0, count);

/** @type {<T>(things: T[], ...unwanted: T[]) => T[]} */
export const without = (things, ...unwanted) => things.filter((thing) => !unwanted.includes(thing));

/** @type {<T>(things: T[], place: number, thing: T) => T[]} */
export const inserted = (things, place, thing) => [...things.slice(0, place), thing, ...things.slice(place)];

/**
 * Draws at random, but each about as often as the others, so that one fixed answer never gets lucky.
 * @type {<T>(things: T[]) => () => T}
 */
export const bag = (things) => {
  /** @type {typeof things} */
  const left = [];
  return () => {
    if (!left.length) left.push(...shuffled([...things, ...things, ...things]));
    return left.splice(0, 1)[0];
  };
};

/** @param {number} percent in steps of 25 */
export const sometimes = (percent) => bag(range(4).map((quarter) => 25 * quarter < percent));
