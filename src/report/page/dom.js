// All text from the run enters the page through text nodes and attributes, never as markup.

const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// A group of many small buttons is one stop for Tab, and the arrow keys move within it.
function makeRoving(group) {
  group.querySelector("button")?.setAttribute("tabindex", 0);
  group.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    const column = (button) => button.closest("td, th")?.cellIndex;
    const isVertical = event.key === "ArrowUp" || event.key === "ArrowDown";
    const line = [...group.querySelectorAll("button")]
      .filter((button) => !isVertical || column(button) === column(event.target));
    const next = step && line[line.indexOf(event.target) + step];
    if (!next) return;
    event.preventDefault();
    event.target.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  };
}
