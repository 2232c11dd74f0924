// When the time runs out, ask the server, which has the real clock and shows the result.
const left = Number(document.querySelector("[data-clock]").dataset.clock);
if (left > 0) setTimeout(() => location.replace(location.pathname), left + 250);
