// Everyday words. A translation may choose others, so long as none fits two groups.

/** @type {(name: string, words: string) => {name: string, words: string[]}} */
const group = (name, words) => ({ name, words: words.split(", ") });

export const FOODS = [
  group(
    gettext("Fruit"),
    gettext("apple, pear, banana, cherry, grape, lemon, melon, peach, plum, mango, apricot, fig"),
  ),
  group(
    gettext("Vegetables"),
    gettext("carrot, onion, potato, cabbage, leek, pea, spinach, turnip, lettuce, celery, radish, broccoli"),
  ),
  group(
    gettext("Drinks"),
    gettext("tea, coffee, water, juice, lemonade, cola, wine, beer, cider, cocoa, soda, sherry"),
  ),
  group(
    gettext("Baked food"),
    gettext("bread, cake, bun, biscuit, muffin, pie, bagel, scone, tart, croissant, doughnut, pretzel"),
  ),
  group(
    gettext("Meat and fish"),
    gettext("beef, ham, bacon, sausage, salmon, tuna, cod, pork, steak, sardine, salami, trout"),
  ),
];

export const THINGS = [
  group(
    gettext("Animals"),
    gettext("dog, cat, horse, cow, sheep, lion, rabbit, bear, fox, monkey, goat, zebra"),
  ),
  group(
    gettext("Tools"),
    gettext("hammer, drill, spade, pliers, chisel, rake, axe, spanner, trowel, shovel, mallet, hacksaw"),
  ),
  group(
    gettext("Clothes"),
    gettext("shirt, coat, sock, hat, glove, scarf, skirt, dress, jacket, belt, shorts, trousers"),
  ),
  group(
    gettext("Furniture"),
    gettext("chair, table, bed, sofa, desk, shelf, stool, bench, wardrobe, cupboard, bookcase, armchair"),
  ),
  group(
    gettext("Transport"),
    gettext("car, bus, train, boat, plane, bicycle, lorry, tram, taxi, van, ferry, scooter"),
  ),
];
