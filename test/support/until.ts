/** Waits for something that another process does, and gives it. */
export async function until<Value>(check: () => Value | Promise<Value>) {
  for (const giveUpAtMs = Date.now() + 60_000; Date.now() < giveUpAtMs; await Bun.sleep(50)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`This never came true: ${check}`);
}
