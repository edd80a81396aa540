// The tab of injury odds. They take no time to work out, so they are shown without waiting for the button.

const injuries = jobForm("injuries", { ownFields: true, restarts: true });

offerTab("injuries", () => chosen.pack?.mods.some((mod) => mod.name === "injury-odds"));
document.addEventListener("game", injuries.clear);

$("form[data-job=injuries]").onchange = (event) => {
  if (event.currentTarget.reportValidity()) injuries.run();
};
$("#injuries").addEventListener("shown", () => $("form[data-job=injuries]").checkValidity() && injuries.run());
