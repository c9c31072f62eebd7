import { DATE_MARKS, MONTH_LOCALES, ORDINALS } from "../locale.ts";
import type { Readings } from "./numbers.ts";

const TIME =
  /(?:T|,? )(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?)? ?(?:Z|UTC|([-+]\d\d):?(\d\d)?)?$/i;
const YEAR_FIRST = /^(\d{4})([-/.]) ?(\d{1,2})\2 ?(\d{1,2})\.?$/;
/** With dots, a short year needs two-digit neighbours: 1.2.10 is a version. */
const YEAR_LAST = /^(?!\d\.\d\d?\.\d\d$|\d\d\.\d\.\d\d$)(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)$/;
const SHORT_YEAR_FIRST = /^\d\d(?=([-/.])\d\d?\1\d\d?(?!\d))/;
const DAY_THEN_NAME =
  /^(?:\p{L}+\.?,? )?(?<day>\d{1,2})\.?[- /](?<name>\p{L}+)\.?,?[- /](?<year>\d{4}|\d\d)$/u;
const NAME_THEN_DAY = /^(?:\p{L}+\.?,? )?(?<name>\p{L}+)\.?[- ](?<day>\d{1,2}),?[- ](?<year>\d{4}|\d\d)$/u;
/** As in spreadsheets, 29 is 2029 and 30 is 1930. */
const CENTURY_PIVOT = 30;

let months: Map<string, number> | undefined;

function monthNamed(name: string): number | undefined {
  months ??= new Map(
    MONTH_LOCALES.flatMap((locale) =>
      (["long", "short"] as const).flatMap((month) => {
        const { format } = new Intl.DateTimeFormat(locale, { month, timeZone: "UTC" });
        const nameOf = (index: number) => format(Date.UTC(2000, index)).toLowerCase().replace(".", "");
        return Array.from({ length: 12 }, (_, index) => [nameOf(index), index + 1] as const);
      }),
    ),
  );
  return months.get(name.toLowerCase());
}

/** Since midnight. A time with an offset is moved to UTC. NaN if there is no such time. */
function secondsOf([, hour = "0", minute = "0", second = "0", half, offset = "0", minutes = "0"]: string[]) {
  if (+hour > (half ? 12 : 23) || +minute > 59 || +second > 59) return Number.NaN;
  const hours = half ? (+hour % 12) + (half.toLowerCase() === "p" ? 12 : 0) : +hour;
  const shift = +offset * 60 + (offset.startsWith("-") ? -minutes : +minutes);
  return (hours * 60 + +minute - shift) * 60 + +second;
}

/** `YYYY-MM-DD HH:MM:SS`, to the nearest second. */
export const spelled = (ms: number): string =>
  new Date(ms + 500).toISOString().slice(0, 19).replace("T", " ");

const fullYear = (year: string) => +year + (year.length > 2 ? 0 : +year < CENTURY_PIVOT ? 2000 : 1900);

/** 24/01/05 as 2024/01/05. Any other cell stays as it is. */
export const withYearFirst = (cell: string | number): string | number =>
  typeof cell === "number" ? cell : cell.replace(SHORT_YEAR_FIRST, (year) => `${fullYear(year)}`);

function toIso(year: string, month: number, day: number, seconds: number): string | undefined {
  const midnight = new Date(Date.UTC(fullYear(year), month - 1, day));
  if (midnight.getUTCMonth() !== month - 1 || midnight.getUTCFullYear() < 1000 || Number.isNaN(seconds)) {
    return undefined;
  }
  return spelled(midnight.getTime() + seconds * 1_000);
}

const either = (first: string | undefined, second = first) =>
  first || second ? { first, second } : undefined;

/** As `YYYY-MM-DD HH:MM:SS`. `first` takes the day before the month, and `second` after it. */
export function readDate(cell: string | number): Readings<string> | undefined {
  if (typeof cell === "number" || cell.length < 6 || cell.length > 60) return undefined;
  const written = cell.normalize("NFKC").replace(DATE_MARKS, "$1-$2-$3").replace(ORDINALS, "");
  const time = TIME.exec(written);
  const seconds = secondsOf(time ?? []);
  const date = written.slice(0, time?.index);

  const [, year, , month, day] = YEAR_FIRST.exec(date) ?? [];
  if (year) return either(toIso(year, Number(month), Number(day), seconds));

  const [, left, mark, right, last] = YEAR_LAST.exec(date) ?? [];
  if (last) {
    const dayFirst = toIso(last, Number(right), Number(left), seconds);
    const monthFirst = toIso(last, Number(left), Number(right), seconds);
    if (!dayFirst && !monthFirst) return undefined;
    // Wherever dates have dots, the day comes first.
    return { first: dayFirst, second: mark === "." && dayFirst ? undefined : monthFirst };
  }
  const named = (DAY_THEN_NAME.exec(date) ?? NAME_THEN_DAY.exec(date))?.groups;
  const number = named?.name && monthNamed(named.name);
  return number && named.year ? either(toIso(named.year, number, Number(named.day), seconds)) : undefined;
}
