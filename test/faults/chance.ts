// How long the fault tests run, and the seeded choices that they make.

export const LONG = process.env.KEEPSAKE_FAULTS === "long";
export const SEED = Number(process.env.KEEPSAKE_FAULTS_SEED || 1);

/** Long runs outlast the timeout that `npm test` gives. */
export const TIMEOUT_MS = LONG ? 2 * 60 * 60 * 1000 : 120_000;

const WORDS = `ledger invoice webhook retry queue cache index migration schema token session cursor worker
thumbnail upload export locale rounding timezone backoff quota tenant replica shard payload signature deploy
rollback latency cookie router template fixture checkout refund coupon inventory courier barcode`.split(
  /\s+/,
);

export class Chance {
  private draws = 0;

  /** Each name has a sequence of its own, so that tasks which run at once do not take one another's draws. */
  constructor(private name: string) {}

  /** From 0 up to, but not including, 1. */
  fraction() {
    return Bun.hash.xxHash32(`${this.name} ${this.draws++}`, SEED) / 2 ** 32;
  }

  below(count: number) {
    return Math.floor(this.fraction() * count);
  }

  pick<Item>(items: readonly Item[]) {
    return items[this.below(items.length)];
  }

  words(count: number) {
    return Array.from({ length: count }, () => this.pick(WORDS)).join(" ");
  }
}
