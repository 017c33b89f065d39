// Walks a syntax tree, whichever parser has made it.

/** Yields a tree's nodes, or those of a list of trees. */
export function* nodesIn(node) {
  if (!node || typeof node !== "object") return;
  if (node.type) yield node;
  for (const key in node) yield* nodesIn(node[key]);
}
