import { setTimeout as sleep } from "node:timers/promises";

export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
  /** Resolves at that time, or as soon as the signal is aborted. */
  sleepUntil(time: number, signal: AbortSignal): Promise<void>;
}

/** Milliseconds that never go back. `performance.now` would load modules that a run has no other use for. */
export const uptimeMs = (): number => process.uptime() * 1000;

/** A timer stands still while the machine is suspended, so the time is looked at again now and then. */
const LONGEST_NAP_MS = 10_000;

export const systemClock: Clock = {
  now: Date.now,
  async sleepUntil(time, signal) {
    while (!signal.aborted && Date.now() < time) {
      await sleep(Math.min(time - Date.now(), LONGEST_NAP_MS), undefined, { signal }).catch(() => {});
    }
  },
};
