// The Publish tab, which makes a site with one edition: the chosen mods.
{
  const headline = () => [message({ severity: "done", text: "The site is written. Open its index.html to try it, and copy the whole folder to a web host." })];
  const publish = jobForm("publish", { ownFields: true, headline }), form = $("form[data-job=publish]");

  offerTab("publish", () => chosen.pack);
  form.addEventListener("change", () => remember("publish", Object.fromEntries(new FormData(form))));
  document.addEventListener("mods", () => { $(".go", form).disabled = chosen.mods.length === 0; });
  document.addEventListener("game", () => {
    const values = { output: stem(chosen.image) + "-site", ...recall("publish", {}) };
    publish.clear();
    for (const input of $$("input", form)) input.value = values[input.name] ?? "";
  });
}
