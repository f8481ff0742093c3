"""Finding what a narrow window does to a page: squeezed text, and whatever sticks out."""

_FAULTS = r"""() => {
    const faults = [];
    const main = document.querySelector('[data-testid="stMain"]');
    const describe = (node) => node.textContent.trim().slice(0, 40) || node.nodeName;

    function checkWrapping(text) {
        const range = document.createRange();
        range.selectNode(text);
        const lines = [...range.getClientRects()].filter((line) => line.width);
        const count = new Set(lines.map((line) => Math.round(line.top))).size;
        const widest = Math.max(...lines.map((line) => line.width));
        const letter = parseFloat(getComputedStyle(text.parentElement).fontSize) / 2;
        if (count >= 3 && widest < 14 * letter) faults.push(`Squeezed: ${describe(text)}`);
    }

    function visit(element, isClipped) {
        const { overflowX, display, visibility, position } = getComputedStyle(element);
        if (display === "none" || visibility === "hidden" || element.matches("svg, style")) return;
        const { right, width } = element.getBoundingClientRect();
        if (width && right > innerWidth + 1 && !isClipped && position !== "fixed") {
            return faults.push(`Past the edge: ${describe(element)}`);
        }
        const isRow = element.matches('[data-testid="stHorizontalBlock"], .view');
        // A popover's arrow stands a few pixels out, into the page's margin.
        if (isRow && element.scrollWidth > element.clientWidth + 8) {
            faults.push(`Wider than its place: ${describe(element)}`);
        }
        for (const child of (element.shadowRoot ?? element).childNodes) {
            if (child instanceof Element) visit(child, isClipped || overflowX !== "visible");
            else if (child instanceof Text && child.parentElement) checkWrapping(child);
        }
    }

    for (const child of main.children) visit(child, false);
    return faults;
}"""


def layout_faults(app, widths):
    """What is wrong with the open page at each width. The window then has its own size again."""
    size = app.page.viewport_size
    faults = []
    for width in widths:
        app.page.set_viewport_size({**size, "width": width})
        app.settle()
        faults += [f"{width} px. {fault}" for fault in app.page.evaluate(_FAULTS)]
    app.page.set_viewport_size(size)
    app.settle()
    return faults
