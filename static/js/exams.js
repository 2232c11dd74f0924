// When the time runs out, ask the server, which has the real clock and shows the result.
import { msLeft } from "./clock.js";

const clock = document.querySelector("[data-clock]");
// A page that came with no time left would only reload for ever.
if (clock.dataset.clock > 0) {
  const timer = setInterval(() => {
    if (msLeft(clock) > 0) return;
    clearInterval(timer);
    location.replace(location.pathname);
  }, 250);
}
