// Handing a file to the player. In the phone edition only the page around this one may; elsewhere `parent` is this page.

export const canShare = (file) => Boolean(parent.navigator.canShare?.({ files: [file] }));

/** Whether the share sheet has dealt with it. Some refuse a kind of file only when they are given one. */
function shared(file) {
  return parent.navigator.share({ files: [file] }).then(() => true, ({ name }) => ["AbortError", "InvalidStateError"].includes(name));
}

export function download(file) {
  const link = Object.assign(parent.document.createElement("a"), { href: parent.URL.createObjectURL(file), download: file.name });
  link.click();
  parent.setTimeout(parent.URL.revokeObjectURL, 60_000, link.href);
}

/** By the share sheet where there is one, and else as a download. */
export async function handOver(file) {
  if (!(canShare(file) && (await shared(file)))) download(file);
}
