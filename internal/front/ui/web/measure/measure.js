// The Measure tab.

const measure = jobForm("measure", { version: () => positionEdits.get(pathOf(measure.fields.states)) });

function nameReport() {
  setPath(measure.fields.output, `${stem(chosen.image)}-${measure.fields.name.value}.html`);
  measure.preview();
}

offerTab("measure", () => hasConsole() && chosen.pack?.experiments?.length);
measure.fields.name.onchange = nameReport;
document.addEventListener("game", () => {
  measure.clear();
  measure.fields.name.replaceChildren(...options(chosen.pack?.experiments));
  measure.fields.states.value = "";
  nameReport();
});
document.addEventListener("pack", () => {
  const { value } = measure.fields.name;
  setOptions(measure.fields.name, options(chosen.pack?.experiments));
  if (measure.fields.name.value !== value) nameReport();
});
