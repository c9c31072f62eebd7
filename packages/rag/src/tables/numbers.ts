import { CURRENCIES } from "../locale.ts";

/** A cell's value under each of two conventions. They differ only if the cell is ambiguous. */
export interface Readings<Value> {
  readonly first: Value | undefined;
  readonly second: Value | undefined;
  readonly unit?: string | undefined;
}

const UNIT = `%|[A-Z]{0,2}\\p{Sc}|${CURRENCIES}`;
const DRESSED = new RegExp(
  `^([-+]?) ?(${UNIT})? ?([-+]?)([\\d.,](?:[\\d.,' ]*\\d)?)(?:[eE]([-+]?\\d{1,3}))? ?(${UNIT})?(-?)$`,
  "u",
);
const WITH_POINT = /^(\d*|[1-9]\d{0,2}(?:([, '])\d{3})(?:\2\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?$/;
const WITH_COMMA = /^(\d*|[1-9]\d{0,2}(?:([. '])\d{3})(?:\2\d{3})*)(?:,(\d+))?$/;
/** Postcodes, phone numbers and ids, which as numbers would lose digits or their sign. */
const CODE = /^(?:0\d|\+\d[\d ]{6,}$|\d{16,}$)/;
/** Where these stand before an amount, a comma in it separates thousands. */
const POINT_CURRENCY = /^[$£¥₹]$/;
const PLAIN_INTEGER = /^(?:0|-?[1-9]\d{0,14})$/;
/** Three decimals could be a group of thousands. */
const PLAIN_DECIMAL = /^-?[1-9]\d{0,14}\.(?:\d\d?|\d{4,20})$/;

/** `first` takes a point as the decimal mark, and `second` a comma. Undefined if it is no number. */
export function readNumber(cell: string | number): Readings<number> | undefined {
  if (typeof cell === "number" || PLAIN_INTEGER.test(cell)) return { first: +cell, second: +cell };
  if (PLAIN_DECIMAL.test(cell)) return { first: +cell, second: undefined };
  if (cell.length > 40) return undefined;
  const written = cell.normalize("NFKC").replace(/[−–]/g, "-").replaceAll("’", "'");
  if (CODE.test(written)) return undefined;
  const inBrackets = /^\(.*\)$/.test(written);
  const match = DRESSED.exec(inBrackets ? written.slice(1, -1) : written);
  if (!match) return undefined;
  const [, outer, before, inner, digits = "", exponent = 0, after, trailing] = match;
  const unit = before ?? after;
  const sign = inBrackets || `${outer}${inner}${trailing}`.includes("-") ? "-" : "";
  const under = (pattern: RegExp) => {
    const [, whole, , fraction = ""] = pattern.exec(digits) ?? [];
    const power = Number(exponent) - (unit === "%" ? 2 : 0);
    const value =
      whole === undefined ? Number.NaN : Number(`${sign}0${whole.replace(/\D/g, "")}.${fraction}e${power}`);
    return Number.isFinite(value) ? value + 0 : undefined;
  };
  const first = under(WITH_POINT);
  const isGrouped = first !== undefined && digits.includes(",") && POINT_CURRENCY.test(before ?? "");
  const second = isGrouped ? undefined : under(WITH_COMMA);
  return first === undefined && second === undefined ? undefined : { first, second, unit };
}
