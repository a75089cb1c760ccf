// Handing a file to the player. In the phone edition only the page around this one may; elsewhere `parent` is this page.

export const canShare = (file) => Boolean(parent.navigator.canShare?.({ files: [file] }));

export function download(file) {
  const link = Object.assign(parent.document.createElement("a"), { href: parent.URL.createObjectURL(file), download: file.name });
  link.click();
  parent.setTimeout(parent.URL.revokeObjectURL, 60_000, link.href);
}

/** By the share sheet where there is one, and else as a download. Resolves to false if the player calls it off. */
export async function handOver(file) {
  try {
    if (canShare(file)) return (await parent.navigator.share({ files: [file] }), true);
  } catch ({ name }) {
    // Some sheets refuse a kind of file only when they are given one.
    if (["AbortError", "InvalidStateError"].includes(name)) return false;
  }
  download(file);
  return true;
}
