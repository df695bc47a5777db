// No static imports: a hook must not pay for the commands' code.
const [door, ...rest] = process.argv.slice(2);

if (door === "hook" && !rest.includes("--help")) {
  // The payload is read on another thread while the hook's code loads.
  const payload = (await import("./hook/payload")).readPayload();
  await (await import("./hook/run")).runHook(rest, payload);
} else if (door === "worker") {
  // The binary starts with its compiler held back, because a hook ends before compiling pays.
  Bun.unsafe.setJITPolicy(1);
  await (await import("./worker/run")).runWorker();
} else {
  await (await import("./cli/run")).runCli(process.argv.slice(2));
}

export {};
