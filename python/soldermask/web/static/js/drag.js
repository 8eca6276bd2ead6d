import { lockAt, poseOf } from "./changes.js";

/** Micrometres. A part moves in steps of this from where it was. */
export const SNAP = 100;

/** A drag of part `ref`, begun at `start`. Dropping the part locks it. */
export function dragging(ref, start, preview) {
  const from = poseOf(ref);
  const snapped = (distance) => Math.round(distance / SNAP) * SNAP;
  let pose = from;
  return {
    move({ x, y }) {
      pose = { x: from.x + snapped(x - start.x), y: from.y + snapped(y - start.y), angle: from.angle };
      preview(pose);
    },
    end: () => lockAt(ref, pose),
  };
}
