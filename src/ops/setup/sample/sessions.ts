/** Four made-up sessions of a small web shop, for `demo` on a machine with no history. */
import type { Turn } from "../../../base/turn";

export type SampleStep = Pick<Turn, "kind" | "text" | "detail" | "outcome">;

export interface SampleSession {
  id: string;
  title: string;
  branch: string;
  daysAgo: number;
  steps: SampleStep[];
}

const prompt = (text: string): SampleStep => ({ kind: "prompt", text });
const reply = (text: string): SampleStep => ({ kind: "reply", text });
const edit = (text: string): SampleStep => ({ kind: "edit", text });
const commit = (text: string, detail: string): SampleStep => ({ kind: "commit", text, detail });
const passes = (text: string, detail: string): SampleStep => ({
  kind: "command",
  text,
  detail,
  outcome: "ok",
});
const fails = (text: string, detail: string): SampleStep => ({
  kind: "command",
  text,
  detail,
  outcome: "failed",
});

export const SAMPLE_SESSIONS: SampleSession[] = [
  {
    id: "3f9c2a71-5d04-4b8e-9a16-c07e52d1b8a4",
    title: "Duplicate charges from payment webhooks",
    branch: "main",
    daysAgo: 16,
    steps: [
      prompt("Some orders were charged twice last night. Find out why and fix it."),
      passes("grep -c evt_8841 logs/webhooks.log", "2"),
      reply(
        "The duplicate charges come from webhook retries: the payment provider sends an event again when we take more than 10 seconds to answer, and src/payments/webhook.ts handles both deliveries.",
      ),
      edit("src/payments/webhook.ts"),
      fails("pnpm test payments", "FAIL two workers, one event: expected 1 charge, got 2"),
      reply(
        "Keeping the seen event ids in memory didn't work, because each of the four workers has its own set. I decided on a unique index on payments.event_id instead, so that the database rejects the second delivery.",
      ),
      edit("migrations/014-unique-event-id.sql"),
      edit("src/payments/webhook.ts"),
      passes("pnpm test payments", "18 passed"),
      prompt("Good. Always answer a repeated event with 200, or the provider keeps retrying for three days."),
      edit("src/payments/webhook.ts"),
      commit("Ignore repeated payment events", "a41d7c2"),
      reply(
        "A repeated event now gets 200 and changes nothing. The fix is committed and all payment tests pass.",
      ),
    ],
  },
  {
    id: "b82e6d10-97ac-4f35-8c2b-41fa0e9d7365",
    title: "Invoice test fails only in CI",
    branch: "main",
    daysAgo: 9,
    steps: [
      prompt("The invoice test passes on my laptop and fails in CI every evening. What is going on?"),
      fails("TZ=UTC pnpm test invoices", "FAIL invoice date: expected 2026-03-09, got 2026-03-10"),
      reply(
        "The root cause is the time zone. src/invoices/date.ts formats the date in the machine's zone, and CI runs in UTC, where it is already the next day.",
      ),
      prompt(
        "Don't pin TZ in the CI config, that only hides it. Invoices must use the shop's own time zone.",
      ),
      edit("src/invoices/date.ts"),
      passes("TZ=UTC pnpm test invoices", "9 passed"),
      commit("Date invoices in the shop's time zone", "7be0f93"),
      reply(
        "Invoice dates now use the shop's time zone from its settings, and the test passes in every zone.",
      ),
    ],
  },
  {
    id: "6a07f4c9-e2b1-4d68-b573-9d8c31e6f20b",
    title: "Thumbnail worker runs out of memory",
    branch: "main",
    daysAgo: 4,
    steps: [
      prompt("The thumbnail worker gets killed whenever someone uploads a whole catalogue of photos."),
      fails("pnpm thumbnails fixtures/catalogue", "Killed: out of memory after 212 of 900 images"),
      reply(
        "src/images/thumbnails.ts decodes all 900 images at once. Raising the heap limit didn't help, because the decoder allocates outside the heap.",
      ),
      edit("src/images/thumbnails.ts"),
      passes("pnpm thumbnails fixtures/catalogue", "900 images in 41 s, peak 310 MB"),
      commit("Resize four images at a time", "c5902e8"),
      reply("The worker now resizes four images at a time, and peaks at 310 MB on the whole catalogue."),
    ],
  },
  {
    id: "d41b58e3-0c7f-4a92-86de-f2a3597c10e6",
    title: "Stream the CSV export of orders",
    branch: "stream-export",
    daysAgo: 1,
    steps: [
      prompt("The CSV export of orders times out for big shops. Make it work for a million rows."),
      fails("pnpm bench export --rows 1000000", "Error: request timed out after 30 s"),
      reply("src/orders/export.ts loads every order into memory before it writes the first byte."),
      edit("src/orders/export.ts"),
      fails("pnpm bench export --rows 1000000", "Error: request timed out after 30 s at row 412000"),
      reply(
        "Paging with OFFSET didn't work: each page scans all the rows before it, so the export still times out. I switched to keyset paging on (created_at, id) instead, because it stays fast at any depth.",
      ),
      edit("src/orders/export.ts"),
      edit("migrations/015-orders-by-date.sql"),
      passes("pnpm bench export --rows 1000000", "1000000 rows in 11 s, peak 64 MB"),
      prompt(
        "Never change the order of the columns. Customers import this file into their accounting software.",
      ),
      edit("test/export.test.ts"),
      fails("pnpm test export", "FAIL address with a line break: expected 1 row, got 2"),
      reply(
        "A million rows now stream in 11 seconds, with the columns in their old order. One test still fails: an address with a line break is split over two rows.\n\nNext steps:\n- Quote fields that contain a line break in src/orders/export.ts.\n- Close the database cursor when the download is cancelled.",
      ),
    ],
  },
];
