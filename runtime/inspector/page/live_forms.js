// The dialogs with which a viewer changes a var, sends a signal and sets a breakpoint.
import { make, makeButton } from "./dom.js";
import { sendCommand } from "./live_link.js";

/** @import { Child } from "./dom.js" */
/** @import { View } from "./live_link.js" */

/**
 * The dialog stays open, with the game's reason, while the command is refused.
 * @param {string} title
 * @param {string} verb
 * @param {Child[]} rows
 * @param {() => Record<string, string>} command
 */
function showForm(title, verb, rows, command) {
  const problem = Object.assign(make("p", "warning"), { role: "alert" });
  const dialog = make("dialog", "live-form");
  const cancel = Object.assign(
    makeButton("", "Esc", () => dialog.close(), "Cancel"),
    { type: "button" },
  );
  const form = make(
    "form",
    "",
    make("h2", "", title),
    ...rows,
    problem,
    make("div", "tools", make("button", "", verb), cancel),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    sendCommand(command()).then(
      () => dialog.close(),
      (/** @type {Error} */ error) => (problem.textContent = error.message),
    );
  });
  dialog.addEventListener("close", () => dialog.remove());
  dialog.setAttribute("aria-label", title);
  dialog.append(form);
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {string} value */
function makeTextField(value) {
  return Object.assign(make("input", ""), { value, spellcheck: false, autocomplete: "off" });
}

/** @param {[label: string, value: string][]} choices */
function makeChoice(choices) {
  return make("select", "", ...choices.map(([label, value]) => new Option(label, value)));
}

/**
 * @param {string} cell "" for a global
 * @param {View["variables"][number]} variable
 */
export function askForValue(cell, { name, type, text }) {
  const value = makeTextField(text);
  const rows = [make("label", "", `A new ${type}`, value)];
  showForm(cell ? `${cell}.${name}` : name, "Set", rows, () => ({
    do: "set",
    cell,
    name,
    value: value.value,
  }));
  value.select();
}

/** @param {View} view */
export function askForSignal({ cell, signals }) {
  const signal = makeChoice(signals.map(({ name, parameters }) => [`${name}(${parameters})`, name]));
  const values = Object.assign(makeTextField(""), { placeholder: "3, point(1, 2), Guard#12" });
  const rows = [make("label", "", "Signal", signal), make("label", "", "Arguments", values)];
  showForm(`Send to ${cell}`, "Send", rows, () => ({
    do: "send",
    cell,
    name: signal.value,
    value: values.value,
  }));
}

/**
 * @param {View} view
 * @param {string[]} types
 */
export function askForBreakpoint({ cell, startable }, types) {
  const who = makeChoice(
    [...(cell ? [cell] : []), "", ...types].map((name) => [
      name === cell && name ? name : `any ${name || "cell"}`,
      name,
    ]),
  );
  const kind = makeChoice([
    ["starts an option or action", "starts"],
    ["meets a condition", "meets"],
    ["faults", "faults"],
  ]);
  const name = makeChoice(startable.map((one) => [one, one]));
  const condition = Object.assign(makeTextField(""), { placeholder: "health < 30 && !is_fleeing" });
  const details = {
    starts: make("label", "", "Option or action", name),
    meets: make("label", "", "Condition", condition),
  };
  const showDetail = () => {
    for (const [value, row] of Object.entries(details)) row.hidden = value !== kind.value;
  };
  kind.addEventListener("change", showDetail);
  showDetail();
  const rows = [make("label", "", "Who", who), make("label", "", "What", kind), ...Object.values(details)];
  showForm("Break when", "Add", rows, () => ({
    do: "break",
    cell: who.value,
    kind: kind.value,
    value: kind.value === "starts" ? name.value : condition.value,
  }));
}
