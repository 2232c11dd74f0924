// Answers that are half given survive a reload. They stay in this tab, and go once they are sent.
const KEY = "answers";

export function keepThroughReload(form) {
  const page = `${location.pathname} ${form.elements.step.value}`;
  const fields = [...form.querySelectorAll("[data-question] input")];
  const ticks = (field) => field.type === "radio" || field.type === "checkbox";
  const kept = JSON.parse(sessionStorage.getItem(KEY));
  sessionStorage.removeItem(KEY);
  if (kept?.page === page && kept.values.length === fields.length) {
    fields.forEach((field, place) => (field[ticks(field) ? "checked" : "value"] = kept.values[place]));
  }
  let sent = false;
  form.addEventListener("submit", () => (sent = true));
  addEventListener("pagehide", () => {
    const values = fields.map((field) => (ticks(field) ? field.checked : field.value));
    if (!sent && form.isConnected && values.some(Boolean)) {
      sessionStorage.setItem(KEY, JSON.stringify({ page, values }));
    }
  });
}
