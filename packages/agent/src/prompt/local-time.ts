/** Writes an instant as `Sat 2027-01-02 14:05`. */
export type LocalTime = (at: number) => string;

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
