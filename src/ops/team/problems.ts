import { oneLine } from "../../base/wording";
import type { TeamProblem } from "../../store/team";

export const PROBLEM_REMEDY = "Until that is mended, the last good version stays in use.";

export function describeProblem({ path, cause }: TeamProblem): string {
  return `${oneLine(path, 160)}: ${oneLine(cause, 200)}`;
}

/** One line for them all. */
export function noticeOf([first, ...others]: readonly TeamProblem[]): string {
  const more = others.length > 0 ? ` \`keepsake team\` lists ${others.length} more.` : "";
  return `${describeProblem(first!)}. ${PROBLEM_REMEDY}${more}`;
}
