// Which of the board, the schematic and the design is on the stage.

import { boardView } from "./board.js";
import { byId, choiceButtons, fill } from "./dom.js";
import { schematicView } from "./schematic.js";
import { state, update, watch } from "./state.js";

const TABS = { board: "Board", schematic: "Schematic", design: "Design" };
const STEP = 1.5;

const view = () => ({ board: boardView, schematic: schematicView })[state.tab];

export const zoomIn = () => view()?.zoom(STEP);
export const zoomOut = () => view()?.zoom(1 / STEP);
export const zoomToFit = () => view()?.fit(true);

byId("zoom-in").onclick = zoomIn;
byId("zoom-out").onclick = zoomOut;
byId("zoom-fit").onclick = zoomToFit;

watch(["tab", "build"], ({ tab }) => {
  fill(byId("tabs"), choiceButtons(TABS, tab, (chosen) => update({ tab: chosen })));
  for (const name in TABS) byId(`${name}-pane`).inert = name !== tab;
  byId("zoom").hidden = !view();
  byId("readout").hidden = tab !== "board";
});
