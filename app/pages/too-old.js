// A browser that cannot run the other scripts can still run this one, and say so.
(function () {
  var fit =
    window.CSS && CSS.supports && CSS.supports("aspect-ratio", "1") && "ResizeObserver" in window && "replaceAll" in String.prototype;
  var page = document.getElementById("page");
  if (fit || !page) return;
  var words = document.createElement("p");
  words.className = "too-old";
  words.textContent =
    "This browser is too old for Overhand. It needs Safari 15, Chrome or Edge 94, or Firefox 94. Update it, or use another screen.";
  page.style.display = "none";
  document.body.appendChild(words);
})();
