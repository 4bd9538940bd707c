// A scene as SVG. It takes no style from the page, so it can also be saved as a picture.

import { h, memo } from "#view/dom.js";
import { MARGIN, cellAt, layout, layoutKey } from "#view/layout.js";

const INK = "#4a3413";
const RED = "#e0301e";
const DISCS = { best: "#0b7a5c", good: "#2f6fb5", poor: "#a35f12" };
const PURPLE = "#5b3a9e";
const RADIUS = 0.465;
const keptBoard = memo();

/** @param {Scene} scene */
export function drawing(scene) {
  return svg(scene, emptyBoard(scene), pieces(scene));
}

/**
 * The same in two layers, so that the browser need not paint the wood again for each move.
 * @param {Scene} scene
 */
export function layers(scene) {
  return [svg(scene, emptyBoard(scene)), svg(scene, pieces(scene))];
}

/** @param {Scene} scene */
function frameOf(scene) {
  const { across, down } = layout(scene);
  return { x: -MARGIN.wide, y: -MARGIN.narrow, width: across, height: down };
}

/**
 * @param {Scene} scene
 * @param {...Content} content
 */
function svg(scene, ...content) {
  const viewBox = Object.values(frameOf(scene)).join(" ");
  return h(
    "svg",
    { viewBox, "aria-hidden": true, "font-family": "system-ui, sans-serif", "text-anchor": "middle" },
    content,
  );
}

/** @param {Scene} scene */
function emptyBoard(scene) {
  const box = frameOf(scene);
  return keptBoard(layoutKey(scene), () =>
    h("g", {}, paints(), h("rect", { ...box, fill: "url(#wood)" }), grain(box), lines(scene, layout(scene))),
  );
}

/** @param {Scene} scene */
function pieces(scene) {
  const [shape, markers] = [layout(scene), scene.markers ?? []];
  const { locate } = shape;
  const [from, to] = [scene.five?.[0], scene.five?.at(-1)].map((cell) => cell && locate(cell));
  return [
    h("g", {}, scene.zone && shade(scene.zone, shape)),
    h(
      "g",
      { class: "heat" },
      scene.heat?.filter(({ level }) => level > 0).map((heat) => tile(locate(heat.cell), heat)),
    ),
    scene.star && star(locate(scene.star), shape),
    h(
      "g",
      { class: "stones" },
      scene.stones.map((item) => stone(item, scene, locate)),
    ),
    from && to && h("path", { class: "five", d: `M${from}L${to}`, ...pen(RED, 0.13), opacity: 0.8 }),
    h(
      "g",
      { class: "fouls" },
      scene.fouls?.map(([cell]) => cross(locate(cell))),
    ),
    h(
      "g",
      { class: "markers" },
      markers
        .filter((item) => !isDot(item))
        .map((item) => at(locate(item.cell), { class: item.kind }, aside(item, scene))),
    ),
    dots(markers.filter(isDot), locate),
  ];
}

/**
 * @param {string} stroke
 * @param {number} width
 */
function pen(stroke, width) {
  return { fill: "none", stroke, "stroke-width": width, "stroke-linecap": "round" };
}

/**
 * @param {[number, number]} place
 * @param {Attributes} attributes
 * @param {...Content} content
 */
function at(place, attributes, ...content) {
  return h("g", { transform: `translate(${place})`, ...attributes }, content);
}

/**
 * Drawn large and scaled down, as browsers set very small type badly.
 * @param {string | number} words
 * @param {number} size
 * @param {string} fill
 */
function text(words, size, fill, weight = 600) {
  return h("text", { transform: `scale(${size / 20})`, y: 7.2, "font-size": 20, "font-weight": weight, fill }, words);
}

function paints() {
  const stops = (/** @type {[number, string][]} */ ...colours) =>
    colours.map(([offset, colour]) => h("stop", { offset, "stop-color": colour }));
  const light = { cx: 0.36, cy: 0.3, r: 0.75 };
  return h(
    "defs",
    {},
    h("linearGradient", { id: "wood", x2: 1, y2: 1 }, stops([0, "#f0cf8e"], [0.55, "#e6bd75"], [1, "#dcae62"])),
    h("radialGradient", { id: "black", ...light }, stops([0, "#66676c"], [0.35, "#28282c"], [1, "#09090b"])),
    h("radialGradient", { id: "white", ...light }, stops([0, "#fff"], [0.55, "#f3f1ec"], [1, "#c9c6bd"])),
    h("radialGradient", { id: "shadow" }, stops([0.7, "#2a180066"], [1, "#2a180000"])),
  );
}

/** @param {{ x: number, y: number, width: number, height: number }} box */
function grain({ x, y, width, height }) {
  const COUNT = 36;
  return Array.from({ length: COUNT }, (_, index) => {
    const [left, sway] = [x + (width * (index + Math.sin(index * index))) / COUNT, 0.35 * Math.sin(index / 3)];
    const d = `M${left} ${y}c${sway} ${height / 3} ${-sway} ${height / 2} ${sway / 2} ${height}`;
    return h("path", { d, ...pen("#9a6418", 0.04 + 0.1 * (index % 3)), opacity: 0.045 });
  });
}

/**
 * @param {Scene} scene
 * @param {ReturnType<typeof layout>} shape
 */
function lines({ width, height }, { columns, rows, isSideways, grid, locate }) {
  const [right, bottom] = [columns - 1, rows - 1];
  const d = [...grid.map((_, y) => `M0 ${y}H${right}`), ...(grid[0] ?? []).map((_, x) => `M${x} 0V${bottom}`)].join("");
  const inset = Math.min(width, height) >= 13 ? 3 : 2;
  const corners = [inset, width - 1 - inset].flatMap((x) => [inset, height - 1 - inset].map((y) => cellAt(x, y)));
  const points = [cellAt(width >> 1, height >> 1), ...(Math.min(width, height) >= 9 ? corners : [])];
  const name = (/** @type {Cell} */ cell, /** @type {boolean} */ isLetter) =>
    text(isLetter ? cell.slice(0, 1) : cell.slice(1), 0.36, INK, 500);
  return h(
    "g",
    { class: "grid" },
    h("path", { d, ...pen(INK, 0.032), opacity: 0.85 }),
    h("rect", { width: right, height: bottom, ...pen(INK, 0.055) }),
    points.map((cell) => at(locate(cell), {}, h("circle", { r: 0.1, fill: INK }))),
    grid[0]?.map((cell, x) => at([x, bottom + 0.8], {}, name(cell, !isSideways))),
    grid.map((row, y) => at([-0.8, y], {}, name(row[0] ?? "", isSideways))),
  );
}

/**
 * @param {Cell[]} zone
 * @param {ReturnType<typeof layout>} shape
 */
function shade(zone, { locate, across, down }) {
  const holes = zone.map((cell) => `M${locate(cell)}m-.5 -.5h1v1h-1z`).join("");
  const d = `M${-MARGIN.wide} ${-MARGIN.narrow}h${across}v${down}h${-across}z${holes}`;
  return h("path", { d, fill: "#6b3c00", "fill-rule": "evenodd", opacity: 0.28 });
}

/**
 * @param {[number, number]} place
 * @param {{ level: number, text: string }} heat
 */
function tile(place, { level, text: words }) {
  const fill = `hsl(${48 - 55 * level} ${70 + 15 * level}% ${87 - 50 * level}%)`;
  const square = h("rect", { x: -0.47, y: -0.47, width: 0.94, height: 0.94, rx: 0.14, fill });
  const size = Math.min(0.34, 1.36 / words.length);
  return at(place, {}, square, text(words, size, level > 0.75 ? "#fff" : "#2a1a06", 500));
}

/**
 * @param {[number, number]} place
 * @param {ReturnType<typeof layout>} shape
 */
function star([x, y], { columns, rows }) {
  const room = (/** @type {number} */ step, /** @type {number} */ from, /** @type {number} */ count) =>
    step === 0 ? Infinity : step < 0 ? from : count - 1 - from;
  const rays = [-1, 0, 1].flatMap((dx) =>
    [-1, 0, 1].map((dy) => {
      const reach = Math.min(4, room(dx, x, columns), room(dy, y, rows));
      return `M${x} ${y}l${dx * reach} ${dy * reach}`;
    }),
  );
  return h("path", { class: "star", d: rays.join(""), ...pen(DISCS.good, 0.62), opacity: 0.2 });
}

/** @param {[number, number]} place */
function cross(place) {
  return at(place, {}, h("path", { d: "M-.2 -.2l.4 .4m0 -.4l-.4 .4", ...pen(RED, 0.1) }));
}

/**
 * @param {Stone} stone
 * @param {Scene} scene
 * @param {(cell: Cell) => [number, number]} locate
 */
function stone({ cell, colour, number }, { last, isNumbered }, locate) {
  if (!colour) return at(locate(cell), { key: cell }, h("circle", { r: 0.3, fill: INK, opacity: 0.45 }));
  const isLast = cell === last;
  const ink = colour === "black" ? "#fff" : "#1c1c1e";
  const shown = isNumbered && number;
  return at(
    locate(cell),
    { key: cell, class: `stone ${colour} ${isLast ? "last" : ""}` },
    h("circle", { cx: 0.04, cy: 0.07, r: 0.53, fill: "url(#shadow)" }),
    h("circle", { r: RADIUS, fill: `url(#${colour})` }),
    isLast && h("circle", shown ? { r: RADIUS - 0.03, ...pen(RED, 0.085) } : { r: 0.13, fill: RED }),
    shown && text(shown, shown > 99 ? 0.34 : 0.42, ink, 500),
  );
}

/** @param {Marker} marker */
function isDot({ kind }) {
  return kind === "next" || kind === "defence";
}

/**
 * A library has a dot on nearly every cell. One path draws all of a colour, as making an element for each slows a step.
 * @param {Marker[]} markers
 * @param {(cell: Cell) => [number, number]} locate
 */
function dots(markers, locate) {
  /** @type {(colour: Colour | undefined, radius: number, fill: string) => Content} */
  const discs = (colour, r, fill) => {
    const disc = (/** @type {Marker} */ { cell, isAside }) =>
      `M${locate(cell)}${isAside ? "m.35 .35" : ""}m${-r} 0a${r} ${r} 0 0 0 ${2 * r} 0a${r} ${r} 0 0 0 ${-2 * r} 0`;
    const own = markers.filter((marker) => marker.colour === colour);
    return own.length > 0 && h("path", { d: own.map(disc).join(""), fill });
  };
  // A larger disc below is painted in half the time of an outline.
  return [
    discs("black", 0.17, "#33302b"),
    discs("white", 0.18, INK),
    discs("white", 0.155, "#f6f1e6"),
    discs(undefined, 0.13, PURPLE),
  ];
}

/**
 * @param {Marker} item
 * @param {Scene} scene
 */
function aside(item, { stones }) {
  const isAside = item.isAside || (item.kind === "label" && stones.some(({ cell }) => cell === item.cell));
  return h(
    "g",
    { transform: isAside && `translate(.35 .35) scale(${item.kind === "label" ? 0.65 : 0.9})` },
    marker(item),
  );
}

/**
 * @param {Marker} marker
 * @returns {Content}
 */
function marker({ kind, text: words = "", colour }) {
  switch (kind) {
    case "best":
    case "good":
    case "poor":
      return [
        h("circle", { r: 0.43, fill: DISCS[kind], stroke: "#fff", "stroke-width": kind === "best" ? 0.06 : 0 }),
        text(words, words.length > 2 ? 0.33 : 0.4, "#fff"),
      ];
    case "ring":
      return h("circle", { r: 0.38, ...pen(DISCS.best, 0.11), fill: "#0b7a5c33" });
    case "mistake":
      return at(
        [0.36, -0.36],
        {},
        h("circle", { ...pen("#fff", 0.04), r: 0.26, fill: RED }),
        text(words, 0.32, "#fff"),
      );
    case "wrong":
      return [h("circle", { ...pen(RED, 0.08), r: 0.38, fill: "#fff8" }), text("?", 0.5, RED)];
    case "plan":
      return [
        h("circle", { ...pen(DISCS.good, 0.06), r: 0.33, fill: colour === "black" ? "#3a3a3f" : "#fff", opacity: 0.9 }),
        text(words, 0.36, colour === "black" ? "#fff" : "#1c1c1e"),
      ];
    case "offer":
      return [
        h("path", { d: "M0 -.5L.5 0L0 .5L-.5 0z", ...pen("#1c1c1e", 0.06), fill: "#dbe9fb" }),
        text(words, 0.42, "#1c1c1e"),
      ];
    case "book":
      return [
        h("rect", { x: -0.44, y: -0.32, width: 0.88, height: 0.64, rx: 0.1, fill: PURPLE }),
        text(words, words.length > 3 ? 0.28 : 0.36, "#fff"),
      ];

    case "ghost":
      return [
        h("circle", { ...pen(DISCS.good, 0.07), r: RADIUS - 0.03, fill: `url(#${colour})`, "fill-opacity": 0.85 }),
        text(words, 0.4, colour === "black" ? "#fff" : "#1c1c1e"),
      ];
    case "label": {
      const label = text([...words].slice(0, 4).join(""), Math.min(0.48, 1.2 / Math.min(words.length, 4)), "#12408a");
      return [h("circle", { r: 0.33, fill: "#f6e3b9" }), label];
    }
  }
}
