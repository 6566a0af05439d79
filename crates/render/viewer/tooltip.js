// The one tooltip.

import { fill, h } from "./dom.js";
import { shortened } from "./text.js";

const GAP = 14;
const tooltip = h("div", { class: "tooltip", role: "tooltip", hidden: true });

/**
 * @param {{ clientX: number, clientY: number }} at
 * @param {string[]} lines A name, then facts. Without any, the tooltip is hidden.
 */
export function showTooltip({ clientX, clientY }, [name, ...facts]) {
  tooltip.hidden = name === undefined;
  if (tooltip.hidden) return;
  fill(
    tooltip,
    h("b", {}, shortened(name, 300)),
    facts.map((fact) => h("div", {}, shortened(fact, 300))),
  );
  if (!tooltip.isConnected) document.body.append(tooltip);
  const { offsetWidth, offsetHeight } = tooltip;
  const left = Math.max(0, Math.min(clientX + GAP, innerWidth - offsetWidth - GAP));
  const top = clientY + GAP + offsetHeight > innerHeight ? clientY - GAP - offsetHeight : clientY + GAP;
  tooltip.style.translate = `${left}px ${Math.max(0, top)}px`;
}

export function hideTooltip() {
  tooltip.hidden = true;
}
