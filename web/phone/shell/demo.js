// Shows the sample game's photos to the app, one by one, as a player would.

const PACE = 2000; // milliseconds a move

const pause = () => new Promise((resolve) => setTimeout(resolve, PACE));
const post = async (path, body) => (await fetch(path, { method: "POST", body })).json();

export async function playDemo(files, open) {
  const { players, variant } = await (await fetch("samples/game.json")).json();
  const { id } = await post("api/games", JSON.stringify({ players, variant }));
  await open(`/games/${id}#display`);
  for (const name of Object.keys(files).filter((name) => /^samples\/.*jpg$/.test(name)).sort()) {
    const form = new FormData();
    form.append("photo", await (await fetch(name)).blob(), name);
    await Promise.all([post(`api/games/${id}/photo`, form), pause()]);
  }
  const { version } = await (await fetch(`api/games/${id}`)).json();
  await post(`api/games/${id}/end`, JSON.stringify({ version }));
}
