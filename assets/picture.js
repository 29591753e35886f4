// Renders a static figure (a "still") to a PNG, by drawing an SVG image that contains a copy of the element and of the
// page's CSS.

/* exported whyGpusPicture */
/**
 * @param {HTMLElement} still
 * @param {number} scale Image pixels per CSS pixel.
 * @returns {Promise<Blob>}
 */
async function whyGpusPicture(still, scale) {
  /** An SVG image cannot fetch resources, so this inlines the font as a data URL. @param {string} css */
  async function withFont(css) {
    const address = css.match(/[\w/]+\.woff2/)?.[0];
    if (!address) return css;
    const reader = new FileReader();
    reader.readAsDataURL(await (await fetch(address)).blob());
    await new Promise((loaded) => (reader.onloadend = loaded));
    return css.replace(address, String(reader.result));
  }

  const [width, height] = [still.offsetWidth, still.offsetHeight];
  const copy = /** @type {HTMLElement} */ (still.cloneNode(true));
  const charts = still.querySelectorAll("canvas");
  copy.querySelectorAll("canvas").forEach((blank, index) => {
    const style = "position: absolute; width: 100%; height: 100%";
    blank.replaceWith(Object.assign(new Image(), { src: charts[index].toDataURL(), style }));
  });
  const styles = document.createElement("style");
  styles.textContent = await withFont([...document.querySelectorAll("head > style")].map((style) => style.textContent).join(""));
  const body = document.createElement("body");
  body.append(styles, copy);

  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width * scale}" height="${height * scale}" viewBox="0 0 ${width} ${height}">
    <foreignObject width="${width}" height="${height}">${new XMLSerializer().serializeToString(body)}</foreignObject></svg>`;
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  return new Promise((resolve, reject) => canvas.toBlob((png) => (png ? resolve(png) : reject(new Error("the canvas is empty")))));
}
