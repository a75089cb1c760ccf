// "Is this legal?"

import { BoardView } from "./board.js";
import { $, $$, fill, memory, on, onKey } from "./dom.js";
import { ask, askAboutPhoto, attempt, inOrder, takeFiles } from "./net.js";
import { sketchControls } from "./picker.js";

const root = $("#referee");
const panel = $(".dock section");
const board = new BoardView($("#board"));
const kept = memory("referee", "sessionStorage");
const queue = inOrder();
const start = `${root.dataset.game} ${root.dataset.sketch}`; // what was laid holds until the game's board changes
let sketch = kept.get()?.start === start ? kept.get().sketch : JSON.parse(root.dataset.sketch);

async function draw(action) {
  const answer = await ask("/ui/referee", { sketch, action, game: root.dataset.game || null });
  sketch = answer.sketch;
  kept.set({ start, sketch });
  $(`[name=tool][value=${sketch.tool}]`).checked = true;
  fill(answer.regions);
  board.show(answer.board);
}

const run = (job) => queue(() => attempt(panel, job));

async function begin(newSketch) {
  sketch = newSketch;
  board.fit();
  await draw();
}

function useTool(tool) {
  sketch = { ...sketch, tool };
  return draw();
}

on(panel, "change", "[name=tool]", ({ value }) => run(() => useTool(value)));
on(panel, "change", "input[type=file]", (input) => {
  const [file] = takeFiles(input);
  if (!file) return;
  run(async () => {
    const answer = await askAboutPhoto("/ui/referee/photo", file, panel);
    fill(answer.regions);
    await begin({ tool: "move", ...answer.group });
  });
});
on(root, "click", "[data-group]", (button) => {
  for (const other of $$("[data-group]")) other.setAttribute("aria-pressed", other === button);
  run(() => begin({ tool: "move", ...JSON.parse(button.dataset.group) }));
});
on(document, "click", "[data-clear]", () => {
  fill({ groups: "" });
  run(() => begin(JSON.parse(root.dataset.sketch)));
});

const sketchKey = sketchControls(panel, board, (action) => run(() => draw(action)));
onKey((key) => {
  if (key === "m") run(() => useTool(sketch.tool === "move" ? "table" : "move"));
  return key === "m" || sketchKey(key);
});
run(draw);
