// Draws nothing. Loads scripts one at a time while the browser is idle, ahead of their first use.

const idle = () => new Promise(window.requestIdleCallback ?? ((resolve) => setTimeout(resolve, 50)));

async function loadAll(paths) {
  for (const path of paths) {
    await idle();
    await import(new URL(path, document.baseURI));
  }
}

export default function draw(root, paths) {
  // A script that fails here is reported when a page needs it.
  loadAll(paths).catch(() => {});
}
