// Starting a board: from a prompt, a design file or the sample.

import { byId } from "./dom.js";
import { startJob } from "./job.js";
import { watch } from "./state.js";

const prompt = byId("prompt");
const utf8 = new TextDecoder("utf-8", { fatal: true });

async function openDesign(file) {
  if (!file) return;
  const design = await file.arrayBuffer().then((bytes) => utf8.decode(bytes)).catch(() => {
    throw new Error(`${file.name}: not UTF-8 text; save it as UTF-8`);
  });
  await startJob({ design, source: file.name });
}

byId("ask").onsubmit = (event) => {
  event.preventDefault();
  startJob({ prompt: prompt.value });
};
prompt.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("ask").requestSubmit();
};
for (const idea of byId("ideas").children) {
  idea.onclick = () => {
    prompt.value = idea.textContent;
    prompt.focus();
  };
}

byId("sample").onclick = async () => startJob({ design: await (await fetch("sample.json")).text() });
byId("open").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => openDesign(target.files[0]).finally(() => (target.value = ""));
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (type === "drop") openDesign(event.dataTransfer.files[0]);
  });
}

watch(["overview"], ({ overview: { model } }) => {
  byId("model").textContent =
    model === "by-hand" ? "No key is set: you pass each request to a chat model by hand." : `Model: ${model}`;
});
