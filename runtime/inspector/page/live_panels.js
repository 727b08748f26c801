// What only a running world can add to the details: lazy vals, and what would make an option win.
import { make } from "./dom.js";
import { makeSection, withCellLinks } from "./widgets.js";

/** @import { TippingPoint, View } from "./live_link.js" */
/** @import { Session } from "./session.js" */

/**
 * @param {Session} session
 * @param {View} view
 */
export function showLazyVals(session, view) {
  const rows = view.variables
    .filter((variable) => variable.isLazy)
    .map(({ name, type, text, hasFault }) => {
      const value = hasFault
        ? make("span", "warning", text)
        : make("span", "value", ...withCellLinks(session, text));
      return Object.assign(make("div", "member", make("span", "name", name), value), { title: type });
    });
  return rows.length > 0 && makeSection("Lazy vals", "now", ...rows);
}

/** @param {TippingPoint} change */
function describeChange({ input, relation, value, present }) {
  return make(
    "div",
    "change",
    make("code", "", input),
    ` is ${relation && `${relation} `}`,
    make("b", "", value),
    make("span", "dim", ` (now ${present})`),
  );
}

/** @param {View} view */
export function showTippingPoints({ losers, isSearching }) {
  if (!losers) return makeSection("Would win if", "pause to see");
  const rows = losers.map(({ option, changes }) => {
    const none = make("span", "dim", isSearching ? "searching" : "no change of one input was found");
    return make(
      "div",
      "loser",
      make("b", "", option),
      make("div", "", ...(changes.length > 0 ? changes.map(describeChange) : [none])),
    );
  });
  return (
    rows.length > 0 &&
    makeSection("Would win if", isSearching ? "searching" : "in the next decision", ...rows)
  );
}
