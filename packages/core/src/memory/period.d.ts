export declare const DAY_MS = 86400000;
/** Calendar days, each written `2027-01-02`, or `-01-02` for that day of any year. */
export type Period = readonly string[];
/** The days on which the time that a lower-case text names would have been talked about. */
export declare function readPeriod(text: string, today: () => string): {
    period: Period;
    words: string;
} | undefined;
export declare const isWithin: (period: Period, day: string) => boolean;
/** The index term of a day. It has no year and no time zone, so it only nominates. */
export declare const dayTerm: (at: number) => string;
/** Covers the period in every time zone. */
export declare function periodTerms(period: Period): string[];
