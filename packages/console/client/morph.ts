// Makes one tree like another, and leaves alone what is the reader's: what they typed, ticked, opened and selected.

export const isSelecting = (): boolean => getSelection()?.isCollapsed === false;

const isSelected = (node: Node) => isSelecting() && getSelection()?.containsNode(node, true) === true;

/** A node with a key becomes only the node with that key. */
const keyOf = (node: Node) =>
  node instanceof Element
    ? `${node.nodeName} ${node.getAttribute("id") ?? node.getAttribute("data-seq") ?? ""}`
    : node.nodeName;

export function morph(node: Node, target: Node): void {
  if (node.isEqualNode(target)) return;
  if (!(node instanceof Element && target instanceof Element)) {
    if (!isSelected(node)) node.nodeValue = target.nodeValue;
    return;
  }
  if (node.hasAttribute("data-keep") && target.hasAttribute("data-keep")) return;
  for (const name of new Set([...node.getAttributeNames(), ...target.getAttributeNames()])) {
    const value = target.getAttribute(name);
    if (name === "open" || name === "aria-invalid" || value === node.getAttribute(name)) continue;
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  morphChildren(node, target);
}

function morphChildren(parent: Element, target: Element): void {
  const spare = new Map<string, ChildNode[]>();
  for (const child of [...parent.childNodes].reverse())
    if (!spare.get(keyOf(child))?.push(child)) spare.set(keyOf(child), [child]);
  const pairs = [...target.childNodes].map((wanted) => ({ wanted, own: spare.get(keyOf(wanted))?.pop() }));

  const held = new Set<Node>();
  for (const child of [...spare.values()].flat()) {
    // A command that has ended stays while its output is being copied.
    if (child instanceof Element && child.id.startsWith("now-") && isSelected(child)) {
      child.classList.add("past");
      held.add(child);
    } else child.remove();
  }
  // Moving an element takes its focus and its scroll position, so all else is put around those that stay.
  let cursor: Node | null = parent.firstChild;
  for (const { wanted, own } of pairs) {
    while (cursor && (held.has(cursor) || (own instanceof Element && !(cursor instanceof Element))))
      cursor = held.has(cursor) ? cursor.nextSibling : setAside(cursor as ChildNode);
    if (own) morph(own, wanted);
    if (own && own === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(own ?? wanted, cursor);
  }
}

/** Takes out a text that is wanted further on, and gives what followed it. */
function setAside(text: ChildNode): Node | null {
  const { nextSibling } = text;
  text.remove();
  return nextSibling;
}
