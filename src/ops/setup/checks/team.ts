import { counted } from "../../../base/wording";
import { describeProblem, PROBLEM_REMEDY } from "../../team/problems";
import type { TeamStatus } from "../../team/status";
import { type Finding, ok, warning } from "./check";

export function checkTeam({ folder, memories, problems }: TeamStatus): Finding {
  if (problems.length === 0)
    return ok(`${counted(memories.length, "memory is", "memories are")} shared in ${folder}.`);
  return {
    ...warning(`Something in ${folder} cannot be used.`, PROBLEM_REMEDY),
    details: problems.map(describeProblem),
  };
}
