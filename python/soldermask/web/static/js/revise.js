// Revision in words: the box to say it in, what each revision changed, and the way back.

import { call } from "./api.js";
import { rebuild } from "./changes.js";
import { byId, el } from "./dom.js";
import { icon } from "./icons.js";
import { goTo, state, update, watch } from "./state.js";

const TONES = { added: "good", removed: "bad", changed: "doubtful", renamed: "doubtful", moved: "doubtful" };
const words = byId("words");

async function goBack(build) {
  const { id } = await call(`api/builds/${encodeURIComponent(build.id)}/back`, "POST");
  if (id === build.id) location.reload();
  else location.hash = encodeURIComponent(id);
}

function changeRow(change, row) {
  const { parts, nets } = state.build.design;
  const isThere = parts.some((part) => part.ref === change.subject) || nets.some((net) => net.name === change.subject);
  const head = change.action === "note" ? null : el("b", {}, `${change.action} ${change.subject}`);
  return row(
    "finding",
    (selection) => selection.source === change,
    isThere ? () => goTo([change.subject], { source: change }) : null,
    el(`span.dot.${TONES[change.action] ?? ""}`),
    el("span.grows", {}, head, head && change.detail && ": ", change.detail),
  );
}

export function changesPanel(build, row) {
  const [last, ...before] = build.revisions.toReversed();
  const said = ({ words }) => (words ? el("blockquote", {}, words) : el("p.faint", {}, "Changed by hand."));
  const sections = Object.entries(last.sections).map(([heading, changes]) => [
    el("h3.caption", {}, heading),
    changes.length ? changes.map((change) => changeRow(change, row)) : el("p.faint", {}, "No change."),
  ]);
  return [
    said(last),
    last.remark && el("p.notice", {}, last.remark),
    build.revertible && el("button.remedy", { onclick: () => goBack(build) }, icon("undo"), "Go back to before this"),
    sections,
    before.length > 0 && [el("h3.caption", {}, "Earlier revisions"), before.map(said)],
  ];
}

byId("revise").onsubmit = async (event) => {
  event.preventDefault();
  if (!(await rebuild({ words: words.value, keep: byId("keep").checked }))) return;
  words.value = "";
  update({ wanted: "changes" });
};
words.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  byId("revise").requestSubmit();
};

// The list opens once the revised build has arrived, and closes on a build that has none.
watch(["build"], ({ build, panel, wanted }) => {
  const shown = wanted ?? panel;
  update({ wanted: null, panel: shown === "changes" && !build?.revisions.length ? "findings" : shown });
});
