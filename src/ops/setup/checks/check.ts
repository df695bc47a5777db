import type { Progress } from "../../catch-up";

export interface Finding {
  /** A warning is worth knowing, and needs no action for keepsake to work. */
  outcome: "ok" | "repaired" | "warning" | "fault";
  finding: string;
  remedy?: string;
  details?: string[];
}

export interface Check extends Finding {
  /** What was tested, such as `Database`. */
  subject: string;
}

export interface Examination {
  repair: boolean;
  onProgress?: (progress: Progress) => void;
}

export const REPAIR_IT = "Run `keepsake doctor` to repair it.";

export const ok = (finding: string): Finding => ({ outcome: "ok", finding });
export const repaired = (finding: string): Finding => ({ outcome: "repaired", finding });
export const warning = (finding: string, remedy?: string): Finding => ({
  outcome: "warning",
  finding,
  remedy,
});
export const fault = (finding: string, remedy: string): Finding => ({ outcome: "fault", finding, remedy });
