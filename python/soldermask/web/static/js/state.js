// All that the page shows. `update` replaces fields, and tells whoever watches them.

export const NOTHING = { refs: [], nets: [], places: [], source: null, seek: false };

export const state = {
  /** The folder, the model, and the list of builds. */
  overview: null,
  build: null,
  tab: "board",
  panel: "findings",
  /** The panel to open with the next build. */
  wanted: null,
  /** `seek` asks the views to bring it into sight; `source` is the row that was clicked. */
  selection: NOTHING,
  /** What is not built yet: the design's text, and by reference the moves and the swaps. */
  draft: null,
  look: "finished",
  side: "front",
  hidden: new Set(),
};

const watchers = [];

export function watch(fields, react) {
  watchers.push({ fields, react });
}

/** A new draft counts as `moves` and as `swaps` too, where it has other ones than the last. */
export function update(changes) {
  const inner = ["moves", "swaps"].filter((field) => "draft" in changes && changes.draft?.[field] !== state.draft?.[field]);
  const changed = [...Object.keys(changes), ...inner];
  Object.assign(state, changes);
  for (const { fields, react } of watchers) {
    if (fields.some((field) => changed.includes(field))) react(state);
  }
}

export function select(what) {
  update({ selection: { ...NOTHING, ...what } });
}

/** Goes to references, pins (`U1.VIN`), nets and places, on the view that shows them best. */
export function goTo(subjects, { places = [], layer = null, source = null, tab = null } = {}) {
  const { parts, nets } = state.build.design;
  const named = new Set(subjects);
  const owners = new Set(subjects.map((subject) => subject.split(".")[0]));
  const selection = {
    refs: parts.map((part) => part.ref).filter((ref) => owners.has(ref)),
    nets: nets.map((net) => net.name).filter((name) => named.has(name)),
  };
  const wanted = tab ?? (state.tab === "design" ? "board" : state.tab);
  if (wanted !== state.tab) update({ tab: wanted });
  const placed = state.build.board?.places.filter((place) => selection.refs.includes(place.ref)) ?? [];
  const sides = new Set(layer?.match(/^[FB]\./) ? [layer[0] === "B"] : placed.map((place) => place.back));
  if (sides.size === 1) update({ side: sides.has(true) ? "back" : "front" });
  if (layer?.startsWith("In")) update({ look: "layered" });
  select({ ...selection, places, source, seek: true });
}
