// Shows the time left. The server keeps the real clock.

// performance.now() stops while a tablet sleeps, and Date.now() can be set back: go by the further.
const loaded = { day: Date.now(), page: performance.now() };
const elapsed = () => Math.max(Date.now() - loaded.day, performance.now() - loaded.page);

export const msLeft = (clock) => Number(clock.dataset.clock) - elapsed();

for (const clock of document.querySelectorAll("[data-clock]")) {
  const tick = () => {
    const left = Math.ceil(msLeft(clock) / 1000);
    const seconds = Math.abs(left);
    const shown = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    clock.textContent = left < 0 ? `${shown} over` : shown;
    clock.classList.toggle("over", left < 0);
  };
  tick();
  setInterval(tick, 250);
}
