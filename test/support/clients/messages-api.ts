/** A scripted stand-in for the Messages API. */
import { eventStream, serveScripted } from "./scripted-server";

/** A request takes the first unused reply that matches, or "OK" if none does. */
export interface Reply {
  /** Matches only if the messages after the model's last one contain this text. */
  when?: string;
  text?: string;
  tools?: { name: string; input: unknown }[];
}

const newId = (prefix: string) => `${prefix}_${crypto.randomUUID().replaceAll("-", "").slice(0, 24)}`;

/** Titles and other side requests offer the model no tools. */
export const isConversation = ({ path, body }) => path === "/v1/messages" && body.tools?.length > 0;

function* events(reply: Reply, message: object) {
  const blocks = (reply.tools ?? []).map(({ name, input }): object[] => [
    { type: "tool_use", id: newId("toolu"), name, input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(input) },
  ]);
  if (reply.text) {
    blocks.unshift([
      { type: "text", text: "" },
      { type: "text_delta", text: reply.text },
    ]);
  }
  yield { type: "message_start", message };
  for (const [index, [content_block, delta]] of blocks.entries()) {
    yield { type: "content_block_start", index, content_block };
    yield { type: "content_block_delta", index, delta };
    yield { type: "content_block_stop", index };
  }
  const stop_reason = reply.tools?.length ? "tool_use" : "end_turn";
  yield { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: 20 } };
  yield { type: "message_stop" };
}

export function serveMessagesApi(replies: Reply[]) {
  const unused = [...replies];

  function takeReply(messages: any[]): Reply {
    const tail = JSON.stringify(
      messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1),
    );
    const index = unused.findIndex(({ when }) => !when || tail.includes(when));
    return index < 0 ? { text: "OK" } : unused.splice(index, 1)[0];
  }

  return serveScripted((request) => {
    const { path, body } = request;
    if (path === "/v1/messages/count_tokens") return Response.json({ input_tokens: 100 });
    if (path !== "/v1/messages") return Response.json({}, { status: 404 });

    const reply = isConversation(request) ? takeReply(body.messages) : { text: "OK" };
    const usage = { input_tokens: 100, output_tokens: 20 };
    const message = { id: newId("msg"), type: "message", role: "assistant", model: body.model, usage };
    if (body.stream) return eventStream([...events(reply, { ...message, content: [], stop_reason: null })]);
    return Response.json({
      ...message,
      content: [{ type: "text", text: reply.text ?? "" }],
      stop_reason: "end_turn",
    });
  });
}
