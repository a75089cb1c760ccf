// What the shell says before Python runs. No module, and in the oldest syntax: it has to run where the others cannot.

(function () {
  var chosen = /(?:^|; )language=(\w+)/.exec(document.cookie);
  var wishes = (chosen ? [chosen[1]] : []).concat(navigator.languages || [], "en");
  var sentences;
  for (var at = 0; !sentences; at++) sentences = document.getElementById("words-" + wishes[at].toLowerCase().split("-")[0]);
  document.documentElement.lang = sentences.lang;

  var SLOW = 45000; // milliseconds in which the start has got no further
  var waiting;

  function say(place, word, values) {
    var sentence = word ? sentences.querySelector("[data-word=" + word + "]").textContent : "";
    for (var name in values) sentence = sentence.replace("{" + name + "}", values[name]);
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

  /** Without this call for some time, the page offers to try again. The start goes on all the same. */
  function goingOn() {
    var start = document.getElementById("start");
    start.removeAttribute("data-slow");
    clearTimeout(waiting);
    waiting = setTimeout(function () {
      start.setAttribute("data-slow", "");
    }, SLOW);
  }

  function megabytes(got, total) {
    return { got: Math.min(Math.floor(got / 1e6), Math.round(total / 1e6)), total: Math.round(total / 1e6) };
  }

  var places = document.querySelectorAll("[data-says]");
  for (at = 0; at < places.length; at++) say(places[at], places[at].getAttribute("data-says"));
  document.getElementById("again").onclick = function () {
    location.reload();
  };
  document.querySelector("script[type=module]").onerror = function () {
    stop("offline");
  };
  window.words = { say: say, stop: stop, goingOn: goingOn, megabytes: megabytes };
  goingOn();

  if (window.isSecureContext === false || location.protocol === "file:") stop("insecure");
  else if (!(window.WebAssembly && window.DecompressionStream && window.OffscreenCanvas && window.HTMLDialogElement)) stop("old");
  else if (!navigator.serviceWorker || !window.caches || !navigator.cookieEnabled) stop("private");
})();
