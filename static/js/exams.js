// When the time runs out, ask the server, which has the real clock and shows the result.
import { msLeft } from "./clock.js";

// A page that came with no time left would only reload for ever.
if (document.querySelector("[data-clock]").dataset.clock > 0) {
  const timer = setInterval(() => {
    if (msLeft() > 0) return;
    clearInterval(timer);
    location.replace(location.pathname);
  }, 250);
}
