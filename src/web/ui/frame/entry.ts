/** The page's half of getting in. `web/access.ts` has the server's. */

import { CHALLENGE_PATH, PROOF_HEADER } from "../../protocol";

const STORAGE_KEY = "keepsake-key";

/** Any site can send the browser here with a key, so one replaces the kept key only once it has worked. */
let offeredKey: string | undefined;
let proof: Promise<string> | undefined;

/** The printed link ends here, with the page's key after the `#`. */
export function takePageKey(): void {
  offeredKey = /^#key=([\da-f]{64})$/.exec(location.hash)?.[1];
  if (!offeredKey) return;
  history.replaceState(null, "", location.pathname + location.search);
  if (!localStorage.getItem(STORAGE_KEY)) localStorage.setItem(STORAGE_KEY, offeredKey);
}

/** A refusal may only mean that keepsake has restarted, so it is tried once more with a new proof. */
export async function fetchWithProof(url: string, init: RequestInit): Promise<Response> {
  const send = async (): Promise<Response> => {
    const sent = await (proof ??= prove()).catch(() => "");
    return fetch(url, { ...init, headers: { [PROOF_HEADER]: sent } });
  };
  const response = await send();
  if (response.status !== 401) {
    if (offeredKey) localStorage.setItem(STORAGE_KEY, offeredKey);
    offeredKey = undefined;
    return response;
  }
  offeredKey = proof = undefined;
  return send();
}

async function prove(): Promise<string> {
  const bytesOf = (text: string): BufferSource => new TextEncoder().encode(text);
  const pageKey = bytesOf(offeredKey ?? localStorage.getItem(STORAGE_KEY) ?? "none");
  const challenge = await (await fetch(CHALLENGE_PATH)).text();
  const key = await crypto.subtle.importKey("raw", pageKey, { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  const signature = new Uint8Array(await crypto.subtle.sign("HMAC", key, bytesOf(challenge)));
  return Array.from(signature, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
