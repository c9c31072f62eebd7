/** Writes an instant as `Sat 2027-01-02 14:05`. */
export type LocalTime = (at: number) => string;

const DAY_MS = 86_400_000;

const byZone = new Map<string | undefined, LocalTime>();

/** Shared between characters, because building and running an `Intl` formatter costs more than the rest of a prompt. */
export function localTime(timeZone: string | undefined): LocalTime {
  const known = byZone.get(timeZone);
  if (known) return known;

  const format = new Intl.DateTimeFormat("en-US", {
    timeZone,
    weekday: "short",
    year: "numeric",
    month: "2-digit",
    day: "2-digit",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });
  let last = { minute: Number.NaN, text: "" };
  const write: LocalTime = (at) => {
    const minute = Math.floor(at / 60_000);
    if (minute !== last.minute) {
      const part = Object.fromEntries(format.formatToParts(at).map(({ type, value }) => [type, value]));
      last = {
        minute,
        text: `${part.weekday} ${part.year}-${part.month}-${part.day} ${part.hour}:${part.minute}`,
      };
    }
    return last.text;
  };
  byZone.set(timeZone, write);
  return write;
}

/** The local date, as `2027-01-02`. */
export const dayOf = (write: LocalTime, at: number): string => write(at).slice(4, 14);

const asUtc = (local: string) => Date.parse(`${local.replace(" ", "T")}Z`);

/** The instant of a local `2027-01-02 14:05`. Where the clocks skip or repeat that time, never one before it is reached. */
export function instantOf(write: LocalTime, local: string): number {
  const wanted = asUtc(local);
  const shownAt = (at: number) => asUtc(write(at).slice(4));
  // The offsets a day earlier and a day later are the only two that can apply.
  const [first = wanted, second = wanted] = [wanted - DAY_MS, wanted + DAY_MS].map(
    (near) => wanted - (shownAt(near) - near),
  );
  return shownAt(first) !== wanted && shownAt(second) === wanted ? second : first;
}

export function nextMidnight(write: LocalTime, at: number): number {
  const tomorrow = new Date(asUtc(`${dayOf(write, at)} 00:00`) + DAY_MS);
  return instantOf(write, `${tomorrow.toISOString().slice(0, 10)} 00:00`);
}
