import { svg } from "./dom.js";

const PATHS = {
  check: "M3 8.5l3.5 3.5L13 4.5",
  chip: "M4 4h8v8H4zM6.5 1.5V4M9.5 1.5V4M6.5 12v2.5M9.5 12v2.5M1.5 6.5H4M1.5 9.5H4M12 6.5h2.5M12 9.5h2.5",
  close: "M4 4l8 8M12 4l-8 8",
  copy: "M6 6h8v8H6zM10 3.5V2H2v8h1.5",
  download: "M8 2v8.5M4.5 7L8 10.5 11.5 7M2.5 13.5h11",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  lock: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 015 0v2.5",
  minus: "M3 8h10",
  open: "M2 13V3h4l1.5 2H14v8z",
  page: "M3.5 1.5h6l3 3v10h-9zM6 8h4M6 11h4",
  play: "M4.5 3l8 5-8 5z",
  plus: "M3 8h10M8 3v10",
  rotate: "M3.3 9.7A5 5 0 103.7 5.5M3 2v4h4",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5L14 14",
  shuffle: "M2 4.5h2.5l6 7H14M2 11.5h2.5l6-7H14M12 2.5l2 2-2 2M12 9.5l2 2-2 2",
  swap: "M2.5 5h11l-3-3M13.5 11h-11l3 3",
  undo: "M6 2.5L2.5 6 6 9.5M2.5 6H10a3.5 3.5 0 010 7H7",
};

export function icon(name) {
  return svg("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": "true" }, iconPath(name));
}

export const iconPath = (name) => svg("path", { d: PATHS[name] });
