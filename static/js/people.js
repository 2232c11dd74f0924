// The box at the head of the list ticks everyone on the page.
const all = document.querySelector("[data-tick-all]");
const boxes = [...document.querySelectorAll("[name=chosen]")];

all?.addEventListener("change", () => boxes.forEach((box) => (box.checked = all.checked)));
for (const box of boxes) {
  box.addEventListener("change", () => (all.checked = boxes.every(({ checked }) => checked)));
}
