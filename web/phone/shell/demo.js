// Shows the sample game's photos to the app, one by one, as a player would.

import { root } from "./requests.js";

const PACE = 2000; // milliseconds a move
const PICTURES = ["fox", "owl"]; // of its players

const pause = () => new Promise((resolve) => setTimeout(resolve, PACE));
const post = async (path, body) => (await fetch(path, { method: "POST", body })).json();

export async function playDemo(files, open) {
  const { players, variant } = await (await fetch("samples/game.json")).json();
  const { id } = await post("api/games", JSON.stringify({ players, variant }));
  for (const [seat, picture] of PICTURES.entries()) await post(`${root}/ui/games/${id}/players/${seat}`, JSON.stringify({ picture }));
  await open(`/games/${id}#display`);
  for (const name of Object.keys(files).filter((name) => /^samples\/.*jpg$/.test(name)).sort()) {
    const form = new FormData();
    form.append("photo", await (await fetch(name)).blob(), name);
    await post(`api/games/${id}/photo`, form);
    await pause(); // only now is the worker free to show the move and its photo
  }
  const { version } = await (await fetch(`api/games/${id}`)).json();
  await post(`api/games/${id}/end`, JSON.stringify({ version }));
}
