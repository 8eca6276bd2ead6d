// Which pin of a new part takes each net. No pin is guessed: a name must match, or the user chooses.

import { el } from "./dom.js";
import { icon } from "./icons.js";

/** No pin has this name. */
const OPEN = " ";

export const padsOf = (pin) => (String(pin.pads) === pin.name ? "" : `pad ${pin.pads.join(", ")}`);

function chooser(label, prompt, options, value = "") {
  const choices = options.map(([value, text]) => el("option", { value }, text));
  const select = el("select", { required: "", "aria-label": label }, el("option", { value: "" }, prompt), choices);
  select.value = value;
  return select;
}

/** `wires` are the old part's `[pin, net]`. Gives the form's fields, and a function to read them. */
export function wiringFields(offer, wires, nets) {
  const pins = offer.part.pins.map((pin) => [pin.name, [pin.name, padsOf(pin)].filter(Boolean).join(" · ")]);
  const rows = el("div.wiring", { onchange: forbidSharedPins });
  const choices = [];

  function add(net, label, name, match) {
    const pin = chooser(name, "Choose a pin", [...pins, [OPEN, "Leave unconnected"]], match ?? "");
    choices.push({ net, pin });
    rows.append(el("div.row", {}, label, pin));
  }

  function addAnother() {
    const net = chooser("Another net", "Choose a net", nets.map((name) => [name, name]));
    add(net, el("span.grows", {}, net), "Another pin");
  }

  function forbidSharedPins() {
    for (const { net, pin } of choices) {
      const rival = choices.find((other) => other.net.value !== net.value && other.pin.value === pin.value);
      pin.setCustomValidity(rival && pin.value.trim() ? `This pin is also chosen for ${rival.net.value}.` : "");
    }
  }

  wires.forEach(([was, net], index) => {
    const label = el("span.grows", {}, net, el("small", {}, ` was ${was}`));
    add({ value: net }, label, `Pin for ${net}, was ${was}`, offer.matches[index]);
  });
  forbidSharedPins();
  return {
    fields: [rows, el("button.quiet", { type: "button", onclick: addAnother }, icon("plus"), "Connect another pin")],
    read: () => choices.filter(({ pin }) => pin.value !== OPEN).map(({ net, pin }) => [pin.value, net.value]),
  };
}
