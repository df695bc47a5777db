/** A person may choose anything for a password; a key is seldom words; the rest are secrets only if they look it. */
export type Suspicion = "password" | "key" | "maybe";

/** What a value given to this name is likely to be; nothing for a name that holds no secret. */
export function suspect(name: string): Suspicion | undefined {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[.-]/g, "_")
    .toLowerCase();
  if (name === "Pwd" || namesPassword(words)) {
    const isSwitch = /(?:^|_)(?:has|is|show|hide|forgot|reset|require|use|no)_|nopasswd/.test(words);
    return isSwitch ? "maybe" : "password";
  }
  if (namesKey(words) || /^[A-Z\d_]*TOKEN$/.test(name)) return "key";
  if (
    /(?:public|pub|cache|idempotency|primary|foreign|sort|partition|page|next)_?(?:key|token)$/.test(words)
  ) {
    return undefined;
  }
  const hints =
    /(?:token|pass|pwd|auth|authorization|credentials?|_pat)$|(?:secret|password|token|api_key)_[a-z\d]+$/;
  return hints.test(words) || /(?:^|_)KEY$|^key$/.test(name) ? "maybe" : undefined;
}

function namesPassword(words: string): boolean {
  const spelledOut = /(?:pass(?:word|wd|phrase)|[a-z\d]_pwd)\d?$/;
  return (
    spelledOut.test(words) ||
    /(?:db|smtp|mail|user|admin|root|auth|redis|sql|ftp|ssh|proxy)_?pass$/.test(words)
  );
}

function namesKey(words: string): boolean {
  const [, use = "", thing] = /^(.*?)_?(key|token|secret)(?:_data|_base)?$/.exec(words) ?? [];
  if (thing === "token") return /(?:api|access|auth|refresh|bearer|bot|session|private)$/.test(use);
  const uses =
    /(?:api|access|secret|private|signing|encryption|master|licen[sc]e|account|app|auth|client|subscription|role)$/;
  return thing === "secret" || (thing === "key" && uses.test(use));
}
