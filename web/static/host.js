// Where the app runs: behind a server, or in the page around this one, which is the phone edition's shell.

const { root, alone } = document.body.dataset;

export const onDevice = alone !== undefined;

/** The app's own paths begin with a slash, wherever it lies on its site. */
export const address = (path) => root + path;

export function go(path) {
  location.href = address(path);
}

export const send = (path, options) => (onDevice ? parent : window).fetch(address(path), options);

/** Settings belong to this copy of the app, and not to its neighbours on the same site. */
export const cookiePath = onDevice ? new URL(".", parent.location).pathname : "/";

/** A game's news, as from an EventSource. */
export function listen(game) {
  if (!onDevice) return new EventSource(address(`/ui/games/${game}/stream`));
  const [source, channel] = [new EventTarget(), new BroadcastChannel(`news of ${root}`)];
  channel.onmessage = ({ data: [about, name, data] }) => [game, null].includes(about) && source.dispatchEvent(new MessageEvent(name, { data }));
  const opening = setTimeout(() => source.onopen());
  source.close = () => {
    clearTimeout(opening);
    channel.close();
  };
  return source;
}
