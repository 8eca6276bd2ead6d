// The switches for the side, the look and each layer.

import { byId, choiceButtons, el, fill } from "./dom.js";
import { state, update, watch } from "./state.js";

const SIDES = { front: "Front", back: "Back" };
const LOOKS = { finished: "As made", layered: "Layers" };
const NAMES = { "F.Cu": "Front copper", "B.Cu": "Back copper", SilkS: "Silkscreen", Fab: "Part outlines" };

/** One switch serves a drawing on both sides, since only the near one is shown. */
const switchOf = (layer) => layer.replace(/^[FB]\.(?=SilkS|Fab)/, "");

function isInSight(layer) {
  const near = !layer.includes(".") || layer.startsWith(state.side === "front" ? "F." : "B.");
  return near || (state.look === "layered" && layer.endsWith(".Cu"));
}

export const isShown = (layer) => isInSight(layer) && !state.hidden.has(switchOf(layer));

function toggle(name) {
  const onchange = ({ target }) => {
    const hidden = new Set(state.hidden);
    if (target.checked) hidden.delete(name);
    else hidden.add(name);
    update({ hidden });
  };
  const input = el("input", { type: "checkbox", checked: !state.hidden.has(name) && "", onchange });
  return el("label", { "data-layer": name }, input, NAMES[name] ?? name.replace(/In(\d+)\.Cu/, "Inner $1"));
}

watch(["build", "look", "side"], ({ build, look, side }) => {
  byId("layers").hidden = byId("switches").hidden = !build?.board;
  if (!build?.board) return;
  const switches = [...build.board.copper.filter(isInSight), "Pours", "SilkS", "Fab", "Holes"];
  fill(
    byId("layers"),
    el("div.segments", {}, choiceButtons(SIDES, side, (chosen) => update({ side: chosen }))),
    el("div.segments", {}, choiceButtons(LOOKS, look, (chosen) => update({ look: chosen }))),
  );
  fill(byId("switches"), switches.map(toggle)).classList.toggle("finished", look === "finished");
});
