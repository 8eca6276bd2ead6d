// The design file as text. A run of typing is undone as one change.

import { change } from "./changes.js";
import { byId } from "./dom.js";
import { state, watch } from "./state.js";

const editor = byId("editor");

editor.oninput = () => {
  const { draft } = state;
  change({ text: editor.value, typed: true, typing: true }, draft.typing ? draft.previous : draft);
};

watch(["draft"], ({ draft }) => {
  if (draft && editor.value !== draft.text) editor.value = draft.text;
});
