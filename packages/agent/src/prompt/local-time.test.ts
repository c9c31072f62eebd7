import { afterEach, expect, test, vi } from "vitest";
import { localTime } from "./local-time.ts";

afterEach(() => vi.unstubAllEnvs());

const times = [
  ["UTC", "2027-01-02T00:05:00Z", "Sat 2027-01-02 00:05"],
  ["Asia/Kathmandu", "2027-01-02T18:20:00Z", "Sun 2027-01-03 00:05"],
  ["America/St_Johns", "2027-01-01T02:00:00Z", "Thu 2026-12-31 22:30"],
  ["America/New_York", "2027-03-14T06:59:00Z", "Sun 2027-03-14 01:59"],
  ["America/New_York", "2027-03-14T07:00:00Z", "Sun 2027-03-14 03:00"],
];

test.each(times)("in %s, %s is %s", (zone, instant, shown) => {
  expect(localTime(zone)(Date.parse(instant))).toBe(shown);
});

test.each(times)("on a machine in %s, %s is %s", (zone, instant, shown) => {
  vi.stubEnv("TZ", zone);
  expect(localTime(undefined)(Date.parse(instant))).toBe(shown);
});
