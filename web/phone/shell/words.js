// What the shell says before Python runs. No module, and in the oldest syntax: it has to run where the others cannot.

(function () {
  var chosen = /(?:^|; )language=(\w+)/.exec(document.cookie);
  var wishes = (chosen ? [chosen[1]] : []).concat(navigator.languages || [], "en");
  var sentences;
  for (var at = 0; !sentences; at++) sentences = document.getElementById("words-" + wishes[at].toLowerCase().split("-")[0]);
  document.documentElement.lang = sentences.lang;

  function say(place, word) {
    var sentence = word ? sentences.querySelector("[data-word=" + word + "]").textContent : "";
    if (place.textContent !== sentence) place.textContent = sentence;
  }

  function stop(word, detail) {
    var start = document.getElementById("start");
    if (start.getAttribute("data-stopped")) return;
    start.setAttribute("data-stopped", word);
    start.removeAttribute("hidden");
    document.getElementById("why").textContent = detail || "";
    say(document.getElementById("trouble"), word);
  }

  var places = document.querySelectorAll("[data-says]");
  for (at = 0; at < places.length; at++) say(places[at], places[at].getAttribute("data-says"));
  document.getElementById("again").onclick = function () {
    location.reload();
  };
  window.words = { say: say, stop: stop };

  if (window.isSecureContext === false || location.protocol === "file:") stop("insecure");
  else if (!(window.WebAssembly && window.DecompressionStream && window.OffscreenCanvas && window.HTMLDialogElement)) stop("old");
  else if (!navigator.serviceWorker || !window.caches || !navigator.cookieEnabled) stop("private");
})();
