/** Ids that open with a timestamp need more characters, or sessions begun close together would share them. */
export function shortSessionId(id: string): string {
  const isTimeOrdered = id.startsWith("ses_") || (id[13] === "-" && id[14] === "7");
  return id.slice(0, isTimeOrdered ? 13 : 8);
}
