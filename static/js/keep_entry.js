// Pages are never cached, so Back would find the hand blank. It is kept in the page's history
// entry instead, and comes back only for the person who entered it.
export function keepThroughBack(form) {
  const person = form.dataset.keptFor;
  if (!person) return;
  const fields = [...form.querySelectorAll("select, input:not([type=hidden])")];
  const property = (field) => (field.type === "radio" ? "checked" : "value");
  const [arrival] = performance.getEntriesByType("navigation");
  const kept = history.state;
  if (arrival?.type !== "navigate" && kept?.person === person && kept.values.length === fields.length) {
    fields.forEach((field, place) => (field[property(field)] = kept.values[place]));
    form.querySelectorAll("details").forEach((part, place) => (part.open = kept.open[place]));
  }
  form.addEventListener("submit", () => {
    const values = fields.map((field) => field[property(field)]);
    const open = [...form.querySelectorAll("details")].map((part) => part.open);
    history.replaceState({ person, values, open }, "");
  });
}
