import { dlopen } from "bun:ffi";

/**
 * The ONNX runtime reports to its makers unless this variable is set when its library loads. An assignment
 * to `process.env` never reaches native code under Bun, so the C library is asked directly.
 */
export function disableTelemetry(): void {
  // The Windows library has no uploader of its own.
  if (process.platform === "win32") return;
  const libc = dlopen(process.platform === "darwin" ? "libSystem.B.dylib" : "libc.so.6", {
    setenv: { args: ["buffer", "buffer", "int"], returns: "int" },
  });
  const failed = libc.symbols.setenv(Buffer.from("ORT_DISABLE_TELEMETRY\0"), Buffer.from("1\0"), 1);
  libc.close();
  if (failed) throw new Error("The ONNX runtime's telemetry could not be turned off.");
}
