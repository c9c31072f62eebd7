// Reads doc comments and constants from the source's syntax alone, which is far quicker than type-checking it.
import { globSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import ts from "typescript";

export const root = resolve(import.meta.dirname, "../..");

const sources = globSync("packages/*/src/**/*.ts", { cwd: root, exclude: ["**/*.test.ts"] })
  .sort()
  .map((path) => ({ path, text: readFileSync(join(root, path), "utf8") }));

/** `node` and all that it holds, in the order of the source. */
export function within(node: ts.Node): ts.Node[] {
  const nodes = [node];
  node.forEachChild((child) => void nodes.push(...within(child)));
  return nodes;
}

/** Every node of the source files whose text matches `pattern`. */
export const nodesOfFiles = (pattern: RegExp): ts.Node[] =>
  sources
    .filter(({ text }) => pattern.test(text))
    .flatMap(({ path, text }) => within(ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true)));

/** The exported constant, interface or type of this name. */
export function exported(name: string): ts.Node {
  const found = nodesOfFiles(new RegExp(`export (const|interface|type) ${name}\\b`)).filter(
    (node) => node.name?.text === name && ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Export,
  );
  if (found.length !== 1) throw new Error(`Expected one export named ${name}, and found ${found.length}.`);
  return found[0];
}

/** The doc comment before `node`, as one line. */
export function commentOf(node: ts.Node): string {
  const leading = node.getFullText().slice(0, node.getLeadingTriviaWidth());
  const comment = leading.match(/\/\*\*(.*)\*\//s)?.[1];
  if (!comment) throw new Error(`${node.getText()} in ${node.getSourceFile().fileName} needs a doc comment.`);
  return comment.replace(/\s*\n\s*\*?\s*/g, " ").trim();
}

const OPERATORS = { "*": (a, b) => a * b, "**": (a, b) => a ** b };

/** The number that `node` stands for: arithmetic on constants of its own file, or a schema's `.max(N)`. */
export function numberOf(node: ts.Node): number {
  if (ts.isNumericLiteral(node)) return Number(node.text);
  if (ts.isBinaryExpression(node))
    return OPERATORS[node.operatorToken.getText()](numberOf(node.left), numberOf(node.right));
  const name = ts.isPropertyAccessExpression(node) ? node.name : node;
  const source = ts.isIdentifier(name)
    ? within(node.getSourceFile()).find((other) => other.initializer && other.name?.text === name.text)
        ?.initializer
    : within(node).find((call) => ts.isCallExpression(call) && call.expression.name?.text === "max")
        ?.arguments[0];
  if (!source) throw new Error(`Cannot work out ${node.getText()} in ${node.getSourceFile().fileName}.`);
  return numberOf(source);
}
