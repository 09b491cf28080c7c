// Lists what is wrong with the page as the browser has laid it out.
(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  const middle = (element) => box(element).left + box(element).width / 2;
  const faults = [];
  all("details").forEach((folded) => (folded.open = true));

  if (document.documentElement.scrollWidth > document.documentElement.clientWidth) faults.push("the page scrolls sideways");
  if (all("img, script, link, iframe, [src]").length > 0) faults.push("text has become markup, or the page needs other files");
  if (all("a").some((link) => !document.querySelector(link.getAttribute("href")))) faults.push("a link leads nowhere");
  if (all(".chart > svg, .bar svg, td.plot svg").some((svg) => box(svg).width < 40)) faults.push("a figure has no room");

  for (const tree of all(".tree")) {
    const words = all(".word", tree);
    const fault = (what) => faults.push(`${what}: ${words.map((word) => word.textContent).join(" ")}`);
    const rightToLeft = /\p{Script=Hebrew}|\p{Script=Arabic}/u.test(tree.textContent);
    if (words.slice(1).some((word, i) => middle(word) < middle(words[i]) !== rightToLeft)) fault("the words are in the wrong order");

    // Each word has two arcs, the gold one and the parser's, and each must end on it.
    all(".arc", tree).forEach((arc, i) => {
      const end = arc.matches(".forwards") !== rightToLeft ? box(arc).right : box(arc).left;
      if (Math.abs(end - middle(words[i >> 1])) > 3) fault(`the arc ${arc.textContent} misses its word`);
    });

    const labels = all(".arc bdi, .word bdi", tree).map(box);
    const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    if (labels.some((a, i) => labels.slice(0, i).some((b) => overlap(a, b)))) fault("labels overlap");
  }
  return { Title: document.querySelector("h1").textContent, Trees: all(".tree").length, Faults: faults };
})();
