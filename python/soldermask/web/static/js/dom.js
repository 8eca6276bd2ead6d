// Elements are made from nodes and text, never from markup, so no name can become a tag.

const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);

/** `el("button.quiet", {title, onclick}, "text", child)`. False and null are left out. */
export function el(selector, attributes, ...children) {
  return make((tag) => document.createElement(tag), selector, attributes, children);
}

export function svg(selector, attributes, ...children) {
  return make((tag) => document.createElementNS(SVG, tag), selector, attributes, children);
}

export function fill(parent, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child || child === 0) fragment.append(child);
  parent.replaceChildren(fragment);
  return parent;
}

function make(create, selector, attributes, children) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** One button for each of `choices`, which maps a value to its label. */
export function choiceButtons(choices, current, choose) {
  return Object.entries(choices).map(([value, label]) =>
    el("button", { "aria-pressed": String(value === current), onclick: () => choose(value) }, label),
  );
}

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const figure = (number) => String(Number(number.toFixed(2)));

export const withoutLibrary = (name) => name.slice(name.indexOf(":") + 1);
