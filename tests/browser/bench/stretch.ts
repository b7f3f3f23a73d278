import { appendFileSync, readFileSync, writeFileSync } from "node:fs";

const MOVING = /\[(\d{4}-[\dT:.-]{18})(?=[+-]\d{4}\])|\[(\d+\.\d{3})s\]|GC\((\d+)\)/g;

/**
 * Writes a unified log of at least `bytes` by repeating the collections of a shorter one, with
 * dates, uptimes and ids that go on rising, so that it reads as one long run.
 */
export function stretch(source: string, target: string, bytes: number): void {
  const text = readFileSync(source, "latin1");
  const first = text.lastIndexOf("\n", text.indexOf(" GC(")) + 1;
  const body = text.slice(first, text.indexOf("\n", text.lastIndexOf(" GC(")) + 1);

  let [seconds, ids] = [0, 0];
  for (const [, , uptime, id] of body.matchAll(MOVING)) {
    if (uptime) seconds = Math.ceil(Number(uptime));
    if (id) ids = Math.max(ids, Number(id) + 1);
  }
  if (!seconds || !ids) throw new Error(`${source} is not a unified log with uptimes`);

  writeFileSync(target, text.slice(0, first), "latin1");
  for (let round = 0; round * body.length < bytes; round++) {
    const move = (_: string, date?: string, uptime?: string, id?: string): string => {
      if (id) return `GC(${Number(id) + round * ids})`;
      if (uptime) return `[${(Number(uptime) + round * seconds).toFixed(3)}s]`;
      const moved = new Date(Date.parse(`${date}Z`) + round * seconds * 1000);
      return `[${moved.toISOString().slice(0, -1)}`;
    };
    const end = body.indexOf("\n", bytes - round * body.length) + 1 || body.length;
    appendFileSync(target, body.slice(0, end).replace(MOVING, move), "latin1");
  }
}
