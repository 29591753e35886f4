// Shows the article's title and first paragraphs while the wasm is on its way, just where the page will have them.

{
  const link = location.hash || (window.name.startsWith("#") ? window.name : "");
  const theme = /[?&]theme=(dark|light)/.exec(link)?.[1] ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme;

  /** @type {Record<string, string>} */
  const CLASSES = { cpu: "cpu", gpu: "gpu", data: "neither", term: "term" };

  /**
   * @param {string} tag
   * @param {string} className
   * @param {(Node | string)[]} children
   */
  const element = (tag, className, ...children) => {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  };

  /**
   * The runs of a text. One that has a placeholder must wait for the wasm, which computes those.
   * @param {string} text
   */
  const runs = (text) =>
    (text.includes("{") ? "" : text).split(/(\[[^[]*?\]\([^)]*\))/).map((run) => {
      const [, words, style] = /^\[(.*)\]\((\w*).*\)$/.exec(run) ?? [];
      return words === undefined ? run : element(style === "strong" || style === "code" ? style : "span", CLASSES[style] ?? "", words);
    });

  const show = async () => {
    const [response] = await Promise.all([fetch("content/article.json", { cache: "no-cache" }), document.fonts.load("1em Inter")]);
    /** @type {{ language: string, title: string, summary: string, blocks: { paragraph?: string }[] }} */
    const { language, title, summary, blocks } = await response.json();
    const loading = document.getElementById("boot-loading");
    if (!loading) return;
    const heading = element("h1", "", ...runs(title));
    const header = element("header", "", element("div", "top"), element("div", "title", heading), element("p", "summary", ...runs(summary)));
    const opening = [];
    for (const { paragraph } of blocks) {
      if (paragraph === undefined || paragraph.includes("{")) break;
      opening.push(element("p", "", ...runs(paragraph)));
    }
    loading.replaceChildren(element("div", "article", header, ...opening, element("div", "card", loading.textContent ?? "")));
    document.documentElement.lang = language;
    document.title = heading.textContent || document.title;
  };

  // The wasm says what is wrong with a broken file. A link to a figure or another page does not open on the title.
  if (/^#?(\?|$)/.test(link)) addEventListener("why-gpus:fetching", () => show().catch(() => {}));
}
