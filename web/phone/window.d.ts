// What the phone edition's shell puts on its window for the pages in its frame. Only tsc reads this.

interface Window {
  device: {
    kept: boolean;
    supply: import("./shell/supply.js").Supply;
    vault: import("./shell/vault.js").Vault;
  };
  words: { megabytes(got: number, total: number): { got: number; total: number } };
}
