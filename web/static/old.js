// No module, and in the oldest syntax: it has to run where the others cannot.

if (!window.HTMLDialogElement || !window.CSS || !CSS.supports("selector(:is(a))")) {
  document.getElementById("too-old").removeAttribute("hidden");
}
