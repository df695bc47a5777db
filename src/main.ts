// No static imports: a hook must not pay for the commands' code.
const [door, ...rest] = process.argv.slice(2);

if (door === "hook" && !rest.includes("--help")) await (await import("./hook/run")).runHook(rest);
else if (door === "worker") await (await import("./worker/run")).runWorker();
else await (await import("./cli/run")).runCli(process.argv.slice(2));

export {};
