// The save buttons of a plotly chart, which plotly draws as several stacked <svg> layers.

import { saveButtons } from "./save.js";

export default function draw(root, { name }) {
  root.append(saveButtons(name, () => [...document.querySelectorAll(`.st-key-${name} svg.main-svg`)]));
}
