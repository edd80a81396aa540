// The Measure tab.

const measure = jobForm("measure");

function nameReport() {
  measure.fields.output.value = `${stem(chosen.image)}-${measure.fields.name.value}.html`;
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
