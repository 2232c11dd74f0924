// Another game has other skills, so its tab loads a new form. The rest is taken along.
const form = document.querySelector("main form");
for (const tab of form ? document.querySelectorAll("main .tabs a") : []) {
  tab.addEventListener("click", () => {
    const fields = new URLSearchParams(new FormData(form));
    ["csrf_token", "skill"].forEach((name) => fields.delete(name));
    fields.set("set", new URL(tab.href).searchParams.get("set"));
    tab.search = fields;
  });
}
