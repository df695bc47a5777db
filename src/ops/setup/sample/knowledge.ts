/** The sample shop's notes and memories, and the questions that `demo` asks of it. */

export const SAMPLE_NAME = "sample-shop";

export const SAMPLE_NOTES: Record<string, string> = {
  "payments.md": `---
description: How orders are paid and refunded
---
# Payments

## Webhooks
The provider delivers each event at least once and in any order. The handler is src/payments/webhook.ts.

## Refunds
A refund is a new row with a negative amount. Payments are never updated or deleted.
`,
  "releasing.md": `---
description: Getting a change to production, and back out
---
# Releasing

## Deploying
Every merge to main goes to staging. A tag that starts with v goes to production.

## Rolling back
Deploy the previous tag. Migrations only add, so the old code runs on the new schema.
`,
};

export const SAMPLE_MEMORIES = [
  {
    mnemonic: "Money is in cents",
    content: "Amounts are integer cents everywhere. Only the templates turn them into decimals.",
    tags: ["payments", "conventions"],
  },
  {
    mnemonic: "Payment events can repeat",
    content:
      "The payment provider may deliver an event twice. The unique index on payments.event_id keeps one.",
    tags: ["payments"],
  },
  {
    mnemonic: "Staging is reset on Sundays",
    content: "The staging database is restored from an anonymised copy of production every Sunday night.",
    tags: ["operations"],
  },
];

/** The search and the recall share no word with their answers, so only meaning can find them. */
export const SAMPLE_QUESTIONS = {
  search: "people billed double",
  recall: "should prices be floats?",
  prompt: "The thumbnail worker is running out of memory again. Should we raise the heap limit?",
};
