// Drawing what tasks show. Nothing is told by colour.
import { range } from "./random.js";

/** @type {Record<string, [name: string, path: string]>} */
const OUTLINES = {
  circle: [gettext("circle"), "M50 8a42 42 0 1 0 .01 0z"],
  square: [gettext("square"), "M13 13h74v74H13z"],
  triangle: [gettext("triangle"), "M50 10 94 88H6z"],
  diamond: [gettext("diamond"), "M50 4 82 50 50 96 18 50z"],
  cross: [gettext("cross"), "M37 8h26v29h29v26H63v29H37V63H8V37h29z"],
  heart: [gettext("heart"), "M50 90C-20 42 20-12 50 28 80-12 120 42 50 90z"],
  moon: [gettext("moon"), "M72 10a43 43 0 1 0 0 80 52 52 0 0 1 0-80z"],
  house: [gettext("house"), "M50 7 95 48H80v42H20V48H5z"],
  hourglass: [gettext("hourglass"), "M18 9h64L56 50l26 41H18l26-41z"],
  star: [gettext("star"), "m50 7 12 29 32 3-24 21 7 31-27-16-27 16 7-31L6 39l32-3z"],
  left: [gettext("left arrow"), "M6 50 48 14v23h46v26H48v23z"],
  right: [gettext("right arrow"), "M94 50 52 14v23H6v26h46v23z"],
};
/** @type {Record<string, string>} */
const FILL_NAMES = { solid: gettext("solid"), hollow: gettext("hollow"), striped: gettext("striped") };

/** Stars and arrows have meanings of their own. */
export const SHAPES = Object.keys(OUTLINES).slice(0, -3);
export const FILLS = Object.keys(FILL_NAMES);
/** @type {Record<string, (string | number)[]>} */
export const FEATURES = { shape: SHAPES, fill: FILLS, count: [1, 2, 3] };

/** @type {Option[]} */
export const SIDES = [
  { content: { shape: "left" }, key: "ArrowLeft" },
  { content: { shape: "right" }, key: "ArrowRight" },
];

/** @param {(feature: string, place: number) => string | number} choose */
export function figureOf(choose) {
  const features = Object.keys(FEATURES).map((feature, place) => [feature, choose(feature, place)]);
  return /** @type {Figure} */ (Object.fromEntries(features));
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const drawn = ["svg", "path", "rect"].includes(tag);
  const made = document.createElementNS(`http://www.w3.org/${drawn ? "2000/svg" : "1999/xhtml"}`, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return /** @type {HTMLElement} */ (made);
}

/** @type {(content: Content) => HTMLElement} */
export function draw(content) {
  if (typeof content === "string") return element("span", { class: "word" }, content);
  if (Array.isArray(content)) return element("span", { class: "row" }, ...content.map(draw));
  return "discs" in content ? drawPeg(content) : drawFigure(content);
}

/** @param {Figure} figure */
function drawFigure({ shape, fill = "solid", count = 1 }) {
  const [name, d] = OUTLINES[shape];
  const label = interpolate(
    gettext("%(count)s %(fill)s %(name)s"),
    { count, fill: FILL_NAMES[fill], name },
    true,
  );
  const corners = [["0 0"], ["0 50", "100 50"], ["50 0", "0 100", "100 100"]][count - 1];
  const paths = corners.map((corner) =>
    element("path", { d, class: fill, transform: `translate(${corner})` }),
  );
  return picture(count > 1 ? 200 : 100, label, paths);
}

/** @param {Peg} peg */
function drawPeg({ discs, lifted }) {
  const bars = range(discs.length).map((place) => {
    const [width, y] = [14 + 20 * discs[place], lifted && place === discs.length - 1 ? 1 : 77 - 17 * place];
    return element("rect", { x: `${50 - width / 2}`, y: `${y}`, width: `${width}`, height: "15", rx: "7" });
  });
  const label = `${lifted ? gettext("Peg, with a disc lifted") : gettext("Peg")}: ${discs.join(" ")}`;
  return picture(100, label, [element("path", { d: "M50 20v75M3 96h94", class: "peg" }), ...bars]);
}

/** @type {(size: number, label: string, parts: Node[]) => HTMLElement} */
const picture = (size, label, parts) =>
  element("svg", { viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": label }, ...parts);
