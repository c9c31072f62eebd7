import { expect, test } from "vitest";
import { DEFAULT_WINDOW, selectWindow } from "./window.ts";

const line = (seq, more = {}) => ({ seq, id: `m${seq}`, at: 0, kind: "message", text: "hm", ...more });

test("deep in a backlog, the last reply comes before a batch that has left the recent lines", () => {
  const recent = [line(300), line(301, { turn: { watermark: 50, answered: [] } })];
  const batch = [line(51), line(52)];
  const { lines } = selectWindow(recent, { batch, watermark: 52, start: 0, size: DEFAULT_WINDOW });
  expect(lines.map(({ seq }) => seq)).toEqual([301, 51, 52]);
});
