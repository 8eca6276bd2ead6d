// A scene from the server as SVG. The colours are in artwork.css.

import { svg } from "./dom.js";

const ROLES = ["zone", "track", "via", "pad", ""];

/** From the farthest layer to the nearest. */
export function stack(copper, side) {
  const through = ["B.Fab", "B.SilkS", ...copper.toReversed(), "F.SilkS", "F.Fab"];
  return ["Board", ...(side === "back" ? through.reverse() : through), "Holes"];
}

export function itemElement(item) {
  const paths = item.paths.map(([filled, width, d]) =>
    svg("path", { d, "stroke-width": width, fill: !filled && "none" }),
  );
  return svg(`g.${item.role}`, {}, paths);
}

/** A group for each of `layers`, holding `elementOf` each of its items. */
export function layerGroups(items, layers, elementOf = itemElement) {
  const ordered = items.toSorted((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role));
  const byLayer = Map.groupBy(ordered, (item) => item.layer);
  return layers.map((layer) =>
    svg("g.layer", { "data-layer": layer }, byLayer.get(layer)?.map((item) => elementOf(item))),
  );
}

export function rectangle(selector, [x, y, width, height], attributes = {}) {
  return svg(selector, { x, y, width, height, ...attributes });
}

export function footprintPicture(scene) {
  const layers = layerGroups(scene.items, ["F.Cu", "F.Fab", "F.SilkS", "Holes"]);
  return svg("svg.artwork.finished.footprint", { viewBox: scene.box.join(" ") }, layers);
}
