import { clip } from "@greenroom/core";

interface Cell {
  text: string;
  readonly lastRow: number;
}

/** Browsers allow no more. */
const MOST_COLUMNS = 1_000;
const REPEATED_LENGTH = 100;

/** Keeps one table's cells under their headers. A cell that spans rows is repeated in each. */
export class TableGrid {
  /** The latest cell in each column. */
  readonly #cells: Cell[] = [];
  #row = 0;
  #column = 0;
  #open: Cell | undefined;

  /** What goes before a cell's text: the columns that earlier cells cover, and a separator. */
  startCell(rowspan = "1", colspan = "1"): string {
    const before = [...this.#covered(), ""].join(" | ");
    const separator = this.#open ? " | " : "";
    const lastRow = this.#row + (Number(rowspan) || 1) - 1;
    const width = Math.min(Number(colspan) || 1, MOST_COLUMNS);
    for (let at = 1; at < width; at++) this.#cells[this.#column + at] = { text: "", lastRow };
    this.#open = { text: "", lastRow };
    this.#cells[this.#column++] = this.#open;
    return separator + before;
  }

  addText(text: string): void {
    if (this.#open && this.#open.lastRow > this.#row) this.#open.text += text;
  }

  /** What goes after a row's last cell. */
  endRow(): string {
    const after = this.#covered().flatMap((text) => (text ? ` | ${text}` : []));
    this.#row++;
    this.#column = 0;
    this.#open = undefined;
    return after.join("");
  }

  #covered(): string[] {
    const texts: string[] = [];
    for (let cell = this.#cells[this.#column]; cell && cell.lastRow >= this.#row; ) {
      texts.push(clip(cell.text.replace(/\s+/g, " ").trim(), REPEATED_LENGTH));
      cell = this.#cells[++this.#column];
    }
    return texts;
  }
}
