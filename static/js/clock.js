// Shows the time left. The server keeps the real clock.
for (const clock of document.querySelectorAll("[data-clock]")) {
  const ends = performance.now() + Number(clock.dataset.clock);
  const tick = () => {
    const left = Math.ceil((ends - performance.now()) / 1000);
    const seconds = Math.abs(left);
    const shown = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    clock.textContent = left < 0 ? `${shown} over` : shown;
    clock.classList.toggle("over", left < 0);
  };
  tick();
  setInterval(tick, 250);
}
