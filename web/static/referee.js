// "Is this legal?"

import { screen } from "./awake.js";
import { BoardView } from "./board.js";
import { $, fill, memory, on, onKey } from "./dom.js";
import { chosenLens, Filming, lens } from "./filming.js";
import { address } from "./host.js";
import { Live } from "./live.js";
import { ask, askAboutPhoto, attempt, inOrder, takeFiles } from "./net.js";
import { sketchControls } from "./picker.js";

const root = $("#referee");
const panel = $(".dock section");
const box = $(".ruling"); // also says that a photo is being read, or why it was refused
const board = new BoardView($("#board"), { steady: true });
const kept = memory("referee", "sessionStorage");
const queue = inOrder();
const { game } = root.dataset;
const variant = $("[name=variant]"); // a game has its own
let following = false; // this is the game being played
let sketch = kept.get()?.game === game ? kept.get().sketch : JSON.parse(root.dataset.sketch);
let photo = kept.get()?.game === game ? kept.get().photo : null; // {groups, advice, chosen}
if (variant) variant.value = kept.get()?.variant ?? variant.value;

async function draw(action) {
  const answer = await ask("/ui/referee", { sketch, action, photo, game: game || null, variant: variant?.value });
  if (following && answer.current && answer.current !== game) return moveTo(answer.current);
  following = answer.current === game;
  if (game && answer.sketch.base !== sketch.base) {
    photo = null; // it was for an earlier turn
    board.fit();
  }
  sketch = answer.sketch;
  kept.set({ game, sketch, photo, variant: variant?.value });
  $(`[name=tool][value=${sketch.tool}]`).checked = true;
  fill(answer.regions);
  board.show(answer.board);
}

const run = (job) => queue(() => attempt(box, job));
const moveTo = (next) => location.replace(address(`/referee?game=${next}`));

async function begin(newSketch) {
  sketch = newSketch;
  board.fit();
  await draw();
}

function useGroup(chosen) {
  photo = { ...photo, chosen };
  return begin({ tool: "move", base: sketch.base, ...photo.groups[chosen] });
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
    fill({ ruling: "" }); // or it would seem to be about a photo that is refused
    photo = await askAboutPhoto("/ui/referee/photo", file, box);
    await useGroup(0);
  });
});
on(root, "click", "[data-group]", ({ dataset }) => run(() => useGroup(Number(dataset.group))));
on(root, "click", "[data-select]", ({ dataset }) => run(() => draw({ select: JSON.parse(dataset.select) })));
on(root, "click", "[data-trust]", () => run(() => draw({ trust: true })));
on(document, "click", "[data-clear]", () => run(() => ((photo = null), begin(JSON.parse(root.dataset.sketch)))));

const sketchKey = sketchControls(panel, board, (action) => run(() => draw(action)));
onKey((key) => {
  if (key === "m") run(() => useTool(sketch.tool === "move" ? "table" : "move"));
  return key === "m" || sketchKey(key);
});
variant?.addEventListener("change", () => run(draw));
if (game) {
  const live = new Live(game);
  for (const name of ["game", "table"]) live.on(name, () => run(draw));
  live.addEventListener("open", () => run(draw));

  // The camera's status on this page says how the filming goes.
  const filming = new Filming(game, { answered() {}, moved: moveTo, stopped: () => screen.keepOn(false), isAiming: () => false });
  const name = filming.earlierName(root.dataset.current);
  if (name) {
    screen.keepOn(true);
    lens.open(chosenLens.get()).catch((error) => filming.stop(error));
    filming.film(name);
  }
}
run(draw);
