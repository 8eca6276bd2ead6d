// Putting another part under a reference.

import { change, designText } from "./changes.js";
import { state } from "./state.js";

const isOf = (ref) => (pin) => pin.startsWith(`${ref}.`);

export function draftDesign() {
  try {
    const design = JSON.parse(state.draft.text);
    if (design.parts.every((part) => part.ref) && design.nets.every((net) => net.pins.every((pin) => pin.trim()))) {
      return design;
    }
  } catch {
    // Falls through to the same advice, whatever is wrong with the text.
  }
  throw new Error("The edited design cannot be read. Rebuild to see why, or discard the edit.");
}

/** `[pin, net]` for each connection. Pins go by their real names unless the net was edited. */
export function wiresOf(ref) {
  const { design, parts } = state.build;
  const built = parts.find((part) => part.ref === ref).wires;
  return draftDesign().nets.flatMap(({ name, pins }) => {
    const written = pins.filter(isOf(ref));
    const before = design.nets.find((net) => net.name === name)?.pins.filter(isOf(ref));
    if (!state.draft.swaps.has(ref) && String(written) === String(before)) {
      return built.filter(([, net]) => net === name);
    }
    return written.map((pin) => [pin.slice(ref.length + 1), name]);
  });
}

export function swap(ref, offer, wires) {
  const design = draftDesign();
  design.parts = design.parts.map((part) => {
    if (part.ref !== ref) return part;
    return { ref, search: offer.search, package: offer.package || undefined, role: part.role, place: part.place };
  });
  for (const net of design.nets) {
    const own = wires.filter(([, name]) => name === net.name).map(([pin]) => `${ref}.${pin}`);
    net.pins = [...net.pins.filter((pin) => !isOf(ref)(pin)), ...new Set(own)];
  }
  design.nets = design.nets.filter((net) => net.pins.length);
  change({ text: designText(design), swaps: new Map(state.draft.swaps).set(ref, offer.part) });
}
