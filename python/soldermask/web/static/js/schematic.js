// The schematic's picture, with a spot on each reference and net name that can be picked.

import { fileOf } from "./api.js";
import { rectangle } from "./artwork.js";
import { byId, fill } from "./dom.js";
import { select, watch } from "./state.js";
import { around, Viewport } from "./viewport.js";

// In the sheet's millimetres.
const LEAST_IN_SIGHT = 70;
const PADDING = 0.5;

export const schematicView = new Viewport(byId("schematic"));
let spots = [];

function spotsOf({ design, schematic }) {
  const refs = new Set(design.parts.map((part) => part.ref));
  const nets = new Set(design.nets.map((net) => net.name));
  return schematic.words.flatMap(({ text, box: [x, y, width, height] }) => {
    // The gates of one chip are U1A, U1B and so on.
    const ref = [text, text.replace(/[A-Z]$/, "")].find((name) => refs.has(name));
    const box = [x - PADDING, y - PADDING, width + 2 * PADDING, height + 2 * PADDING];
    const [kind, name] = nets.has(text) && ref !== text ? ["nets", text] : ["refs", ref];
    return name ? [{ kind, name, box, element: rectangle("rect.spot", box, { rx: PADDING }) }] : [];
  });
}

watch(["build"], ({ build }) => {
  const sheet = build?.schematic;
  spots = sheet ? spotsOf(build) : [];
  const picture = sheet && rectangle("image", sheet.box, { href: fileOf(build, "schematic.svg") });
  fill(schematicView.world, picture, spots.map((spot) => spot.element));
  schematicView.extent = sheet?.box ?? schematicView.extent;
  schematicView.fit();
});

watch(["selection"], ({ selection, tab }) => {
  const chosen = spots.filter((spot) => selection[spot.kind].includes(spot.name));
  for (const spot of spots) spot.element.classList.toggle("chosen", chosen.includes(spot));
  const parts = chosen.filter((spot) => spot.kind === "refs");
  const boxes = (parts.length ? parts : chosen).map((spot) => spot.box);
  if (selection.seek && tab === "schematic" && boxes.length) schematicView.seek(around(boxes), LEAST_IN_SIGHT);
});

schematicView.onTap = ({ clientX, clientY }) => {
  const element = document.elementFromPoint(clientX, clientY);
  const spot = spots.find((each) => each.element === element);
  select(spot ? { [spot.kind]: [spot.name] } : {});
};
